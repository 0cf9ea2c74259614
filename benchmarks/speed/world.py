"""What a bot talks to while it is measured: a Slack with no limits, a scripted model, and real Redis."""

import asyncio
import contextlib
import itertools
import json
import os
import re
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp
from aiohttp import web
from redis.asyncio import Redis
from slack_sdk.signature import SignatureVerifier

from tests.loopback import served
from tests.programs import free_port, running
from tests.redis_server import redis_server
from tests.team import HANDRAIL

SECRET, TEAM, BOT = "benchmark", "T0SPEED", "U0BOT"
COMMANDS = {"stock": [sys.executable, "-m", "benchmarks.speed.stock"], "handrail": [*HANDRAIL, "serve"]}
RESENT_AFTER = (0, 0, 60)  # as Slack sends an event that gets an error, but for its last try
_PADDING = "and how does that compare with the weeks before it, for each of the regions that we serve?"
_PROSE = "It held steady over the period, with a small rise toward the end of each week. " * 6


@dataclass
class Turn:
    number: int
    sent: float
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    acked_in: float | None = None
    took: float | None = None
    prompt_bytes: int = 0
    remembered: frozenset[int] = frozenset()
    """The turns whose answers the prompt held."""


@dataclass
class Thread:
    channel: str
    user: str
    ts: str
    asked: list[int] = field(default_factory=list)
    """The numbers of its turns."""


@dataclass
class Bot:
    url: str
    pid: int
    ready_in: float

    def cpu_seconds(self):
        """By Linux's CPU clock for the process, since /proc counts in steps of 10 ms."""
        return time.clock_gettime(~self.pid << 3 | 2)

    def memory(self, which="VmRSS"):
        """In MiB. `VmHWM` is the peak."""
        return int(re.search(rf"{which}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[1]) / 1024


class World:
    def __init__(self, folder):
        self.folder, self.model_seconds = folder, 0.0
        self.slack_calls, self.model_calls, self.refused = Counter(), 0, 0
        self.script = None
        """From a request's body to a message of the model's, or None for the usual answer."""
        self._turns, self._numbers, self._epoch = {}, itertools.count(1), int(time.time())

    @contextlib.asynccontextmanager
    async def bot(self, kind, *arguments, settings=None):
        """`arguments` follow the command, and `settings` is its handrail.yml."""
        port, log = free_port(), self.folder / f"{kind}.log"
        (config := self.folder / f"{port}.yml").write_text(json.dumps(settings or {}))
        environment = {
            "PATH": os.environ["PATH"],
            "PORT": str(port),
            "REDIS_URL": self.redis_url,
            "SLACK_BOT_TOKEN": "xoxb-benchmark",
            "SLACK_SIGNING_SECRET": SECRET,
            "SLACK_API_URL": f"{self.url}/api/",
            "HANDRAIL_CONFIG": str(config),
            "HANDRAIL_MODEL": "openai/scripted",
            "OPENAI_BASE_URL": f"{self.url}/v1",
        }
        began = time.perf_counter()
        with running([*COMMANDS[kind], *arguments], log, env=environment) as process:
            while not await _listens(port):
                assert process.poll() is None, log.read_text()[-2000:]
                await asyncio.sleep(0.02)
            yield Bot(f"http://127.0.0.1:{port}", process.pid, time.perf_counter() - began)

    def new_thread(self):
        """Each has a channel and a person of its own."""
        number = next(self._numbers)
        return Thread(f"C{number:07}", f"U{number:07}", self._ts(number))

    async def ask(self, bot, thread, text=None, patience=60):
        """A mention in a thread. Only the scripted answer to this very question ends it."""
        number = next(self._numbers)
        event = {"type": "app_mention", "channel": thread.channel, "user": thread.user}
        event |= {"ts": self._ts(number), "thread_ts": thread.ts} if thread.asked else {"ts": thread.ts}
        thread.asked.append(number)
        event["text"] = f"<@{BOT}> {(text or 'Q{}: ' + _PADDING).format(number)}"
        envelope = {"type": "event_callback", "team_id": TEAM, "event_id": f"Ev{number}"}
        body, now = (
            json.dumps(envelope | {"is_ext_shared_channel": False, "event": event}),
            str(int(time.time())),
        )
        signature = SignatureVerifier(SECRET).generate_signature(timestamp=now, body=body)
        headers = {
            "X-Slack-Request-Timestamp": now,
            "X-Slack-Signature": signature,
            "Content-Type": "application/json",
        }
        turn = self._turns[number] = Turn(number, time.perf_counter())
        with contextlib.suppress(aiohttp.ClientError, TimeoutError):
            async with asyncio.timeout(patience):
                for pause in RESENT_AFTER:
                    await asyncio.sleep(pause)
                    async with self.http.post(f"{bot.url}/slack/events", data=body, headers=headers) as reply:
                        if reply.ok:
                            turn.acked_in = time.perf_counter() - turn.sent
                            break
                    self.refused += 1
                await turn.answered.wait()
        return self._turns.pop(number)

    async def redis_bytes(self):
        figures = await self.redis.info("stats")
        return figures["total_net_input_bytes"] + figures["total_net_output_bytes"]

    def _ts(self, number):
        return f"{self._epoch + number // 1_000_000}.{number % 1_000_000:06}"

    async def _slack(self, request):
        method, raw = request.match_info["method"], await request.text()
        self.slack_calls[method] += 1
        for number in re.findall(r"ANSWER(\d+)", raw):
            if (turn := self._turns.get(int(number))) and not turn.answered.is_set():
                turn.took = time.perf_counter() - turn.sent
                turn.answered.set()
        about = {
            "auth.test": {
                "team_id": TEAM,
                "user_id": BOT,
                "bot_id": "B0BOT",
                "url": "https://speed.invalid/",
            },
            "users.info": {"user": {"team_id": TEAM}},
            "conversations.info": {"channel": {}},
            "conversations.replies": {"messages": []},
        }
        return web.json_response({"ok": True, "ts": self._ts(next(self._numbers))} | about.get(method, {}))

    async def _model(self, request):
        raw = await request.text()
        self.model_calls += 1
        number = int(re.findall(r"\bQ(\d+):", raw)[-1])
        if turn := self._turns.get(number):
            turn.prompt_bytes, turn.remembered = (
                len(raw),
                frozenset(map(int, re.findall(r"ANSWER(\d+)", raw))),
            )
        await asyncio.sleep(self.model_seconds)
        message = (self.script and self.script(json.loads(raw))) or {"content": f"ANSWER{number} {_PROSE}"}
        choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}
        usage = {
            "prompt_tokens": len(raw) // 4,
            "completion_tokens": 120,
            "total_tokens": len(raw) // 4 + 120,
        }
        return web.json_response(
            {"id": "c", "object": "chat.completion", "choices": [choice], "usage": usage}
        )


async def _listens(port):
    try:
        _, writer = await asyncio.open_connection("127.0.0.1", port)
    except OSError:
        return False
    writer.close()
    return True


@contextlib.asynccontextmanager
async def open_world():
    with tempfile.TemporaryDirectory() as scratch, redis_server(Path(scratch)) as url:
        world, app = World(Path(scratch)), web.Application(client_max_size=2**26)
        app.router.add_route("*", "/api/{method}", world._slack)
        app.router.add_post("/v1/chat/completions", world._model)
        http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0, force_close=True))
        async with served(app) as world.url, http as world.http, Redis.from_url(url) as world.redis:
            world.redis_url = url
            yield world
