"""The process's log. Credentials are masked on the way in, in tracebacks too."""

import logging
import os
import warnings

from agents.redaction import MASK, names_a_secret, redact


class _Redacting(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = [value for name, value in os.environ.items() if _is_secret(name, value)]

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        return redact(text)


def _is_secret(name: str, value: str) -> bool:
    return names_a_secret(name) and len(value) >= 8 and not name.endswith("PWD")  # PWD is a folder


def set_up_logging(*, verbose: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    warnings.filterwarnings("ignore", message=r".*\[EXPERIMENTAL\]")
    for ours in ("agents", "bot"):
        logging.getLogger(ours).setLevel(logging.INFO if verbose else logging.WARNING)
    # These warn of things that are meant: two apps on one session, a token beside `authorize`.
    for theirs in ("google_adk", "slack_bolt", "sqlglot"):
        logging.getLogger(theirs).setLevel(logging.ERROR)
