"""Carries payloads to the app, as signed HTTP or over Socket Mode, and waits for the acknowledgement."""

import asyncio
import contextlib
import hmac
import json
import secrets
import time
import uuid
from collections import deque
from typing import Literal
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from bot.demo.workspace.directory import APP
from bot.demo.workspace.wire import Json

Kind = Literal["events_api", "slash_commands", "interactive"]

ACK_SECONDS = 3.0
_MOST_SOCKETS = 10


class Unacknowledged(Exception):
    """Its message is Slack's name for the reason."""


class Delivery:
    def __init__(self) -> None:
        self.url = ""
        self.request_url: str | None = None
        self.signing_secret = secrets.token_hex(16)
        self._tickets: set[str] = set()
        self._open: set[web.WebSocketResponse] = set()
        self._in_turn: deque[web.WebSocketResponse] = deque()
        self._connected = asyncio.Event()
        self._awaited: dict[str, asyncio.Future[Json]] = {}

    @property
    def sockets(self) -> int:
        return len(self._in_turn)

    async def send(self, kind: Kind, payload: Json, retry: int = 0, reason: str = "") -> Json:
        """One attempt. Returns what the acknowledgement held, or raises `Unacknowledged`."""
        try:
            async with asyncio.timeout(ACK_SECONDS):
                if self.request_url:
                    return await self._post(self.request_url, kind, payload, retry, reason)
                return await self._push(kind, payload, retry)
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

    async def _push(self, kind: Kind, payload: Json, retry: int) -> Json:
        while not self._in_turn:
            self._connected.clear()
            await self._connected.wait()
        self._in_turn.rotate()
        envelope_id = str(uuid.uuid4())
        envelope: Json = {"envelope_id": envelope_id, "type": kind, "payload": payload}
        envelope["accepts_response_payload"] = kind == "slash_commands"
        if kind == "events_api":
            envelope |= {"retry_attempt": retry, "retry_reason": "timeout" if retry else ""}
        self._awaited[envelope_id] = asyncio.Future()
        try:
            await self._in_turn[0].send_json(envelope)
            return await self._awaited[envelope_id]
        finally:
            del self._awaited[envelope_id]

    def socket_url(self) -> str:
        self._tickets.add(ticket := secrets.token_urlsafe(18))
        return f"{self.url.replace('http', 'ws', 1)}/link?ticket={ticket}"

    async def serve_socket(self, request: web.Request) -> web.WebSocketResponse:
        if (ticket := request.query.get("ticket", "")) not in self._tickets:
            raise web.HTTPUnauthorized(text="Get a new URL from apps.connections.open.")
        self._tickets.remove(ticket)
        if len(self._open) >= _MOST_SOCKETS:
            raise web.HTTPTooManyRequests(text=f"An app can have {_MOST_SOCKETS} connections.")
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        self._open.add(socket)
        try:
            hello = {"type": "hello", "num_connections": len(self._open), "connection_info": {"app_id": APP}}
            await socket.send_json(hello)
            self._in_turn.append(socket)
            self._connected.set()
            async for frame in socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    self._take_ack(frame.json())
        finally:
            self._open.remove(socket)
            if socket in self._in_turn:
                self._in_turn.remove(socket)
        return socket

    def _take_ack(self, frame: Json) -> None:
        if (ack := self._awaited.get(frame.get("envelope_id", ""))) and not ack.done():
            ack.set_result(frame.get("payload") or {})

    async def refresh_sockets(self) -> None:
        leaving, self._in_turn = self._in_turn, deque()
        for socket in leaving:
            with contextlib.suppress(ConnectionError):
                await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})

    async def close_sockets(self) -> None:
        await asyncio.gather(*(socket.close() for socket in self._open))
