"""A secret in the settings. The file says where it is kept, and never holds it."""

from typing import Annotated

from pydantic import BeforeValidator, SecretStr, ValidationInfo


def _read(given: object, info: ValidationInfo) -> SecretStr:
    """The validation context holds the `environment`, and the `folder` that a path is relative to."""
    context = info.context or {}
    match given:
        case SecretStr():
            return given
        case {"env": str(name), **rest} if not rest:
            where, value = name, context["environment"].get(name, "")
        case {"file": str(name), **rest} if not rest:
            try:
                where, value = name, (context["folder"] / name).read_text(encoding="utf-8-sig")
            except (OSError, UnicodeError):
                raise ValueError(f"cannot read {name}. Check the path, and that it is UTF-8") from None
        case _:
            raise ValueError("keep the secret out of this file. Write {env: VARIABLE} or {file: PATH}")
    if not value.strip():
        raise ValueError(f"{where} is empty or not set. Put the secret there")
    if not value.strip().isprintable():
        raise ValueError(f"{where} holds more than one line. Keep only the secret there")
    return SecretStr(value.strip())


Secret = Annotated[SecretStr, BeforeValidator(_read)]
