"""Turns `provider/name` into one of ADK's adapters. A provider's client is imported only when it is chosen.

No client retries by itself: `Model` does, so that all providers behave alike.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from google.adk.models import BaseLlm

from agents.errors import SettingsError, did_you_mean
from agents.extras import require
from agents.settings import AgentSettings

SMALLEST_WINDOW = 23_000
"""With less, the tools of Handrail's own agents pass their budget."""
UNKNOWN_WINDOW = 32_768
# The smallest in each family. The first match counts.
_WINDOWS = {
    r"gemini/(?!gemma)": 1_000_000,
    r"anthropic/": 200_000,
    r"openai/(?:gpt-(?:4o|4\.|4-turbo|[5-9])|chatgpt|o\d)": 128_000,
}
LONGEST_REPLY = 4_096
CLAUDES_LONGEST_REPLY = 16_000
"""Its thinking counts too."""
OPENAI_HOST = "api.openai.com"
OLLAMA_PORT = 11434


@dataclass(frozen=True)
class Endpoint:
    name: str
    """`provider/name`"""
    llm: BaseLlm
    window: int

    @property
    def provider(self) -> str:
        return self.name.partition("/")[0]


@dataclass(frozen=True)
class _Wanted:
    model: str
    environment: Mapping[str, str]
    window: int
    stack: AsyncExitStack

    def variable(self, *names: str) -> str | None:
        return next(filter(None, (self.environment.get(name, "").strip() for name in names)), None)

    def url(self, name: str) -> str | None:
        if (url := self.variable(name)) and not re.match(r"https?://[^/\s]", url):
            raise SettingsError(f"{name}: write a URL that starts with http:// or https://.")
        return url


def open_endpoint(
    key: str, name: str, environment: Mapping[str, str], settings: AgentSettings, stack: AsyncExitStack
) -> Endpoint:
    """`key` is the setting that named it. Its client is closed with `stack`."""
    providers: dict[str, Callable[[_Wanted], BaseLlm]] = {
        "gemini": _gemini,
        "anthropic": _anthropic,
        "openai": _openai,
        "ollama": _ollama,
    }
    provider, _, model = name.partition("/")
    if provider not in providers or not model.strip():
        forms = "gemini/NAME, anthropic/NAME, openai/NAME or ollama/NAME"
        hint = "" if provider in providers else did_you_mean(provider, providers)
        raise SettingsError(f"{key}: write {forms}, not {name or 'nothing'}. {hint}".strip())
    known = (tokens for pattern, tokens in _WINDOWS.items() if re.match(pattern, name))
    window = settings.context_windows.get(name) or next(known, UNKNOWN_WINDOW)
    wanted = _Wanted(model, environment, window, stack)
    return Endpoint(name, providers[provider](wanted), window)


def _gemini(wanted: _Wanted) -> BaseLlm:
    from google.adk.models import Gemini
    from google.genai import Client, types

    switch = wanted.variable("GOOGLE_GENAI_USE_ENTERPRISE", "GOOGLE_GENAI_USE_VERTEXAI") or ""
    on_vertex, key = switch.lower() in ("true", "1"), wanted.variable("GOOGLE_API_KEY", "GEMINI_API_KEY")
    if not on_vertex and not key:
        raise SettingsError(
            "GOOGLE_API_KEY: not set. A gemini/ model needs a key from Google AI Studio, "
            "or GOOGLE_GENAI_USE_VERTEXAI=true for Vertex AI."
        )
    options = types.HttpOptions(
        base_url=wanted.url("GOOGLE_VERTEX_BASE_URL" if on_vertex else "GOOGLE_GEMINI_BASE_URL"),
        retry_options=types.HttpRetryOptions(attempts=1),
    )
    account = _vertex_account(wanted, key) if on_vertex else {"api_key": key}
    client = Client(vertexai=on_vertex, http_options=options, **account)
    wanted.stack.push_async_callback(client.aio.aclose)
    return Gemini(model=wanted.model, client=client)


def _vertex_account(wanted: _Wanted, key: str | None) -> dict[str, Any]:
    """Given no credentials, the client looks for Google's default ones at its first call."""
    import google.auth
    from google.auth.exceptions import GoogleAuthError

    if not (project := wanted.variable("GOOGLE_CLOUD_PROJECT")):
        if key:
            return {"api_key": key}
        raise SettingsError("GOOGLE_CLOUD_PROJECT: not set. Vertex AI needs a project, or a GOOGLE_API_KEY.")
    account: dict[str, Any] = {
        "project": project,
        "location": wanted.variable("GOOGLE_CLOUD_LOCATION") or "global",
    }
    if path := wanted.variable("GOOGLE_APPLICATION_CREDENTIALS"):
        try:
            account["credentials"], _ = google.auth.load_credentials_from_file(  # type: ignore[no-untyped-call]
                path, scopes=["https://www.googleapis.com/auth/cloud-platform"]
            )
        except (GoogleAuthError, OSError, ValueError) as error:
            raise SettingsError(
                f"GOOGLE_APPLICATION_CREDENTIALS: {path} cannot be read as a Google credentials file. "
                "Name a key file, or leave it unset."
            ) from error
    return account


def _anthropic(wanted: _Wanted) -> BaseLlm:
    anthropic = require("anthropic", "anthropic")
    from google.adk.models.anthropic_llm import AnthropicLlm

    if not (key := wanted.variable("ANTHROPIC_API_KEY")):
        raise SettingsError("ANTHROPIC_API_KEY: not set. An anthropic/ model needs a key from its Console.")
    # The limit is `agents.timeout`. Under its own, the client refuses a long reply that is not streamed.
    url = wanted.url("ANTHROPIC_BASE_URL")
    client = anthropic.AsyncAnthropic(api_key=key, base_url=url, max_retries=0, timeout=None)
    wanted.stack.push_async_callback(client.close)
    longest = min(CLAUDES_LONGEST_REPLY, wanted.window // 4)
    return AnthropicLlm(model=wanted.model, client=client, max_tokens=longest)


def _openai(wanted: _Wanted) -> BaseLlm:
    key, url = wanted.variable("OPENAI_API_KEY"), wanted.url("OPENAI_BASE_URL")
    if not key and not url:
        raise SettingsError("OPENAI_API_KEY: not set. Set it, or set OPENAI_BASE_URL to a compatible server.")
    if url and not re.match(rf"https?://(?:\w+\.)?{re.escape(OPENAI_HOST)}(?:[:/]|$)", url):
        return _compatible(wanted, key, url)
    from google.adk.integrations.openai import OpenAIResponsesLlm
    from openai import AsyncOpenAI

    # OpenAI's newer models take tools only through this API, which keeps each reply unless told not to.
    client = _openai_client(AsyncOpenAI, wanted, key, url)
    return OpenAIResponsesLlm(model=wanted.model, client=client, store=False, include_response_metadata=False)


def _ollama(wanted: _Wanted) -> BaseLlm:
    return _compatible(wanted, wanted.variable("OLLAMA_API_KEY"), ollama_url(wanted.variable("OLLAMA_HOST")))


def ollama_url(host: str | None) -> str:
    """As Ollama reads the variable: its own port is assumed only where there is no scheme."""
    scheme, _, rest = (host or "").rpartition("://")
    try:
        address = urlsplit(f"//{rest}")
        port = address.port or (None if scheme else OLLAMA_PORT)
        if scheme not in ("", "http", "https"):
            raise ValueError(scheme)
    except ValueError:
        raise SettingsError("OLLAMA_HOST: write HOST, HOST:PORT or a URL, as in localhost:11434.") from None
    # The same variable tells the server where to listen.
    name = "127.0.0.1" if address.hostname in (None, "0.0.0.0", "::") else address.hostname or ""
    place = (f"[{name}]" if ":" in name else name) + (f":{port}" if port else "")
    return f"{scheme or 'http'}://{place}{address.path.rstrip('/').removesuffix('/v1')}/v1"


def _compatible(wanted: _Wanted, key: str | None, url: str | None) -> BaseLlm:
    from google.adk.integrations.openai import OpenAILlm

    from agents.models.compatible import CompatibleClient

    client = _openai_client(CompatibleClient, wanted, key, url)
    longest = min(LONGEST_REPLY, wanted.window // 4)
    return OpenAILlm(model=wanted.model, client=client, max_tokens=longest)


def _openai_client(kind: Callable[..., Any], wanted: _Wanted, key: str | None, url: str | None) -> Any:
    from openai import DefaultAioHttpClient

    http = DefaultAioHttpClient()  # it takes less CPU than the default
    # The client insists on a key, which a local server does not.
    client = kind(api_key=key or "none", base_url=url, max_retries=0, http_client=http)
    wanted.stack.push_async_callback(client.close)
    return client
