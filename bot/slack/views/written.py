"""Someone else's words in a line that needs markup, as one with a mention does."""

import re

from bot.slack.text import Markup, escape, markup

# What may open bold, italics, strike-through, code or an emoji. An underscore inside a word does not.
_FORMATS = re.compile(r"[*~`]|(?<![A-Za-z0-9])_|:[a-z0-9_+-]+:(?!\d)")


def as_written(text: str) -> Markup:
    """Slack has no escape for its marks, but ignores them in code."""
    if not _FORMATS.search(text):
        return escape(text)
    return markup("`{}`", " ".join(text.replace("`", "'").split()))
