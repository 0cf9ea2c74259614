"""Reads `handrail.yml`. Each error gives the key and the fix."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypedDict, TypeVar, get_args, get_origin

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from agents.data import Data
from agents.errors import SettingsError, did_you_mean
from agents.ops.systems import KINDS
from bot.settings.schema import NamedSystem, Settings

Section = TypeVar("Section", bound=Data)

DEEPEST_KEY = 5
_SHAPES = {
    "tuple_type": "write a list, as in [a, b]",
    "model_type": "write keys and values under it",
    "dict_type": "write keys and values under it",
    "missing": "this key is required",
}


class Context(TypedDict):
    """Where the secrets and paths that the file names are found."""

    environment: Mapping[str, str]
    folder: Path


def load_settings(environment: Mapping[str, str]) -> Settings:
    named = environment.get("HANDRAIL_CONFIG")
    path = Path(named or "handrail.yml")
    if not named and not path.exists():
        return Settings()
    try:
        content = path.read_bytes()
    except OSError as error:
        raise SettingsError(
            f"HANDRAIL_CONFIG: cannot read {path} ({error.strerror}). Check the path."
        ) from None
    try:
        return _settings(_parse(content), Context(environment=environment, folder=path.absolute().parent))
    except SettingsError as error:
        raise SettingsError("\n".join(f"{path}: {line}" for line in str(error).splitlines())) from None


def require_known(key: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise SettingsError(f"{key}: there is no {name}. {did_you_mean(name, known)}")


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        # YAML keeps the last of two equal keys, which would silently drop a rule.
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise SettingsError(f"line {key.start_mark.line + 1}: {key.value} is given twice. Keep one.")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _parse(content: bytes) -> dict[str, Any]:
    try:
        parsed = yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        fix = (
            "Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else "Check quotes and indents."
        )
        raise SettingsError(f"line {line}: {error.problem}. {fix}") from None
    except yaml.YAMLError:
        raise SettingsError("this is not UTF-8 text. Save it as UTF-8.") from None
    if not isinstance(parsed, dict | None):
        raise SettingsError("write keys and values, such as `roles:`, at the top.")
    # A section whose lines are all commented out reads as null.
    sections = {key: value for key, value in (parsed or {}).items() if value is not None}
    _require_values(sections, [])
    return sections


def _require_values(section: dict[str, Any], path: list[str]) -> None:
    """An empty `namespaces:` could mean none or all, and a guess of all would lift a limit."""
    for key, value in section.items():
        where = [*path, str(key)]
        if value is None:
            raise SettingsError(
                f"{'.'.join(where)}: it is empty. Give a value, [] for none, or remove the key."
            )
        if isinstance(value, dict) and len(where) < DEEPEST_KEY:
            _require_values(value, where)


def _settings(content: dict[str, Any], context: Context) -> Settings:
    if isinstance(systems := content.get("systems"), dict):
        content["systems"] = {name: _system(name, options, context) for name, options in systems.items()}
    settings = _section(Settings, content, context)
    for key, access in settings.access_lists():
        require_known(f"{key}.systems", access.systems or (), settings.systems)
    return settings


def _system(name: object, given: object, context: Context) -> NamedSystem:
    if not isinstance(given, dict):
        raise SettingsError(f"systems.{name}: {_SHAPES['dict_type']}.")
    own = {key: value for key, value in given.items() if key not in ("kind", "timeout")}
    common = {key: value for key, value in given.items() if key not in own}
    kind = str(given.get("kind", name))
    require_known(f"systems.{name}.kind", [kind], KINDS)
    options = _section(KINDS[kind].settings, own, context, f"systems.{name}")
    return _section(NamedSystem, common | {"kind": kind, "options": options}, context, f"systems.{name}")


def _section(model: type[Section], content: object, context: Context, prefix: str = "") -> Section:
    """A path in it is relative to the file's folder."""
    try:
        section = model.model_validate(content, context=context)
    except ValidationError as error:
        raise SettingsError("\n".join(_explain(model, prefix, e) for e in error.errors())) from None
    paths = {key: context["folder"] / value.expanduser() for key, value in section if isinstance(value, Path)}
    return section.model_copy(update=paths)


def _explain(model: type[Data], prefix: str, error: ErrorDetails) -> str:
    path = [part for part in error["loc"] if isinstance(part, str) and part != "[key]"]
    key = ".".join(filter(None, [prefix, *path]))
    if error["type"] == "extra_forbidden":
        return f"{key}: unknown key. {did_you_mean(path[-1], _keys_at(model, path[:-1]))}"
    problem = _SHAPES.get(error["type"], error["msg"].removeprefix("Value error, "))
    return f"{key}: {problem.replace('Input should', 'it should').rstrip('.')}."


def _keys_at(section: Any, path: list[str]) -> list[str]:
    for key in path:
        is_mapping = get_origin(section) is dict
        section = get_args(section)[1] if is_mapping else section.model_fields[key].annotation
        if type(None) in get_args(section) or get_origin(section) is tuple:
            section = get_args(section)[0]
    return list(section.model_fields)
