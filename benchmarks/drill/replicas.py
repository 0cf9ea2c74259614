"""`handrail serve` as a process, and a pair of them under fire."""

import asyncio
import contextlib
import multiprocessing
import os
import random
import signal
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path

import aiohttp
from aiohttp import web
from aiohttp.typedefs import Handler

from benchmarks.drill import weakened
from bot.demo.workspace import Workspace
from tests.forked import PRELOADED
from tests.programs import free_port

START_SECONDS = 120
ALSO_PRELOADED = ["tests.clusters", "tests.team", "openai.resources", "google.adk.integrations.openai"]
AIMED_SHARE = 0.7
AIM_SECONDS = 5


class Replica:
    """Forked from a process that has paid for the imports, so that a drill is not spent on starting."""

    def __init__(self, without: Sequence[str], environment: Mapping[str, str], log: Path) -> None:
        port = free_port()
        self.url, self.ready = f"http://127.0.0.1:{port}", False
        self._without, self._log = without, log
        self._environment = {**environment, "PORT": str(port)}
        self._process: multiprocessing.Process | None = None

    @property
    def exit_status(self) -> int | None:
        return self._process.exitcode

    async def start(self) -> None:
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([*PRELOADED, *ALSO_PRELOADED])
        self._process = context.Process(target=_serve, args=(self._without, self._environment, self._log))
        self._process.start()
        async with asyncio.timeout(START_SECONDS):
            while not await self._answers():
                if self.exit_status == -signal.SIGKILL:  # by the drill, as it took up work
                    return
                if self.exit_status is not None:
                    raise RuntimeError(f"A replica did not start:\n{self._log.read_text()[-2000:]}")
                await asyncio.sleep(0.2)
        self.ready = self.exit_status is None

    def send_signal(self, number: int) -> None:
        os.kill(self._process.pid, number)

    def kill(self) -> None:
        """SIGKILL, to this one process."""
        self.ready = False
        if self._process and self.exit_status is None:
            self._process.kill()
            self._process.join()

    async def _answers(self) -> bool:
        with contextlib.suppress(aiohttp.ClientError):
            async with aiohttp.request("GET", f"{self.url}/readyz") as reply:
                return reply.ok
        return False


def _serve(without: Sequence[str], environment: Mapping[str, str], log: Path) -> None:
    os.environ.clear()
    os.environ.update(environment)
    for descriptor in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    weakened.serve(without)


class Pair:
    def __init__(self, slack: Workspace) -> None:
        self.kills: list[float] = []
        self._slack = slack
        self._whole = asyncio.Condition()
        self._by_slack_host: dict[str, Replica] = {}
        self._claims: asyncio.Queue[Replica] = asyncio.Queue()

    @contextlib.asynccontextmanager
    async def running(
        self, environment: Mapping[str, str], folder: Path, without: Sequence[str]
    ) -> AsyncIterator[None]:
        """Serves the workspace on a port for each replica, which tells their calls apart."""
        self._slack.app.middlewares.append(self._notice_claims)
        async with contextlib.AsyncExitStack() as stack:
            for number in range(2):
                await stack.enter_async_context(self._slack.serving())
                replica = Replica(
                    without,
                    {**environment, "SLACK_API_URL": self._slack.api_url},
                    folder / f"replica-{number}.log",
                )
                self._by_slack_host[self._slack.url.removeprefix("http://")] = replica
                stack.callback(replica.kill)
            await asyncio.gather(*(replica.start() for replica in self._by_slack_host.values()))
            self.route(0)
            yield

    def route(self, number: int) -> None:
        """Slack's next request goes to this replica, or to the other while this one is down."""
        ready = [replica for replica in self._by_slack_host.values() if replica.ready]
        self._slack.request_url = f"{ready[number % len(ready)].url}/slack/events"

    async def both_up(self, after_kills: int = 0) -> None:
        replicas = self._by_slack_host.values()
        async with self._whole:
            await self._whole.wait_for(
                lambda: len(self.kills) >= after_kills and all(r.ready for r in replicas)
            )

    async def keep_killing(self, chance: random.Random) -> None:
        """One replica at a time, at a random moment or just as it applies a change."""
        while True:
            await asyncio.sleep(chance.uniform(0.2, 2))
            victim = chance.choice(list(self._by_slack_host.values()))
            aimed, delay = chance.random() < AIMED_SHARE, chance.uniform(0, 0.15)
            if aimed:
                self._claims = asyncio.Queue()
                with contextlib.suppress(TimeoutError):
                    victim = await asyncio.wait_for(self._claims.get(), AIM_SECONDS)
                await asyncio.sleep(delay)
            victim.kill()
            self.kills.append(time.time())
            self.route(0)
            await victim.start()
            async with self._whole:
                self._whole.notify_all()

    @web.middleware
    async def _notice_claims(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        # A replica puts "applying" on the card at the moment that it claims the approval.
        if request.path.endswith("chat.update") and b"applying" in await request.read():
            self._claims.put_nowait(self._by_slack_host[request.host])
        return await handler(request)
