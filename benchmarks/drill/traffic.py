"""The fault drill's requests, the balancer that carries them, and the model that answers them."""

import asyncio
import itertools
import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import aiohttp
from aiohttp import web

from benchmarks.drill.replicas import Replica
from bot.demo.workspace import Message, Workspace

KINDS = {"plain": 84, "card": 6, "model hangs": 3, "model garbage": 4, "silent system": 3}
GARBAGE = (b"<html>Bad gateway</html>", b'{"choices": [{"mess', b'{"choices": []}', b"\xff\xfe\x00", b"null")
IN_A_ROW = 2
ACK_SECONDS = 90


@dataclass(eq=False)
class Request:
    number: int
    thread: int
    kind: str
    model_seconds: float
    message: Message | None = None
    acked_at: float | None = None
    model_calls: list[float] = field(default_factory=list)

    @property
    def id(self) -> str:
        return f"{self.message.channel}-{self.message.ts}" if self.message else "unsent"

    @property
    def text(self) -> str:
        shortcuts = {"card": f"restart app-{self.number}-x", "silent system": "alerts"}
        return shortcuts.get(self.kind, f"Q{self.number}: what do you make of this?")


def draw_requests(count: int, threads: int, chance: random.Random) -> list[Request]:
    """A thread gets a few in a row, so that they queue. Only one of them asks the silent system."""
    kinds = [kind for kind, share in KINDS.items() for _ in range(-(-count * share // 100))][-count:]
    chance.shuffle(kinds)
    kinds[0] = "card"  # so that there is always a button to click
    requests, asked_silent = [], set()
    for number, kind in enumerate(kinds):
        thread = number // IN_A_ROW % threads
        is_repeat = kind == "silent system" and thread in asked_silent
        requests.append(Request(number, thread, "plain" if is_repeat else kind, chance.uniform(0.1, 2.5)))
        if kind == "silent system":
            asked_silent.add(thread)
    return requests


def channel_of(thread: int) -> str:
    return f"C{thread:05}"


def person_of(thread: int) -> str:
    return f"U{thread:05}"


class Traffic:
    """It stands where a load balancer would, so it knows what was acknowledged."""

    def __init__(self, slack: Workspace, http: aiohttp.ClientSession, replicas: Sequence[Replica]) -> None:
        self._replicas = replicas
        self.roots: dict[int, Message] = {}
        self._slack, self._http, self._turn = slack, http, itertools.count()
        self._acks: dict[str, float] = {}
        self._in_order: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def forward(self, request: web.Request) -> web.Response:
        body, ready = await request.read(), [each for each in self._replicas if each.ready]
        if not ready:
            return web.Response(status=503)
        url = f"{ready[next(self._turn) % len(ready)].url}/slack/events"
        try:
            async with self._http.post(url, data=body, headers=request.headers) as reply:
                answer = await reply.read()
        except (aiohttp.ClientError, TimeoutError):
            return web.Response(status=502)
        if reply.ok and request.content_type == "application/json":
            self._acks.setdefault(json.loads(body)["event"]["ts"], time.time())
        return web.Response(status=reply.status, body=answer, content_type=reply.content_type)

    async def send(self, request: Request) -> None:
        """A thread's next message waits for this one's acknowledgement, which gives them an order."""
        thread = request.thread
        async with self._in_order[thread]:
            root = self.roots.get(thread)
            text = request.text if root else f"@{self._slack.directory.bot_name} {request.text}"
            request.message = said = await self._slack.say(person_of(thread), channel_of(thread), text, root)
            self.roots.setdefault(thread, said)
            deadline = time.monotonic() + ACK_SECONDS
            while said.ts not in self._acks and time.monotonic() < deadline:
                await asyncio.sleep(1)
                await self._slack.redeliver(said)
            request.acked_at = self._acks.get(said.ts)


class Model:
    """Each replica calls it under a path of its own. A poisoned request has its caller killed."""

    def __init__(self, requests: Sequence[Request], replicas: Sequence[Replica]) -> None:
        self.in_hand: defaultdict[Replica, set[Request]] = defaultdict(set)
        self.spoiled: dict[int, list[int]] = {}
        """Threads whose history, as a prompt showed it, had a question twice or out of order."""
        self.saw_own_run: set[int] = set()
        """Requests that were cut off after writing their history. The second run replaces the first."""
        self._requests, self._replicas = requests, replicas

    async def answer(self, http: web.Request) -> web.Response:
        replica, messages = self._replicas[int(http.match_info["replica"])], (await http.json())["messages"]
        said = [json.dumps(each["content"]) for each in messages if each["role"] == "user"]
        asked = [int(found[1]) for text in said if (found := re.search(r"\bQ(\d+):", text))]
        request = self._requests[asked[-1]]
        request.model_calls.append(time.time())
        if asked[-2:] == [request.number] * 2:
            self.saw_own_run.add(asked.pop())
        if asked != sorted(set(asked)):
            self.spoiled[request.thread] = asked
        if request.kind == "poison":
            replica.kill()
        if request.kind == "model garbage":
            return web.Response(body=GARBAGE[request.number % len(GARBAGE)], content_type="application/json")
        if request.kind == "model hangs":
            await never(http)
        self.in_hand[replica].add(request)
        await asyncio.sleep(request.model_seconds)
        self.in_hand[replica].discard(request)
        message = {"role": "assistant", "content": f"ANSWER{request.number} is all."}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return web.json_response({"id": "c", "object": "chat.completion", "choices": [choice]})


async def never(_: web.Request) -> web.Response:
    await asyncio.Event().wait()
    raise AssertionError
