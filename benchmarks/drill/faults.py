"""What the fault drill does to three replicas, their Redis and their Slack."""

import asyncio
import contextlib
import random
import signal
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from redis.asyncio import Redis

from benchmarks.drill.replicas import Replica
from benchmarks.drill.traffic import Model, Request, channel_of, person_of
from benchmarks.drill.trials import within
from bot.demo.workspace import Message, Workspace
from bot.store import keys
from bot.work.jobs import LEASE, SHUTDOWN_SECONDS
from tests.programs import free_port
from tests.redis_server import redis_server

SLACK_FAULTS = ("ratelimited", "server_error", "dropped", "lost")
TAKEOVER_PATIENCE, POISON_PATIENCE = 40, 150


class Store:
    """A Redis that can be restarted on its append-only file."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._port, self._process = folder, free_port(), contextlib.ExitStack()
        self.kill = self._process.close

    def start(self) -> None:
        self.url = self._process.enter_context(redis_server(self._folder, self._port))

    async def shut_down(self) -> None:
        async with Redis.from_url(self.url, retry=None) as redis:
            await redis.shutdown()
        self.kill()

    async def posts_in_doubt(self) -> list[str]:
        async with Redis.from_url(self.url, decode_responses=True) as redis:
            names = await redis.keys(keys.posted("*"))
            return [name for name, ts in zip(names, await redis.mget(names), strict=True) if ts == ""]


class Faults:
    """Each strikes while a batch of requests is on its way, and returns when it is over."""

    def __init__(
        self, slack: Workspace, store: Store, model: Model, replicas: Sequence[Replica], chance: random.Random
    ) -> None:
        self.struck: Counter[str] = Counter()
        self.takeovers: list[float] = []
        self.frozen_turns = self.not_told = self.unclean_exits = 0
        self.mid_send: list[str] = []
        """The keys of the posts that had begun, and not ended, when a worker was frozen."""
        self.outages: list[tuple[float, float]] = []
        self._slack, self._store, self._model = slack, store, model
        self._replicas, self._chance = replicas, chance

    async def _busiest(self) -> Replica:
        in_hand = self._model.in_hand
        await within(10, lambda: any(in_hand.values()))
        await asyncio.sleep(self._chance.uniform(0.3, 1.5))
        await within(3, lambda: any(in_hand.values()))
        return max(self._replicas, key=lambda replica: len(in_hand[replica]))

    async def sigkill(self, _: Sequence[Request]) -> None:
        victim = await self._busiest()
        victim.kill()
        killed_at, cut_off = time.time(), list(self._model.in_hand[victim])

        def resumed(request: Request) -> float | None:
            return next((at - killed_at for at in request.model_calls if at > killed_at + 1), None)

        await asyncio.gather(victim.start(), within(TAKEOVER_PATIENCE, lambda: all(map(resumed, cut_off))))
        self.takeovers += [resumed(request) or float("inf") for request in cut_off]

    async def freeze(self, _: Sequence[Request]) -> None:
        victim = await self._busiest()
        victim.send_signal(signal.SIGSTOP)
        self.frozen_turns += len(self._model.in_hand[victim])
        self.mid_send += await self._store.posts_in_doubt()
        await asyncio.sleep(2)  # until the balancer's probe has failed
        victim.ready = False
        await asyncio.sleep(LEASE.total_seconds() + self._chance.uniform(2, 6))
        victim.send_signal(signal.SIGCONT)
        victim.ready = True
        await asyncio.sleep(2)

    async def rolling_sigterm(self, _: Sequence[Request]) -> None:
        await self._busiest()
        for replica in self._replicas:
            replica.ready = False
            replica.send_signal(signal.SIGTERM)
            await within(SHUTDOWN_SECONDS + 10, lambda me=replica: me.exit_status is not None)
            self.unclean_exits += replica.exit_status != 0
            replica.kill()
            await replica.start()

    async def redis_restart(self, _: Sequence[Request]) -> None:
        await within(10, self._card)
        await self._busiest()
        await self._store.shut_down()
        down_at = time.time()
        await self._expect_try_again()
        await asyncio.sleep(self._chance.uniform(2, 9))
        self.outages.append((down_at, time.time()))
        await asyncio.to_thread(self._store.start)

    def _card(self) -> Message | None:
        return next((each for each in self._slack.history.messages.values() if "Deny" in each.buttons), None)

    async def _expect_try_again(self) -> None:
        ack = await self._slack.command(person_of(0), channel_of(0), "/handrail help")
        self.not_told += "Try again" not in ack.text
        messages = self._slack.history.messages
        if card := self._card():
            before = len(messages)
            await self._slack.click(person_of(0), card, "Deny")
            self.struck["click with Redis down"] += 1

            def is_told() -> bool:
                return any(m.only_for and "Try again" in m.readable for m in [*messages.values()][before:])

            self.not_told += not await within(5, is_told)

    async def slack_errors(self, batch: Sequence[Request]) -> None:
        for method, count in (
            ("chat.postMessage", len(batch)),
            ("chat.update", 8),
            ("conversations.replies", 4),
        ):
            for how in self._chance.sample(SLACK_FAULTS * count, count):
                self._slack.fail(method, how)
        await asyncio.sleep(6)

    async def poison(self, batch: Sequence[Request]) -> None:
        """The model does the killing. This is the supervisor that starts the replicas again."""
        [poisoned] = [request for request in batch if request.kind == "poison"]
        is_over = False

        async def supervise(replica: Replica) -> None:
            while not (is_over and replica.ready):
                if not replica.ready:
                    await replica.start()
                await asyncio.sleep(0.2)

        def is_set_aside() -> bool:
            return any(poisoned.id in each.text for each in self._slack.history.messages.values())

        supervising = asyncio.gather(*map(supervise, self._replicas))
        await within(POISON_PATIENCE, is_set_aside)
        is_over = True
        await supervising
