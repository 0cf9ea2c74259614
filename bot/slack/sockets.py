"""Socket Mode: keeps one socket open to Slack, and hands its envelopes to Bolt.

The SDK's client is not used. After one failed handshake it retries the spent address for ever, it takes
up to ten seconds to replace a socket that was cut, and on a refresh it closes before it opens.
"""

import asyncio
import contextlib
import json
import logging
import time
from collections.abc import Coroutine

import aiohttp
from slack_bolt.async_app import AsyncApp
from slack_bolt.request.async_request import AsyncBoltRequest

from bot.slack.blocks import Json
from bot.slack.calls import SlackDown, SlackRefused, call_slack

log = logging.getLogger(__name__)

PING_SECONDS = 10.0  # a socket is given up when a ping has had no answer for half as long
LINGER_SECONDS = 15  # Slack warns about ten seconds before it stops using a socket
SHORTEST_PAUSE, LONGEST_PAUSE = 1.0, 10.0

Socket = aiohttp.ClientWebSocketResponse
Tasks = set[asyncio.Task[None]]


class Sockets:
    def __init__(self, app: AsyncApp, app_token: str, http: aiohttp.ClientSession) -> None:
        self._app, self._app_token, self._http = app, app_token, http
        self._live: set[Socket] = set()
        self._tasks: Tasks = set()

    async def is_live(self) -> bool:
        return any(not socket.closed for socket in self._live)

    async def connect(self) -> Socket:
        """An address works once, so each try fetches its own."""
        client = self._app.client
        opened = await call_slack(client, "apps.connections.open", app_token=self._app_token)
        try:
            socket = await self._http.ws_connect(
                opened["url"],
                heartbeat=PING_SECONDS,
                proxy=client.proxy,
                timeout=aiohttp.ClientWSTimeout(ws_close=1),
            )
        except (aiohttp.ClientError, TimeoutError):
            raise SlackDown("the socket's handshake") from None  # the cause would quote the address's ticket
        self._live.add(socket)
        return socket

    def keep(self, first: Socket) -> None:
        _start(self._keep(first), self._tasks)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _keep(self, socket: Socket) -> None:
        while True:
            ending, not_before = asyncio.Event(), time.monotonic() + SHORTEST_PAUSE
            _start(self._listen(socket, ending), self._tasks)
            await ending.wait()
            await asyncio.sleep(not_before - time.monotonic())
            socket = await self._reconnect()

    async def _reconnect(self) -> Socket:
        pause = SHORTEST_PAUSE
        while True:
            try:
                return await self.connect()
            except Exception as error:  # whatever it is, giving up would leave the process deaf
                wait = (error.retry_after if isinstance(error, SlackDown) else None) or pause
                expected = isinstance(error, SlackDown | SlackRefused)
                log.warning("No new socket; next try in %g s. %s", wait, error, exc_info=not expected)
            await asyncio.sleep(wait)
            pause = min(2 * pause, LONGEST_PAUSE)

    async def _listen(self, socket: Socket, ending: asyncio.Event) -> None:
        """A socket that is on its way out is still read, as a command or a click is never sent again."""
        in_hand: Tasks = set()
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(None) as limit:
                    async for frame in socket:
                        envelope = _parsed(frame)
                        if "envelope_id" in envelope:
                            _start(self._take(socket, envelope), in_hand)
                        elif envelope.get("type") == "disconnect":
                            self._note_leaving(socket, envelope.get("reason"))
                            limit.reschedule(asyncio.get_running_loop().time() + LINGER_SECONDS)
                            ending.set()
        finally:
            self._live.discard(socket)
            ending.set()
            await asyncio.gather(*in_hand, return_exceptions=True)
            await socket.close()

    def _note_leaving(self, socket: Socket, reason: str | None) -> None:
        if reason != "warning":
            self._live.discard(socket)
        if reason not in ("warning", "refresh_requested"):
            log.warning("Slack ended the socket: %s. Check that the app has Socket Mode on.", reason)

    async def _take(self, socket: Socket, envelope: Json) -> None:
        """Only what has been stored is acknowledged."""
        request = AsyncBoltRequest(mode="socket_mode", body=envelope.get("payload") or {})
        response = await self._app.async_dispatch(request)
        if response.status != 200:
            return
        ack = {"envelope_id": envelope["envelope_id"]}
        if response.body:
            is_json = response.first_headers().get("content-type", "").startswith("application/json")
            ack["payload"] = json.loads(response.body) if is_json else {"text": response.body}
        # Slack then sends an event again, and the queue knows it.
        with contextlib.suppress(aiohttp.ClientError, ConnectionError):
            await socket.send_json(ack)


def _parsed(frame: aiohttp.WSMessage) -> Json:
    with contextlib.suppress(ValueError):
        if frame.type is aiohttp.WSMsgType.TEXT and isinstance(envelope := frame.json(), dict):
            return envelope
    return {}


def _start(work: Coroutine[None, None, None], among: Tasks) -> None:
    among.add(task := asyncio.create_task(work))
    task.add_done_callback(among.discard)
