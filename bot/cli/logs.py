"""The process's log. Credentials are masked on the way in, in tracebacks too."""

import contextlib
import json
import logging
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from urllib.parse import unquote, urlsplit

from agents.redaction import MASK, names_a_secret, redact
from agents.turn_id import turn_id

SHORTEST_SECRET = 8  # masking anything shorter would blot out ordinary words


class Masker:
    """Masks the secrets that this process holds, wherever they stand."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._secrets: list[str] = []
        self.learn(_secrets_in(environment))

    def learn(self, secrets: Iterable[str]) -> None:
        known = {*self._secrets, *(each for each in secrets if len(each) >= SHORTEST_SECRET)}
        self._secrets = sorted(known, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        return text


def _secrets_in(environment: Mapping[str, str]) -> Iterator[str]:
    for name, value in environment.items():
        if names_a_secret(name) and not name.endswith("PWD"):  # PWD is a folder
            yield value.strip()
        with contextlib.suppress(ValueError):
            password = urlsplit(value.strip()).password or ""
            yield from (password, unquote(password))


class _Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__("%(message)s")
        self.masker, self._as_json = Masker(os.environ), as_json

    def format(self, record: logging.LogRecord) -> str:
        message = self.masker(super().format(record))
        # Only a line that is marked as holding figures alone is spared the patterns, which are slow.
        figures = getattr(record, "figures", None)
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "turn": turn_id.get(),
            "message": redact(message) if figures is None else message,
        }
        if self._as_json:
            return json.dumps({k: v for k, v in entry.items() if v} | (figures or {}), ensure_ascii=False)
        return " ".join(filter(None, entry.values()))


def set_up_logging(*, verbose: bool) -> None:
    """A server's log is JSON, a line for each entry, unless a person is watching it."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json=verbose and not sys.stderr.isatty()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    warnings.filterwarnings("ignore", message=r".*\[EXPERIMENTAL\]")
    for ours in ("agents", "bot"):
        logging.getLogger(ours).setLevel(logging.INFO if verbose else logging.WARNING)
    # These warn of things that are meant: two apps on one session, a token beside `authorize`.
    for theirs in ("google_adk", "slack_bolt", "sqlglot"):
        logging.getLogger(theirs).setLevel(logging.ERROR)


def mask_in_log(secrets: Iterable[str]) -> None:
    """For those that are read after the log is set up."""
    for handler in logging.getLogger().handlers:
        if isinstance(handler.formatter, _Formatter):
            handler.formatter.masker.learn(secrets)
