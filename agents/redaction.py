"""Masks credentials in text that came from outside."""

import re

from pydantic import JsonValue

MASK = "[masked]"

_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)|pwd|secret|token|credentials?"
    r"|(?:api|access|private|secret|signing|account)[_-]?key)"
)
_NAME_OF_SECRET = re.compile(rf"{_SECRET_NAME}|(?:^|[_.-])(?:pass|key|auth|dsn)$", re.IGNORECASE)
_HOLDS_SECRET = re.compile(rf"{_SECRET_NAME}$", re.IGNORECASE)
_VALUE = r"""\[masked\]|\\"(?:[^"\\\n]|\\[^"\n])*\\"|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s,;&"']+"""
_IS = r"""\\?["']?[ \t]{0,4}(?:=>|[:=])[ \t]{0,4}"""
_IMAGE_TAG = r":(?:latest|v\d{1,4}|v?\d{1,4}\.\d{1,4})\b"  # as in auth-token:1.2

# What the group `keep` matches stays. Repeats before a literal are bounded, so a long line stays cheap.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"(?s)(?P<keep>)-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----.*?(?:-----END [A-Z ]+-----|\Z)",
        r"(?P<keep>://[^\s:/@]{0,128}:)[^\s/]{1,256}(?=@)",
        r"""(?i)(?P<keep>\b(?:authorization|cookie)\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?)[^\n"'\\]+""",
        r"(?i)(?P<keep>\bbearer )[\w.~+/=-]{12,}",
        rf"(?i)(?P<keep>--[\w-]{{0,40}}{_SECRET_NAME} )(?!-)(?:{_VALUE})",
        rf"(?i)(?P<keep>(?:{_SECRET_NAME}|_pass)(?!{_IMAGE_TAG}){_IS})(?:{_VALUE})",
        r"(?P<keep>hooks\.slack\.com/)[\w/-]+",
        r"(?P<keep>)\b(?:xox[a-z]|xapp)-[\w-]{8,}",
        r"(?P<keep>)\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        r"(?P<keep>)\b(?:AIza|ya29\.|gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_)[\w-]{16,}",
        r"(?P<keep>)\beyJ[\w-]{8,2048}\.[\w-]{8,8192}\.[\w-]*",
    )
]


# Every pattern needs one of these, and most text has none.
_HINT = re.compile(r"[:=]|--|bearer |hooks\.|x(?:ox|app)|A[KS]IA|AIza|ya29|gh._|_pat_|glpat|sk-|k_|eyJ", re.I)


def redact(text: str) -> str:
    if not _HINT.search(text):
        return text
    for pattern in _PATTERNS:
        text = pattern.sub(rf"\g<keep>{MASK}", text)
    return text


def redact_value(value: JsonValue, name: str = "") -> JsonValue:
    """Masks inside every string, and the whole of one that is kept under a name such as `password`."""
    if isinstance(value, str):
        return MASK if value and _HOLDS_SECRET.search(name) else redact(value)
    if isinstance(value, list):
        return [redact_value(item, name) for item in value]
    if isinstance(value, dict):
        return {key: redact_value(item, key) for key, item in value.items()}
    return value


def names_a_secret(name: str) -> bool:
    """Whether a variable of this name may hold a credential. It errs towards yes."""
    return _NAME_OF_SECRET.search(name) is not None
