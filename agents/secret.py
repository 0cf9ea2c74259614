"""A secret in the settings. The file says where it is kept, and never holds it."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, SecretStr, ValidationInfo, WithJsonSchema

from agents.documents.text import read_text
from agents.errors import SettingsError, did_you_mean

_SOURCES = ("env", "file")
_HOW = "Write {env: VARIABLE} or {file: PATH}"


def secret_in_file(path: Path, called: str) -> str:
    """Raises a `ValueError` that speaks of the file only as `called`."""
    try:
        return _checked(read_text(path.expanduser()), called)
    except (OSError, RuntimeError, SettingsError):
        raise ValueError(f"cannot read {called}. Check the path, and that it is UTF-8") from None


def _checked(value: str, where: str) -> str:
    if not value.strip():
        raise ValueError(f"{where} is empty or not set. Put the secret there")
    if not value.strip().isprintable():
        raise ValueError(f"{where} holds more than one line. Keep only the secret there")
    return value.strip()


def _read(given: object, info: ValidationInfo) -> SecretStr:
    """The validation context holds the `environment`, and the `folder` that a path is relative to."""
    context = info.context or {}
    match given:
        case SecretStr():
            return given
        case {"env": str(name), **rest} if not rest:
            value, path = (context["environment"].get(key, "") for key in (name, f"{name}_FILE"))
            # What does not look like a variable's name may be the secret itself.
            called = name if re.fullmatch(r"[A-Z][A-Z0-9]{0,15}(_[A-Z0-9]+)*", name) else "that variable"
            if path and value:
                raise ValueError(f"both {called} and its _FILE twin are set. Keep one")
            if path:
                return SecretStr(secret_in_file(context["folder"] / path, f"the _FILE of {called}"))
            return SecretStr(_checked(value, called))
        case {"file": str(name), **rest} if not rest:
            path = Path(name) if name.startswith("~/") else context["folder"] / name
            return SecretStr(secret_in_file(path, name))
        case dict() if unknown := [key for key in given if key not in _SOURCES]:
            raise ValueError(f"{_HOW}. {did_you_mean(str(unknown[0]).lower(), _SOURCES)}")
    raise ValueError(f"keep the secret out of this file. {_HOW}")


Secret = Annotated[
    SecretStr,
    BeforeValidator(_read),
    WithJsonSchema(
        {
            "description": "Where the secret is kept: {env: VARIABLE} or {file: PATH}.",
            "type": "object",
            "properties": {source: {"type": "string"} for source in _SOURCES},
            "additionalProperties": False,
            "minProperties": 1,
            "maxProperties": 1,
        }
    ),
]
