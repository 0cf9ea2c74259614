"""Socket Mode: the app's connections, each envelope sent over one of them, and the ways that they end."""

import asyncio
import contextlib
import secrets
import uuid
from collections import deque
from typing import Literal

from aiohttp import WSMsgType, web

from bot.demo.workspace.directory import APP
from bot.demo.workspace.wire import Json

Reason = Literal["warning", "refresh_requested", "link_disabled"]

_MOST_SOCKETS = 10


class Sockets:
    def __init__(self) -> None:
        self.in_turn: deque[web.WebSocketResponse] = deque()
        self._tickets: set[str] = set()
        self._open: dict[web.WebSocketResponse, asyncio.Transport] = {}
        self._silent: list[asyncio.Transport] = []
        self._connected = asyncio.Event()
        self._awaited: dict[str, asyncio.Future[Json]] = {}

    def ticket(self) -> str:
        self._tickets.add(ticket := secrets.token_urlsafe(18))
        return ticket

    async def push(self, envelope: Json) -> Json:
        """Waits for a socket, and then for the acknowledgement."""
        while not self.in_turn:
            self._connected.clear()
            await self._connected.wait()
        self.in_turn.rotate()
        envelope_id = str(uuid.uuid4())
        self._awaited[envelope_id] = asyncio.Future()
        try:
            await self.in_turn[0].send_json(envelope | {"envelope_id": envelope_id})
            return await self._awaited[envelope_id]
        finally:
            del self._awaited[envelope_id]

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        if (ticket := request.query.get("ticket", "")) not in self._tickets or not (
            wire := request.transport
        ):
            raise web.HTTPUnauthorized(text="Get a new URL from apps.connections.open.")
        self._tickets.remove(ticket)
        if len(self._open) >= _MOST_SOCKETS:
            raise web.HTTPTooManyRequests(text=f"An app can have {_MOST_SOCKETS} connections.")
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        self._open[socket] = wire
        try:
            hello = {"type": "hello", "num_connections": len(self._open), "connection_info": {"app_id": APP}}
            await socket.send_json(hello)
            self.in_turn.append(socket)
            self._connected.set()
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    self._take_ack(frame.json())
        finally:
            self._open.pop(socket, None)
            if socket in self.in_turn:
                self.in_turn.remove(socket)
        return socket

    def _take_ack(self, frame: Json) -> None:
        if (ack := self._awaited.get(frame.get("envelope_id", ""))) and not ack.done():
            ack.set_result(frame.get("payload") or {})

    async def disconnect(self, reason: Reason) -> None:
        leaving = list(self.in_turn)
        if reason != "warning":
            self.in_turn.clear()
        for socket in leaving:
            with contextlib.suppress(ConnectionError):
                await socket.send_json({"type": "disconnect", "reason": reason})

    def silence(self) -> None:
        for wire in self._open.values():
            wire.pause_reading()
            self._silent.append(wire)
        self._open.clear()
        self.in_turn.clear()

    def cut(self) -> None:
        self.silence()
        self._abort_silent()

    async def close(self) -> None:
        self._abort_silent()
        await asyncio.gather(*(socket.close() for socket in self._open))

    def _abort_silent(self) -> None:
        while self._silent:
            self._silent.pop().abort()
