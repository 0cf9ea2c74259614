"""The Engine API over a socket or TCP. aiodocker is not used: it holds a log whole, and follows redirects."""

import contextlib
import json
import re
from collections.abc import AsyncIterable, AsyncIterator, Mapping
from functools import cached_property
from typing import Any

import aiohttp

from agents.errors import Mistake, Refused, Unavailable
from agents.ops.http import LARGEST_REPLY
from agents.ops.shown import shortened
from agents.ops.systems.docker.settings import DockerSettings, tls

Json = dict[str, Any]

CONNECTIONS = 200
_FIRST_VERSION_TRIED = "1.44"
_FRAME_HEADER = 8
# Only a backstop. Reads end at their system's time limit, but a restart waits for the container to stop.
_LONGEST_CALL = aiohttp.ClientTimeout(total=3600)


class Gone(Mistake):
    """The container was removed after it was listed."""


class Api:
    def __init__(self, name: str, settings: DockerSettings) -> None:
        self._name, self._settings, self._tls = name, settings, tls(settings)
        self._version = _FIRST_VERSION_TRIED

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        connector: aiohttp.BaseConnector
        if path := self._settings.socket:
            connector = aiohttp.UnixConnector(path, limit=CONNECTIONS)
        else:
            connector = aiohttp.TCPConnector(ssl=self._tls, limit=CONNECTIONS)
        return aiohttp.ClientSession(
            connector=connector, headers=self._settings.headers, timeout=_LONGEST_CALL
        )

    async def close(self) -> None:
        if "_session" in vars(self):
            await self._session.close()

    async def json(self, path: str, **query: str) -> Any:
        async with self.request("GET", path, query) as reply:
            try:
                return json.loads(await self._content(reply))
            except ValueError:
                raise self._not_docker() from None

    @contextlib.asynccontextmanager
    async def request(
        self, method: str, path: str, query: Mapping[str, str]
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """`Gone` and `Refused` prove that nothing was done."""
        # A client error's own text holds the address, so no cause is chained.
        try:
            async with await self._send(method, path, query) as reply:
                if reply.status >= 300:
                    raise self._error(reply.status, await self._content(reply))
                yield reply
        except aiohttp.ClientSSLError:
            raise Refused(
                f"TLS with {self._name} failed. An admin can check `ca_file` and `cert_file`."
            ) from None
        except (aiohttp.ClientError, TimeoutError) as error:
            if isinstance(getattr(error, "os_error", None), PermissionError):
                raise Refused(f"Handrail may not open {self._name}'s socket. Check its group.") from None
            raise Unavailable(f"The connection to {self._name} failed ({type(error).__name__}).") from None

    async def _send(self, method: str, path: str, query: Mapping[str, str]) -> aiohttp.ClientResponse:
        """No one version suits every engine. One that refuses ours names its own, which is then used."""
        version = self._version
        url = f"{self._settings.base_url}/v{version}{path}"
        reply = await self._session.request(method, url, params=query, allow_redirects=False)
        own = reply.headers.get("Api-Version", "")
        if method == "GET" and reply.status == 400 and own != version and re.fullmatch(r"\d+\.\d+", own):
            reply.release()
            self._version = own
            url = f"{self._settings.base_url}/v{own}{path}"
            return await self._session.get(url, params=query, allow_redirects=False)
        return reply

    async def _content(self, reply: aiohttp.ClientResponse) -> bytes:
        content = bytearray()
        async for chunk in reply.content.iter_any():
            content += chunk
            if len(content) > LARGEST_REPLY:
                raise Refused(f"{self._name}'s answer is too large. Remove containers that have stopped.")
        return bytes(content)

    def _error(self, status: int, content: bytes) -> Exception:
        try:
            said = shortened(str(json.loads(content)["message"]), 300).rstrip(".")
        except (ValueError, KeyError, TypeError):
            said = ""
        if status in (401, 403):
            problem = "does not accept Handrail's credentials" if status == 401 else "does not allow this"
            return Refused(f"{self._name} {problem}. An admin can check them, and any proxy before it.")
        if status in (408, 429) or (status >= 500 and status != 501):
            return Unavailable(f"{self._name} answered with HTTP {status}{said and ': '}{said}.")
        if status == 404 and "no such container" in said.lower():
            return Gone("That container was just removed. List the containers again.")
        return Refused(f"{self._name} refused: {said}.") if said and status != 404 else self._not_docker()

    def _not_docker(self) -> Refused:
        return Refused(f"What answered at {self._name}'s `url` is not Docker's API. Check it, and any proxy.")


async def without_frames(chunks: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """The output of a container with no TTY. Each piece follows a header that ends with its length."""
    header, due = b"", 0
    async for chunk in chunks:
        pieces, at = [], 0
        while at < len(chunk):
            piece = chunk[at : at + (due or _FRAME_HEADER - len(header))]
            at += len(piece)
            if due:
                pieces.append(piece)
                due -= len(piece)
            elif len(header := header + piece) == _FRAME_HEADER:
                header, due = b"", int.from_bytes(header[4:], "big")
        yield b"".join(pieces)
