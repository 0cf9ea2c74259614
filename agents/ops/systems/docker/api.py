"""The Engine API over a socket or TCP. aiodocker is not used: it holds a log whole, and follows redirects."""

import contextlib
import re
from collections.abc import AsyncIterable, AsyncIterator, Iterator, Mapping
from typing import Any

import aiohttp

from agents.errors import Mistake, Refused, Unavailable
from agents.ops.http import Erred, Http, Rejected
from agents.ops.shown import shortened
from agents.ops.systems.docker.settings import DockerSettings

Json = dict[str, Any]

_FIRST_VERSION_TRIED = "1.44"
_FRAME_HEADER = 8
_ENGINES_OWN_STREAM = 3


class Gone(Mistake):
    """The container was removed after it was listed."""

    def __init__(self) -> None:
        super().__init__("That container was just removed. List the containers again.")


class LogBroken(Exception):
    """Why the engine could not read on. It has sent HTTP 200 by then."""


class Api:
    def __init__(self, name: str, settings: DockerSettings) -> None:
        self._name, self._http = name, Http(name, settings)
        self._version = _FIRST_VERSION_TRIED

    async def close(self) -> None:
        await self._http.close()

    async def json(self, path: str, *, empty_if_gone: bool = False, **query: str) -> Any:
        """No one version suits every engine. One that refuses ours names its own, which is then used."""
        with self._in_its_words():
            try:
                found = await self._http.json("GET", f"/v{self._version}{path}", query=query)
            except Rejected as error:
                own = error.headers.get("Api-Version", "")
                if error.status != 400 or not re.fullmatch(r"\d+\.\d+", own):
                    raise
                self._version = own
                found = await self._http.json("GET", f"/v{own}{path}", query=query)
        if found is None:
            raise Gone if empty_if_gone else self._http.not_its_api()
        return found

    @contextlib.asynccontextmanager
    async def request(
        self, method: str, path: str, query: Mapping[str, str]
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """For a container that has just been read, so the version is settled."""
        with self._in_its_words():
            async with self._http.request(method, f"/v{self._version}{path}", query=query) as reply:
                yield reply

    @contextlib.contextmanager
    def _in_its_words(self) -> Iterator[None]:
        try:
            yield
        except (Rejected, Erred) as error:
            if not isinstance(error.body, dict) or not error.body.get("message"):
                raise
            said = shortened(str(error.body["message"]), 300).rstrip(".")
            if isinstance(error, Erred):
                raise Unavailable(f"{self._name} answered with HTTP {error.status}: {said}.") from None
            if error.status != 404:
                raise Refused(f"{self._name} refused: {said}.") from None
            if "no such container" in said.lower():
                raise Gone from None
            raise


async def without_frames(chunks: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """The output of a container with no TTY. Each piece follows a header that ends with its length."""
    header, due, stream, complaint = b"", 0, 0, b""
    async for chunk in chunks:
        pieces, at = [], 0
        while at < len(chunk):
            piece = chunk[at : at + (due or _FRAME_HEADER - len(header))]
            at += len(piece)
            if due:
                if stream == _ENGINES_OWN_STREAM:
                    complaint += piece
                else:
                    pieces.append(piece)
                due -= len(piece)
            elif len(header := header + piece) == _FRAME_HEADER:
                header, due, stream = b"", int.from_bytes(header[4:], "big"), header[0]
        yield b"".join(pieces)
    if said := complaint.decode(errors="replace").strip():
        raise LogBroken(shortened(said.removeprefix("Error grabbing logs: "), 200))
