"""The HTTP client that the MCP and A2A libraries are given. They lose a refusal's status; this keeps it."""

from collections.abc import AsyncIterator
from typing import Any

import httpx2

from agents.errors import SettingsError, SystemDown, Unavailable
from agents.ops.http import LARGEST_REPLY, HttpSettings, trusting


class Clients:
    def __init__(self, section: str, name: str, settings: HttpSettings) -> None:
        self._name, self._key, self._headers = name, f"{section}.{name}", settings.headers
        try:
            self._tls = trusting(settings.ca_file) if settings.ca_file else httpx2.create_ssl_context()
        except SettingsError as error:
            raise SettingsError(f"{self._key}.{error}") from None
        self._status = 0

    def new(self, headers: dict[str, str] | None = None, timeout: Any = None, auth: Any = None) -> Any:
        """It follows no redirect, and no proxy of the environment's. Its caller keeps the time."""
        return httpx2.AsyncClient(
            # Uncompressed, or the limit on a reply would not bound what it grows to.
            headers={**(headers or {}), **self._headers, "Accept-Encoding": "identity"},
            timeout=timeout,
            verify=self._tls,
            trust_env=False,
            event_hooks={"request": [self._sending], "response": [self._received]},
        )

    async def _sending(self, request: httpx2.Request) -> None:
        if request.method == "POST":
            self._status = 0

    async def _received(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self._status = response.status_code
        if isinstance(response.stream, httpx2.AsyncByteStream):
            response.stream = _Bounded(response.stream)

    def failure(self) -> Unavailable:
        """Why the last exchange failed. A library's own words would hold the address."""
        fix = f"An admin can check {self._key} in handrail.yml."
        if self._status in (401, 403):
            return SystemDown(f"{self._name} does not accept Handrail's credentials. {fix}")
        if self._status >= 300:
            return Unavailable(f"{self._name} answered with HTTP {self._status}. {fix}")
        if self._status:
            return Unavailable(f"{self._name}'s answer was cut off, too large or not understood.")
        return Unavailable(f"The connection to {self._name} failed.")


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        room = LARGEST_REPLY
        async for chunk in self._stream:
            if (room := room - len(chunk)) < 0:
                raise httpx2.ReadError("The answer is too large.")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
