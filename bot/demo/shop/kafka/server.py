"""The simulated cluster's sockets: one loopback port for each broker."""

import asyncio
import contextlib
import ssl
from collections.abc import AsyncIterator
from functools import partial
from typing import Self

from bot.demo.shop.kafka.broker import HANDSHAKES, HOST, Broker
from bot.demo.shop.kafka.state import State
from bot.demo.shop.kafka.wire import Reader, int32, sized

_LARGEST_REQUEST = 2**24
_Replies = asyncio.Queue[tuple[float, bytes]]


class SimulatedKafka(State):
    def __init__(self, brokers: int = 3, *, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(brokers)
        self.delay = 0.0
        """Seconds before each answer, once a connection is set up."""
        self.hung: set[int] = set()
        """Brokers that answer nothing, though the cluster still counts on them."""
        self.users: dict[str, str] = {}
        """Passwords by name. With any, SASL PLAIN is required."""
        self.connections: set[asyncio.StreamWriter] = set()
        self.apis_called: set[int] = set()
        self._tls = tls

    @property
    def settings(self) -> dict[str, object]:
        return {"brokers": [f"{HOST}:{port}" for port in self.ports.values()]}

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator[Self]:
        async with contextlib.AsyncExitStack() as stack:
            for node in self.ports:
                server = await asyncio.start_server(partial(self._serve, node), HOST, 0, ssl=self._tls)
                stack.callback(server.close)
                self.ports[node] = server.sockets[0].getsockname()[1]
            stack.push_async_callback(self._hang_up)
            yield self

    async def _hang_up(self) -> None:
        while self.connections:
            for writer in self.connections:
                writer.transport.abort()
            await asyncio.sleep(0)

    async def _serve(self, node: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections.add(writer)
        replies = _Replies()
        sending = asyncio.create_task(_send(replies, writer))
        try:
            with contextlib.suppress(OSError, EOFError, ValueError):
                await self._answer(node, reader, replies)
        finally:
            sending.cancel()
            writer.close()
            self.connections.discard(writer)

    async def _answer(self, node: int, reader: asyncio.StreamReader, replies: _Replies) -> None:
        broker = Broker(node, self, self.users)
        while (size := int.from_bytes(await reader.readexactly(4))) <= _LARGEST_REQUEST:
            request = Reader(await reader.readexactly(size))
            api, version, correlation = request.number(2), request.number(2), request.number(4)
            request.string()  # the client's id
            self.apis_called.add(api)
            if node in self.down or (answer := broker.answer(api, version, request)) is None:
                return
            if node not in self.hung:
                due = asyncio.get_running_loop().time() + (0 if api in HANDSHAKES else self.delay)
                replies.put_nowait((due, sized(int32(correlation) + answer)))


async def _send(replies: _Replies, writer: asyncio.StreamWriter) -> None:
    """In order. The delays of requests that came together run together, as a network's do."""
    while True:
        due, reply = await replies.get()
        if (wait := due - asyncio.get_running_loop().time()) > 0:
            await asyncio.sleep(wait)
        if not writer.is_closing():
            writer.write(reply)
