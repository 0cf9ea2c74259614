"""Turns `provider/name` into an ADK model. A provider's client is imported only when it is chosen."""

import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Mapping

from google.adk.models import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse

from agents.errors import SettingsError, did_you_mean
from agents.settings import AgentSettings

TIME_LIMIT_SECONDS = 60
ATTEMPTS = 3


class NoModel(BaseLlm):
    """Stands where none is set. Without it, ADK would fall back on Gemini and call Google."""

    model: str = "none"

    def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        raise RuntimeError("No model is set.")


@contextlib.asynccontextmanager
async def open_models(environment: Mapping[str, str], settings: AgentSettings) -> AsyncIterator[BaseLlm]:
    if not (choice := environment.get("HANDRAIL_MODEL", "").strip()):
        yield NoModel()
        return
    provider, _, name = choice.partition("/")
    providers = {"gemini": _gemini, "openai": _openai}
    if provider not in providers or not name:
        hint = "" if provider in providers else did_you_mean(provider, providers)
        raise SettingsError(f"HANDRAIL_MODEL: write gemini/NAME or openai/NAME, not {choice}. {hint}".strip())
    async with providers[provider](name, environment) as model:
        yield model


@contextlib.asynccontextmanager
async def _gemini(name: str, environment: Mapping[str, str]) -> AsyncIterator[BaseLlm]:
    from google.adk.models import Gemini
    from google.genai import Client, types

    key = environment.get("GOOGLE_API_KEY") or environment.get("GEMINI_API_KEY")
    if not key:
        raise SettingsError("GOOGLE_API_KEY: not set. A gemini/ model needs a key from Google AI Studio.")
    options = types.HttpOptions(
        base_url=environment.get("GOOGLE_GEMINI_BASE_URL"),
        timeout=TIME_LIMIT_SECONDS * 1000,
        retry_options=types.HttpRetryOptions(attempts=ATTEMPTS),
    )
    client = Client(api_key=key, vertexai=False, http_options=options)
    async with client.aio:
        yield Gemini(model=name, client=client)


@contextlib.asynccontextmanager
async def _openai(name: str, environment: Mapping[str, str]) -> AsyncIterator[BaseLlm]:
    from google.adk.integrations.openai import OpenAILlm
    from openai import AsyncOpenAI

    key, url = environment.get("OPENAI_API_KEY"), environment.get("OPENAI_BASE_URL") or None
    if not key and not url:
        raise SettingsError("OPENAI_API_KEY: not set. Set it, or set OPENAI_BASE_URL to a compatible server.")
    # The client insists on a key, which a local server does not.
    async with AsyncOpenAI(
        api_key=key or "none", base_url=url, timeout=TIME_LIMIT_SECONDS, max_retries=ATTEMPTS - 1
    ) as client:
        yield OpenAILlm(model=name, client=client)
