"""Other dialects' date formats as BigQuery's. A code with no exact twin gives None."""

import re
from collections.abc import Mapping

_POSTGRES = {
    "YYYY": "%Y",
    "YY": "%y",
    "MM": "%m",
    "DDD": "%j",
    "DD": "%d",
    "HH24": "%H",
    "HH12": "%I",
    "HH": "%I",
    "MI": "%M",
    "SS": "%S",
    "IYYY": "%G",
    "IW": "%V",
    "ID": "%u",
    "Q": "%Q",
}
_POSTGRES |= {code.lower(): twin for code, twin in _POSTGRES.items()}
_POSTGRES |= {"Mon": "%b", "Dy": "%a", "FMMonth": "%B", "FMDay": "%A", "AM": "%p", "PM": "%p"}
_MYSQL = {
    **{f"%{code}": f"%{code}" for code in "YymdHIjabpTSw%"},
    "%i": "%M",
    "%s": "%S",
    "%h": "%I",
    "%M": "%B",
    "%W": "%A",
    "%x": "%G",
    "%v": "%V",
    "%U": "%U",
}
_STRFTIME = {f"%{code}": f"%{code}" for code in "YymdHIMSjaAbBpwuUWGVFT%"}


def from_postgres(text: str) -> str | None:
    known = "|".join(sorted(_POSTGRES, key=len, reverse=True))
    # Month is padded, and SSSS is the seconds since midnight: neither is its first letters.
    return _translated(text, rf'"[^"%]*"|(?i:month|ssss)|{known}|[a-zA-Z%"]', _POSTGRES)


def from_mysql(text: str) -> str | None:
    # With no % at all, it is Spark's function of the same name.
    return _translated(text, "%.?", _MYSQL) if "%" in text else None


def from_strftime(text: str) -> str | None:
    return _translated(text, "%.?", _STRFTIME) if "%" in text else None


def _translated(text: str, code: str, twins: Mapping[str, str]) -> str | None:
    pieces = re.split(f"({code})", text)
    for index in range(1, len(pieces), 2):
        piece = pieces[index]
        twin = piece[1:-1] if len(piece) > 1 and piece[0] == '"' else twins.get(piece)
        if twin is None:
            return None
        pieces[index] = twin
    return None if re.search(r"['\\\n]", text) else f"'{''.join(pieces)}'"
