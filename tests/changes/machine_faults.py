"""Stops a worker at one of its outside calls: for good, or while something else happens."""

import asyncio
import contextlib
import contextvars
from collections import Counter
from typing import NamedTuple

from redis.asyncio import Redis


class Killed(BaseException):
    """No handler in the product catches this, and every later call of the same worker raises it too."""


class Point(NamedTuple):
    """Before or after a worker's nth call of a kind: redis, slack, read, write, or any."""

    kind: str
    nth: int
    after: bool


class Life:
    """One run of a worker. It dies at `point`, or with `meanwhile` is frozen there until that has run."""

    def __init__(self, point=None, meanwhile=None):
        self.point, self.meanwhile = point, meanwhile
        self.reached = False
        self.done = Counter()
        self._one_at_a_time = asyncio.Lock()

    @property
    def dead(self):
        return self.reached and not self.meanwhile

    async def call(self, kind, send):
        async with self._one_at_a_time:
            if self.dead:
                raise Killed
            here = self.point and self.point.kind in (kind, "any")
            here = here and self.done[self.point.kind] == self.point.nth
            if here and not self.point.after:
                await self._stop()
            try:
                return await send()
            finally:
                self.done.update([kind, "any"])
                if here and self.point.after:
                    await self._stop()

    async def _stop(self):
        self.reached = True
        if self.dead:
            raise Killed
        await asyncio.create_task(self.meanwhile(), context=contextvars.Context())


class Gates:
    """Sends each outside call of the product through the life of the worker that makes it."""

    def __init__(self):
        self._life = contextvars.ContextVar("life")

    async def run(self, life, work):
        async def live():
            self._life.set(life)
            with contextlib.suppress(Killed):
                await work()

        await asyncio.create_task(live())

    def _gated(self, kind_of, send):
        async def call(*arguments, **options):
            life = self._life.get(None) or Life()
            return await life.call(kind_of(*arguments, **options), lambda: send(*arguments, **options))

        return call

    def slack(self, client):
        client.api_call = self._gated(lambda *_, **__: "slack", client.api_call)
        return client

    def cluster(self, connection):
        def kind_of(method, _path, *, params, **_):
            return "write" if method == "PATCH" and "dryRun" not in params else "read"

        connection.api.http.request = self._gated(kind_of, connection.api.http.request)

    def redis(self, plain, after_script):
        """A client on the same server. No other script runs between one and its `after_script`."""
        client, in_turn = Redis(connection_pool=plain.connection_pool), asyncio.Lock()

        async def command(*words, **options):
            if words[0] != "EVALSHA":
                return await plain.execute_command(*words, **options)
            async with in_turn:
                reply = await plain.execute_command(*words, **options)
                await after_script(words[3 : 3 + words[2]])
                return reply

        def pipeline(*arguments, **options):
            batch = plain.pipeline(*arguments, **options)
            batch.execute = self._gated(lambda *_, **__: "redis", batch.execute)
            return batch

        client.execute_command, client.pipeline = self._gated(lambda *_, **__: "redis", command), pipeline
        return client
