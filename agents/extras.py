"""Libraries that a plain install leaves out."""

import importlib
from types import ModuleType

from agents.errors import SettingsError


def require(module: str, extra: str) -> ModuleType:
    """Imports `module`, or says how to install the extra that brings it. Call it at start-up: it blocks."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise SettingsError(
            f"This needs Handrail's {extra} extra: {error.name or module} could not be imported. "
            f'In your clone, run: pip install ".[{extra}]"'
        ) from error
