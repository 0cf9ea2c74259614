"""A warehouse's values as JSON. What a JSON number cannot hold exactly becomes text."""

import base64
import math
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal

from pydantic import JsonValue

_LARGEST_EXACT = 2**53


def to_json(value: object) -> JsonValue:
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, int | float | Decimal):
        return _number(value)
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _number(value: int | float | Decimal) -> JsonValue:
    if not math.isfinite(value):
        return str(Decimal(value))
    if isinstance(value, float):
        return value
    if value == int(value):
        return int(value) if abs(int(value)) <= _LARGEST_EXACT else str(int(value))
    return float(value) if Decimal(repr(float(value))) == value else f"{value:f}".rstrip("0")
