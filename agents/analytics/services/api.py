"""One authorised request to a Google API, bounded in time and size."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

import httpx2

from agents.errors import HandrailError, Refused, Unavailable
from agents.redaction import redact

MAX_REPLY_BYTES = 20_000_000


@dataclass(frozen=True)
class Method:
    title: str
    host: str
    verb: str
    role: str
    """The IAM role that calling it takes."""

    def unreadable(self) -> Unavailable:
        return Unavailable(f"{self.title} sent a reply that could not be read. Ask again, or use /sql.")


@dataclass(frozen=True)
class GoogleApi:
    http: httpx2.AsyncClient
    authorise: Callable[[str], Awaitable[Mapping[str, str]]]
    """The headers for a URL."""
    project: str
    emulator: str | None

    async def post(
        self, method: Method, *, seconds: float, body: object = None, query: Mapping[str, str] | None = None
    ) -> Any:
        """Sent once: a repeated question would run its queries, and be billed, again."""
        origin = self.emulator or f"https://{method.host}"
        url = f"{origin}/v1/projects/{self.project}/locations/global:{method.verb}"
        try:
            async with asyncio.timeout(seconds):
                headers = await self.authorise(url)
                async with self.http.stream("POST", url, json=body, params=query, headers=headers) as reply:
                    content = await _read(method, reply)
        except TimeoutError:
            raise Unavailable(f"{method.title} gave no answer in {seconds:g} s. Try /sql instead.") from None
        except httpx2.HTTPError as error:
            raise Unavailable(
                f"The connection to {method.title} failed ({type(error).__name__}). Ask again, or use /sql."
            ) from None
        if not reply.is_success:
            raise _failure(method, reply.status_code, content)
        try:
            return await asyncio.to_thread(json.loads, content)
        except ValueError:
            raise method.unreadable() from None


def quoted(message: object) -> str:
    """Google's own words, fit to show."""
    return redact(re.sub(r"https?://\S+", "[link]", str(message)[:500])).strip().rstrip(".")


async def _read(method: Method, reply: httpx2.Response) -> bytearray:
    content = bytearray()
    async for chunk in reply.aiter_bytes():
        content += chunk
        if len(content) > MAX_REPLY_BYTES:
            raise Unavailable(f"{method.title} sent more than can be shown. Ask a narrower question.")
    return content


def _failure(method: Method, status: int, content: bytearray) -> HandrailError:
    try:
        reply = json.loads(content)
        cause = quoted((reply[0] if isinstance(reply, list) else reply)["error"]["message"])
    except (ValueError, LookupError, TypeError):
        cause = f"HTTP {status}"
    if status in (401, 403):
        return Refused(f"{method.title}: {cause}. Ask an admin to enable its API and grant {method.role}.")
    return Unavailable(f"{method.title}: {cause}. Ask again later, or use /sql.")
