"""A system that speaks JSON over HTTP: its settings, and the one place where its errors become ours."""

import asyncio
import base64
import json
import re
import ssl
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import aiohttp
from pydantic import AfterValidator, model_validator

from agents.data import Data
from agents.errors import Refused, SettingsError, Unavailable
from agents.secret import Secret

LARGEST_REPLY = 32 * 2**20
_LARGEST_PARSED_AT_ONCE = 2**18
# Only a backstop. Reads end at their system's time limit, and changes at the executor's.
_LONGEST_CALL = aiohttp.ClientTimeout(total=300)

Query = Mapping[str, str] | Sequence[tuple[str, str]]


def _address(url: str) -> str:
    url = url.strip()
    if "@" in url:
        raise ValueError("keep credentials out of the URL. Use `username` and `password`")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[?#\s]", url):
        raise ValueError("write a URL with no ? or #, such as http://localhost:9090")
    return url.rstrip("/")


class HttpSettings(Data, frozen=True):
    url: Annotated[str, AfterValidator(_address)]
    token: Secret | None = None
    """Sent as a bearer token."""
    username: str | None = None
    password: Secret | None = None
    ca_file: Path | None = None
    """The authorities to trust, in place of the machine's."""

    @model_validator(mode="after")
    def _one_way_in(self) -> Self:
        if (self.username is None) != (self.password is None) or (self.token and self.password):
            raise ValueError("set either `token`, or both `username` and `password`")
        if ":" in (self.username or ""):
            raise ValueError("`username` cannot hold a colon. Put the password in `password`")
        return self

    @property
    def headers(self) -> dict[str, str]:
        if self.password:
            pair = f"{self.username}:{self.password.get_secret_value()}".encode()
            return {"Authorization": f"Basic {base64.b64encode(pair).decode()}"}
        return {"Authorization": f"Bearer {self.token.get_secret_value()}"} if self.token else {}


def trusting(ca_file: Path) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError:
        raise SettingsError(f"ca_file: cannot load {ca_file}. Check the path, and that it is PEM.") from None


class Rejected(Refused):
    """The system answered with an error status. Its own words are in `body`, for the caller to judge."""

    def __init__(self, message: str, status: int, body: Any) -> None:
        super().__init__(message)
        self.status, self.body = status, body


class Erred(Unavailable):
    """As `Rejected`, for a status that may pass: 408, 429 or 5xx."""

    def __init__(self, message: str, status: int, body: Any) -> None:
        super().__init__(message)
        self.status, self.body = status, body


class TooLarge(Refused):
    """The answer was dropped unread."""


class NotItsApi(Refused):
    """Something answered, but not as the system would. It does not prove that a write was not done."""


class Http:
    def __init__(self, name: str, settings: HttpSettings) -> None:
        self._name, self._settings = name, settings
        self._tls: ssl.SSLContext | bool = trusting(settings.ca_file) if settings.ca_file else True

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(headers=self._settings.headers, timeout=_LONGEST_CALL)

    async def close(self) -> None:
        if "_session" in vars(self):
            await self._session.close()

    async def json(self, method: str, path: str, *, query: Query = (), body: object = None) -> Any:
        """A 4xx is `Rejected`, and proves that nothing was done. An empty reply is None."""
        status, content = await self._send(method, path, query, body)
        try:
            parsed, is_json = await _parsed(content or b"null"), True
        except (ValueError, RecursionError):
            parsed, is_json = content[:1000].decode(errors="replace"), False
        if status in (401, 403):
            problem = "does not accept Handrail's credentials" if status == 401 else "does not allow this"
            raise Refused(f"{self._name} {problem}. An admin can see its entry in `systems` in handrail.yml.")
        if status in (408, 429) or status >= 500:
            raise Erred(f"{self._name} answered with HTTP {status}.", status, parsed)
        if status >= 400:
            raise Rejected(f"{self._name} answered with HTTP {status}. Check its `url`.", status, parsed)
        if status >= 300:
            raise NotItsApi(
                f"{self._name} answered with a redirect, which is never followed. "
                "An admin can set its `url` to the final address, or give it credentials."
            )
        if not is_json:
            raise self.not_its_api()
        return parsed

    def not_its_api(self) -> NotItsApi:
        return NotItsApi(f"What answered at {self._name}'s `url` is not its API. Check it, and any proxy.")

    async def _send(self, method: str, path: str, query: Query, body: object) -> tuple[int, bytes]:
        # A client error's own text holds the address, so no cause is chained.
        try:
            async with self._session.request(
                method,
                self._settings.url + path,
                params=query,
                json=body,
                ssl=self._tls,
                allow_redirects=False,
                middlewares=() if method == "GET" else (_never_resent,),
            ) as reply:
                content = bytearray()
                async for chunk in reply.content.iter_any():
                    content += chunk
                    if len(content) > LARGEST_REPLY:
                        raise TooLarge(f"{self._name}'s answer is too large. Ask for less.")
                return reply.status, bytes(content)
        except aiohttp.ClientConnectorCertificateError:
            raise Refused(f"{self._name}'s certificate is not trusted. An admin can set `ca_file`.") from None
        except aiohttp.ClientSSLError:
            raise Refused(f"TLS with {self._name} failed. Check whether its `url` should be http.") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unavailable(f"The connection to {self._name} failed ({type(error).__name__}).") from None


async def _never_resent(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """On these two errors, aiohttp would quietly send a PUT or a DELETE again."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError):
        raise aiohttp.ClientConnectionError from None


async def _parsed(content: bytes) -> Any:
    if len(content) <= _LARGEST_PARSED_AT_ONCE:
        return json.loads(content)
    # The parser holds the interpreter's lock throughout, unless it has Python code to call.
    return await asyncio.to_thread(json.loads, content, object_hook=lambda parsed: parsed)
