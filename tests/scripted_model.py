"""A model server on loopback that says what a test tells it to, in OpenAI's or Gemini's wire format."""

import asyncio
import contextlib
import itertools
import json
from collections import deque
from typing import NamedTuple

from aiohttp import web

from tests.loopback import served


class Calls(NamedTuple):
    tool: str
    arguments: dict


def calls(tool, **arguments):
    return Calls(tool, arguments)


class ScriptedModel:
    """A reply is text, a call or a list of them, an HTTP status, a Gemini candidate, or an async function."""

    def __init__(self):
        self.requests = []
        self._replies = deque()
        self._ids = itertools.count()

    def will(self, *replies):
        self._replies.extend(replies)

    @property
    def openai(self):
        return {"HANDRAIL_MODEL": "openai/scripted", "OPENAI_BASE_URL": f"{self.url}/v1"}

    @property
    def gemini(self):
        return {
            "HANDRAIL_MODEL": "gemini/scripted",
            "GOOGLE_API_KEY": "k",
            "GOOGLE_GEMINI_BASE_URL": self.url,
        }

    def saw(self, index=-1):
        """One request, as text to search."""
        return json.dumps(self.requests[index], ensure_ascii=False)

    @contextlib.asynccontextmanager
    async def serving(self):
        app = web.Application()
        app.router.add_post("/v1/chat/completions", self._serve_openai)
        app.router.add_post("/{version}/models/{call}", self._serve_gemini)
        async with served(app) as self.url:
            yield self

    async def _next(self, request):
        self.requests.append(body := await request.json())
        reply = self._replies.popleft() if self._replies else 400
        return await reply(body) if callable(reply) else reply

    async def _serve_openai(self, request):
        reply = await self._next(request)
        if problem := _unpaired_tool_call(self.requests[-1]["messages"]):
            return web.json_response({"error": {"message": problem}}, status=400)
        if isinstance(reply, int):
            return _error(reply)
        message = {"role": "assistant", "content": reply}
        if isinstance(reply, Calls | list):
            several = reply if isinstance(reply, list) else [reply]
            functions = [{"name": each.tool, "arguments": json.dumps(each.arguments)} for each in several]
            made = [{"id": f"call_{next(self._ids)}", "type": "function", "function": f} for f in functions]
            message |= {"content": None, "tool_calls": made}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return web.json_response({"id": "c", "object": "chat.completion", "created": 0, "choices": [choice]})

    async def _serve_gemini(self, request):
        reply = await self._next(request)
        if isinstance(reply, int):
            return _error(reply)
        if isinstance(reply, dict):
            return web.json_response({"candidates": [reply]})
        is_call = isinstance(reply, Calls)
        part = {"functionCall": {"name": reply.tool, "args": reply.arguments}} if is_call else {"text": reply}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return web.json_response({"candidates": [candidate]})


def _error(status):
    error = {"code": status, "message": "Cannot reach postgres://app:hunter2secret@db.invalid/models"}
    return web.json_response({"error": error}, status=status, headers={"Retry-After-Ms": "1"})


def _unpaired_tool_call(messages):
    """OpenAI refuses a history in which a call and its result do not pair up by id."""
    asked = [call["id"] for message in messages for call in message.get("tool_calls") or ()]
    answered = [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    return None if asked == answered and all(asked) else f"Calls {asked} have the results {answered}."


def after(event, reply):
    """A reply that is held back until the test sets `event`."""

    async def held(_request):
        await asyncio.wait_for(event.wait(), 60)
        return reply

    return held
