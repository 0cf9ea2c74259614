"""Reading the files in which a team declares its experts and saved questions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml
from pydantic import ValidationError

from agents.documents.text import read_text
from agents.errors import HandrailError, SettingsError


@contextmanager
def reading(path: Path) -> Iterator[str]:
    """Gives the file's text. Whatever is found wrong with it ends as a `SettingsError` that names it."""
    try:
        yield read_text(path)
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}.") from error
    except yaml.YAMLError as error:
        raise SettingsError(f"{path}: {_yaml_problem(error)}") from error
    except ValidationError as error:
        raise SettingsError(f"{path}: {_field_problems(error)}") from error
    except (HandrailError, ValueError) as error:
        raise SettingsError("\n".join(f"{path}: {line}" for line in str(error).splitlines())) from error


def _yaml_problem(error: yaml.YAMLError) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"invalid YAML on line {error.problem_mark.line + 1}: {error.problem}."
    return f"invalid YAML: {str(error).splitlines()[0]}."


def _field_problems(error: ValidationError) -> str:
    lines = (
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].removeprefix('Value error, ')}"
        for problem in error.errors()
    )
    return "; ".join(line.removeprefix(": ") for line in lines)
