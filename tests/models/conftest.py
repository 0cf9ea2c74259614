import contextlib
import itertools
from unittest import mock

import pytest
import yaml

from agents.updates import Failed, Proposed, Text
from bot.app import open_assistant, open_fleet
from bot.cli.offline import terminal_request
from bot.demo.shop.docker import SimulatedDocker
from bot.settings.file import load_settings
from bot.store.connection import open_redis
from bot.store.embedded import embedded_url
from bot.store.whole import Store
from tests.sample import shared_sample


class Updates(list):
    def of(self, kind):
        return [update for update in self if isinstance(update, kind)]

    @property
    def said(self):
        return [u.message if isinstance(u, Failed) else u.text for u in self.of(Text | Failed)]


class Bench:
    """An assistant without Slack, which starts in a fraction of the time. Its threads outlive a restart."""

    def __init__(self, stack, redis, folder):
        self._stack, self._redis, self._folder = stack, redis, folder
        self._ids = itertools.count()

    async def start(self, environment, **settings):
        (path := self._folder / "handrail.yml").write_text(yaml.safe_dump(settings))
        self.settings = load_settings({"HANDRAIL_CONFIG": str(path)})
        store, enter = (
            Store(self._redis, self.settings.sessions.expires_after),
            self._stack.enter_async_context,
        )
        self.sessions, fleet = store.sessions, await enter(open_fleet(self.settings))
        with mock.patch("agents.analytics.sample.open_sample", shared_sample):
            self.assistant = await enter(
                open_assistant(self.settings, environment, fleet, store, self.sessions, self)
            )

    async def propose(self, request, plan, reason):
        return Proposed(approval=f"a{next(self._ids)}", plan=plan)

    async def ask(self, line, thread=None, streams=False):
        request = terminal_request(line, self.settings)
        request = request.model_copy(update={"conversation": thread or request.id, "streams": streams})
        return Updates([update async for update in self.assistant.ask(request)])


@pytest.fixture
async def bench(tmp_path, model):
    async with contextlib.AsyncExitStack() as stack:
        yield Bench(stack, await stack.enter_async_context(open_redis(embedded_url())), tmp_path)
    assert model.refused == []


@pytest.fixture
async def systems():
    async with SimulatedDocker().serving() as engine:
        engine.run("web")
        engine.run("worker")
        yield {"docker": engine.settings}
