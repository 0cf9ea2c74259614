"""Variables that come from files: `.env`, and the `_FILE` twin of each secret."""

import difflib
import io
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from dotenv.parser import parse_stream

from agents.documents.text import INVISIBLE, read_text
from agents.errors import SettingsError
from agents.secret import secret_in_file
from bot.settings.environment import settings_path

SECRETS = (
    "SLACK_BOT_TOKEN",
    "SLACK_APP_TOKEN",
    "SLACK_SIGNING_SECRET",
    "REDIS_URL",
    "HANDRAIL_API_TOKEN",
    "HANDRAIL_A2A_TOKEN",
    "ANTHROPIC_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "OLLAMA_API_KEY",
    "OPENAI_API_KEY",
)
KNOWN = (
    *SECRETS,
    *(f"{name}_FILE" for name in SECRETS),
    "SLACK_API_URL",
    "HANDRAIL_CONFIG",
    "HANDRAIL_HOST",
    "HANDRAIL_MODEL",
    "PORT",
    "ANTHROPIC_BASE_URL",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "GOOGLE_CLOUD_LOCATION",
    "GOOGLE_CLOUD_PROJECT",
    "GOOGLE_GEMINI_BASE_URL",
    "GOOGLE_GENAI_USE_ENTERPRISE",
    "GOOGLE_GENAI_USE_VERTEXAI",
    "GOOGLE_VERTEX_BASE_URL",
    "OLLAMA_HOST",
    "OPENAI_BASE_URL",
)

_OUR_PREFIXES = ("SLACK_", "HANDRAIL_")
_CURLY = re.compile(r"^([^=#\n]+=[^\S\n]*)[“”„‘’](.*?)[“”‘’\"'](?=[^\S\n]*$|[^\S\n]+#)", re.MULTILINE)


def dotenv_path(environment: Mapping[str, str]) -> Path:
    return settings_path(environment).parent / ".env"


def from_files(environment: Mapping[str, str]) -> dict[str, str]:
    """What to add to the environment. A variable that it has, or whose twin it has, is left alone."""
    path = dotenv_path(environment)
    taken = {name.removesuffix("_FILE") for name in environment}
    written = _dotenv(path, environment)
    added = {name: value for name, value in written.items() if name.removesuffix("_FILE") not in taken}
    both = {**added, **environment}
    for name in SECRETS:
        if not (file := both.get(twin := f"{name}_FILE")):
            continue
        if both.get(name):
            raise SettingsError(f"{name}: both it and {twin} are set. Keep one.")
        folder = path.parent if twin in added and not file.startswith("~") else Path()
        try:
            added[name] = secret_in_file(folder / file, "the file that it names")
        except ValueError as error:
            raise SettingsError(f"{twin}: {error}.") from None
        # Emptied, so that `{env: NAME}` in handrail.yml, or a child process, does not find both.
        added[twin] = ""
    return added


def _dotenv(path: Path, environment: Mapping[str, str]) -> dict[str, str]:
    try:
        entries = list(_entries(read_text(path)))
        values = {name: value for name, value, _ in entries}
        lines: dict[str, int] = {}
        for name, _, line in entries:
            if lines.setdefault(name, line) != line and _is_ours(name, environment):
                raise SettingsError(
                    f"line {line}: {name} is given twice, first on line {lines[name]}. Keep one."
                )
            if meant := _meant(name, {**values, **environment}):
                problem = f"line {line}: {name}: unknown variable. Did you mean {meant}?"
                if name.upper().startswith(_OUR_PREFIXES) or sorted(name.upper()) == sorted(meant):
                    raise SettingsError(problem)
                print(f"handrail: {path}: {problem}", file=sys.stderr)  # it may be another program's
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):  # a folder is a virtual environment
        return {}
    except OSError as error:
        raise SettingsError(f"{path}: cannot read it ({error.strerror}). Check who owns it.") from None
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None
    return values


def _entries(text: str) -> Iterator[tuple[str, str, int]]:
    """Each name that has a value, with its line. A `$` is not expanded, as a secret may hold one."""
    straight = _CURLY.sub(r"\1'\2'", INVISIBLE.sub("", text))
    for name, value, (source, start), failed in parse_stream(io.StringIO(straight)):
        line = start + source.removesuffix(source.lstrip()).count("\n")
        # An open quote would swallow the lines after it, whoever's it is.
        is_others = not any(known in source for known in (*KNOWN, *_OUR_PREFIXES, '"', "'"))
        if (name is None and not failed) or (is_others and (failed or value is None)):
            continue
        # The line is not shown: it may hold a secret.
        if name is None or value is None or not re.fullmatch(r"[\w.-]+", name) or "\0" in value:
            raise SettingsError(f"line {line}: write it as NAME=value, and close any quote.")
        if value := value.strip():
            yield name, value, line


def _meant(name: str, everything: Mapping[str, str]) -> str | None:
    """Any name may be one that handrail.yml or a library reads. Only a near miss of an unset one is wrong."""
    if name in KNOWN:
        return None
    near = difflib.get_close_matches(name.upper(), KNOWN, n=1, cutoff=0.87)
    near += [known for known in KNOWN if sorted(known) == sorted(name.upper())]
    is_set = {each.removesuffix("_FILE") for each in everything if each in KNOWN}
    if not near or near[0].removesuffix("_FILE") in is_set:
        return None
    return None if _is_ours(name, everything) else near[0]


def _is_ours(name: str, environment: Mapping[str, str]) -> bool:
    """The file may be shared with other programs, whose lines are not Handrail's to judge."""
    try:
        named = re.findall(r"\w+", read_text(settings_path(environment)))
    except (OSError, SettingsError):
        named = []
    return name in KNOWN or name.removesuffix("_FILE") in named
