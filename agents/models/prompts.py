"""Makes a prompt that one provider accepts, whichever of them made its history."""

from collections.abc import Sequence

from google.adk.agents.context_cache_config import ContextCacheConfig
from google.adk.models.llm_request import LlmRequest
from google.adk.utils.content_utils import SKIP_THOUGHT_SIGNATURE_VALIDATOR
from google.genai import types

from agents.models.providers import Endpoint

LONGEST_ID = 40  # OpenAI's limit
SHORTEST_CACHED_CHARACTERS = 4_000  # Claude caches no less than 1,024 tokens


def prompt_for(endpoint: Endpoint, request: LlmRequest, *, caches: bool) -> LlmRequest:
    """A copy, since adapters write on what they are given."""
    provider, config = endpoint.provider, request.config.model_copy()
    contents = [
        content.model_copy(update={"parts": parts})
        for content in request.contents
        if (parts := [each for part in content.parts or () if (each := _part_for(provider, part))])
    ]
    if provider != "gemini":
        config.thinking_config = None
        _pair_by_id(contents)
    # Gemini and OpenAI cache a repeated prefix by themselves. ADK's caching for Gemini would add calls.
    cache = ContextCacheConfig() if caches and provider == "anthropic" and _is_long(request) else None
    changes = {"model": endpoint.llm.model, "contents": contents, "config": config, "cache_config": cache}
    return request.model_copy(update=changes)


def _is_long(request: LlmRequest) -> bool:
    room = SHORTEST_CACHED_CHARACTERS - len(str(request.config.system_instruction or ""))
    sendable = (
        *request.contents,
        *(each for each in request.config.tools or () if isinstance(each, types.Tool)),
    )
    return room <= 0 or any(
        (room := room - len(each.model_dump_json(exclude_none=True))) <= 0 for each in sendable
    )


def _part_for(provider: str, part: types.Part) -> types.Part | None:
    signature = part.thought_signature
    if part.function_call:
        # Gemini refuses a turn with a call that it did not sign, unless it is marked so.
        unsigned = provider == "gemini" and not signature
        return (
            part.model_copy(update={"thought_signature": SKIP_THOUGHT_SIGNATURE_VALIDATOR})
            if unsigned
            else part
        )
    if part.function_response:
        return part
    # Each provider refuses another's signature. Claude's is text, and Gemini's is binary.
    signer = signature and ("anthropic" if signature.isascii() else "gemini")
    if signer == provider:
        return part
    if part.thought or not (part.text or "").strip():
        return None
    return types.Part(text=part.text) if signature else part


def _pair_by_id(contents: Sequence[types.Content]) -> None:
    """Gemini pairs a call with its result by order. The others need an id that is used once."""
    used: set[str] = set()
    waiting: list[tuple[str | None, str | None, str]] = []
    for parts in (content.parts or [] for content in contents):
        for index, part in enumerate(parts):
            if call := part.function_call:
                fits = call.id and call.id not in used and len(call.id) <= LONGEST_ID
                new = call.id if call.id and fits else f"call_number_{len(used)}"
                used.add(new)
                waiting.append((call.name, call.id, new))
                if new != call.id:
                    parts[index] = types.Part(function_call=call.model_copy(update={"id": new}))
            elif result := part.function_response:
                found = next((each for each in waiting if each[:2] == (result.name, result.id)), None)
                if found:
                    waiting.remove(found)
                if found and found[2] != result.id:
                    parts[index] = types.Part(function_response=result.model_copy(update={"id": found[2]}))
