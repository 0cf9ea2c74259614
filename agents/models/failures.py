"""Why a model call came to nothing, in Handrail's words. A provider's own text goes only to the log."""

import contextlib
import re
from enum import StrEnum

from agents.errors import Unavailable
from agents.models.providers import SMALLEST_WINDOW


class Why(StrEnum):
    RATE_LIMIT = "The provider's rate limit was reached. Try again in a minute."
    QUOTA = "The account's quota or credit is used up. An admin can add more."
    KEY = "The provider refused the key or credentials. An admin can check them with `handrail doctor`."
    NO_SUCH_MODEL = "The provider does not know this model. An admin can check its name."
    TOO_LONG = "The prompt is too long for it. Start a new thread, or have agents.context_windows set."
    SMALL_SERVER = (
        "Its server's context is too small. An admin can raise it to 32,768 tokens, or more for a busy team."
    )
    TOOLS_OFF = "Its server has tool calling turned off. An admin can turn it on (`--jinja` in llama.cpp)."
    LOADING = "Its server is still loading it. Try again in a minute."
    NO_TOOLS = "This model cannot call tools. An admin can choose one that can."
    REJECTED = "The provider turned the request down. An admin can look the reference up in the log."
    OUTAGE = "The provider has a fault. Try again in a moment."
    UNREACHABLE = "The provider could not be reached. Try again in a moment."
    SLOW = "It was too slow. Try again, or have agents.timeout raised."
    UNREADABLE = "Its reply could not be read. Try again in a moment."

    EMPTY = "The model gave no answer. Ask again in other words."
    ONLY_A_PLAN = "The model made a plan but gave no answer. Ask again in other words."
    BROKEN = "The model's reply was cut off or malformed, so nothing in it was run. Ask again."
    DECLINED = "The model declined to answer. Ask again in other words."

    @property
    def cause(self) -> str:
        """Without the next step."""
        return self.partition(". ")[0]

    @property
    def is_about_the_reply(self) -> bool:
        return self in (Why.EMPTY, Why.ONLY_A_PLAN, Why.BROKEN, Why.DECLINED)

    @property
    def may_pass(self) -> bool:
        return self in (Why.RATE_LIMIT, Why.OUTAGE, Why.UNREACHABLE, Why.LOADING)


class ModelFailed(Unavailable):
    def __init__(self, why: Why) -> None:
        super().__init__(why.value)
        self.why = why


# A team's own server says these with any status, or in the middle of a stream.
_TOLD_BY_A_SERVER = {
    Why.SMALL_SERVER: r"Context size has been exceeded",
    Why.TOOLS_OFF: r"requires --jinja",
    Why.LOADING: r"Loading model",
}
# Providers give these the status of something else: Gemini refuses a key with 400, OpenAI a quota with 429.
_TOLD_BY_TEXT = {
    Why.KEY: r"API_KEY_INVALID|API key (?:not valid|expired)",
    Why.QUOTA: r"insufficient_quota|credit balance|API usage limits|PerDay",
    Why.TOO_LONG: r"context[_ ](?:length|size|window)|prompt is too long|input token count",
    Why.NO_TOOLS: r"not support (?:tools|function)|tools with \w+ are not supported|enable-auto-tool-choice",
}
# OpenAI's Responses API sends these inside a reply whose status is 200.
_BY_CODE = {
    "insufficient_quota": Why.QUOTA,
    "context_length_exceeded": Why.TOO_LONG,
    "rate_limit_exceeded": Why.RATE_LIMIT,
    "server_error": Why.OUTAGE,
    "server_is_overloaded": Why.OUTAGE,
}
_BY_STATUS = {
    401: Why.KEY,
    402: Why.QUOTA,
    403: Why.KEY,
    404: Why.NO_SUCH_MODEL,
    408: Why.OUTAGE,
    413: Why.TOO_LONG,
    429: Why.RATE_LIMIT,
}
# By name, since a client's classes exist only once it is chosen. The first match counts.
_BY_CLASS = {
    Why.SLOW: {"TimeoutError"},
    Why.UNREACHABLE: {"APIConnectionError", "ClientError", "TransportError", "OSError"},
    Why.KEY: {"GoogleAuthError"},
    Why.OUTAGE: {"APIError"},  # an error in the middle of a stream
}


class _ErrorInReply(Exception):
    def __init__(self, code: str) -> None:
        super().__init__(code)  # the rest of the message can hold the whole request
        self.code = code


def raise_error_in(message: str | None) -> None:
    """ADK gives such an error as a reply. Raised, it is retried and logged as any other."""
    for code in re.findall(r'"code": "(\w+)"', message or ""):
        if code in _BY_CODE:
            raise _ErrorInReply(code)


def why_of(error: BaseException) -> Why:
    if isinstance(error, ModelFailed):
        return error.why
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    if isinstance(status, str) and status in _BY_CODE:
        return _BY_CODE[status]
    window = re.search(r"context (?:size \(|length is )(\d{1,9}) tokens", str(error))
    if window and int(window[1]) < SMALLEST_WINDOW:
        return Why.SMALL_SERVER  # no new thread or setting helps
    if why := _told(_TOLD_BY_A_SERVER, error):
        return why
    classes = {each.__name__ for each in type(error).__mro__}
    # A proxy's status says nothing of the provider, or of the key.
    if not isinstance(status, int) or status < 400 or "ClientHttpProxyError" in classes:
        return next((why for why, names in _BY_CLASS.items() if names & classes), Why.UNREADABLE)
    if status >= 500:
        return Why.OUTAGE
    return _told(_TOLD_BY_TEXT, error) or _BY_STATUS.get(status, Why.REJECTED)


def _told(patterns: dict[Why, str], error: BaseException) -> Why | None:
    return next((why for why, pattern in patterns.items() if re.search(pattern, str(error))), None)


def asked_wait(error: BaseException) -> float | None:
    """The seconds that the provider asked for before another try."""
    headers = getattr(getattr(error, "response", None), "headers", None) or {}
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with contextlib.suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) / per_second)
    return None
