"""A system that speaks JSON over HTTP: its settings, and the one place where its errors become ours."""

import base64
import json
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
# Only a backstop. Reads end at their system's time limit, and changes at the executor's.
_LONGEST_CALL = aiohttp.ClientTimeout(total=300)

Query = Mapping[str, str] | Sequence[tuple[str, str]]


def _address(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.port == 0:
        raise ValueError("write a URL, such as http://localhost:9090")
    if parts.username is not None:
        raise ValueError("keep credentials out of the URL. Use `username` and `password`")
    return url.strip().rstrip("/")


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
            parsed, is_json = json.loads(content or b"null"), True
        except ValueError:
            parsed, is_json = content[:1000].decode(errors="replace"), False
        if status in (401, 403):
            problem = "does not accept Handrail's credentials" if status == 401 else "does not allow this"
            raise Refused(f"{self._name} {problem}. An admin can check them under `systems` in handrail.yml.")
        if status in (408, 429) or status >= 500:
            raise Unavailable(f"{self._name} answered with HTTP {status}.")
        if status >= 400:
            raise Rejected(f"{self._name} answered with HTTP {status}. Check its `url`.", status, parsed)
        if status >= 300 or not is_json:
            raise Refused(f"What answered at {self._name}'s `url` is not its API. Check it, and any proxy.")
        return parsed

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
            ) as reply:
                content = bytearray()
                async for chunk in reply.content.iter_any():
                    content += chunk
                    if len(content) > LARGEST_REPLY:
                        raise Refused(f"{self._name}'s answer is too large. Ask for less.")
                return reply.status, bytes(content)
        except aiohttp.ClientSSLError:
            raise Refused(f"{self._name}'s certificate is not trusted. An admin can set `ca_file`.") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unavailable(f"The connection to {self._name} failed ({type(error).__name__}).") from None
