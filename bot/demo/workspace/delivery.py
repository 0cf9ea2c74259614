"""Carries payloads to the app, as signed HTTP or over Socket Mode, and waits for the acknowledgement."""

import asyncio
import hmac
import json
import secrets
import time
from collections import deque
from typing import Literal
from urllib.parse import urlencode

import aiohttp

from bot.demo.workspace.sockets import Sockets
from bot.demo.workspace.wire import Json

Kind = Literal["events_api", "slash_commands", "interactive"]

ACK_SECONDS = 3.0


class Unacknowledged(Exception):
    """Its message is Slack's name for the reason."""


class Delivery:
    def __init__(self) -> None:
        self.url = ""
        self.request_urls: deque[str] = deque()
        self.signing_secret = secrets.token_hex(16)
        self.sockets = Sockets()

    async def send(self, kind: Kind, payload: Json, retry: int = 0, reason: str = "") -> Json:
        """One attempt. Returns what the acknowledgement held, or raises `Unacknowledged`."""
        try:
            async with asyncio.timeout(ACK_SECONDS):
                if self.request_urls:
                    self.request_urls.rotate(-1)
                    return await self._post(self.request_urls[-1], kind, payload, retry, reason)
                return await self.sockets.push(_envelope(kind, payload, retry))
        except TimeoutError:
            raise Unacknowledged("http_timeout") from None
        except (aiohttp.ClientError, ConnectionError):
            raise Unacknowledged("connection_failed") from None

    async def _post(self, url: str, kind: Kind, payload: Json, retry: int, reason: str) -> Json:
        if kind == "events_api":
            body, content_type = json.dumps(payload), "application/json"
        else:
            form = {"payload": json.dumps(payload)} if kind == "interactive" else payload
            body, content_type = urlencode(form), "application/x-www-form-urlencoded"
        now = int(time.time())
        signature = hmac.digest(self.signing_secret.encode(), f"v0:{now}:{body}".encode(), "sha256")
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": str(now),
            "X-Slack-Signature": f"v0={signature.hex()}",
        }
        if retry:
            headers |= {"X-Slack-Retry-Num": str(retry), "X-Slack-Retry-Reason": reason}
        async with aiohttp.request("POST", url, data=body, headers=headers) as response:
            if not 200 <= response.status < 300:
                raise Unacknowledged("http_error")
            text = await response.text()
            is_json = text and response.content_type == "application/json"
            return dict(json.loads(text)) if is_json else {"text": text}

    def socket_url(self) -> str:
        return f"{self.url.replace('http', 'ws', 1)}/link?ticket={self.sockets.ticket()}"


def _envelope(kind: Kind, payload: Json, retry: int) -> Json:
    envelope: Json = {"type": kind, "payload": payload, "accepts_response_payload": kind == "slash_commands"}
    if kind == "events_api":
        envelope |= {"retry_attempt": retry, "retry_reason": "timeout" if retry else ""}
    return envelope
