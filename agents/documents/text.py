"""A file's bytes as text."""

import io
import json
import re
from pathlib import Path

from agents.errors import SettingsError

# What comes along with text that is copied from a web page or a chat.
ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
INVISIBLE = re.compile("[\u200b\u2060\ufeff]")


def read_text(path: Path) -> str:
    """UTF-8 or UTF-16, with any line ends. An error leaves it to the caller to name the file."""
    content = path.read_bytes()
    try:
        # JSON's rule for telling the Unicode encodings apart holds for any text that starts in ASCII.
        return io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content)).read()
    except UnicodeError:
        raise SettingsError("this is not UTF-8 text. Save it as UTF-8.") from None
