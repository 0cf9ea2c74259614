"""Many slow questions and a few changes at once, and what the workspace saw of them."""

import asyncio
import json
import re
import time
from collections import Counter

from agents.transcript import RESULTS_SHOWN
from bot.demo.workspace import Channel
from tests.scripted_model import calls
from tests.team import ADMIN, ON_CALL, OPERATOR, OTHER_VIEWER, VIEWER

PEOPLE = (VIEWER, OTHER_VIEWER, OPERATOR, ON_CALL, ADMIN)
TURNS, CHANGES = 30, 5


class Rush:
    """`route(n)` says which replica gets the nth request. Each turn's model takes `steps` pauses."""

    def __init__(self, slack, model, route, *, channels, steps, pause):
        self.slack, self._route, self._steps, self._pause = slack, route, steps, pause
        self.channels = [f"C0RUSH{number}" for number in range(channels)]
        slack.directory.channels |= {each: Channel(id=each, name=each.lower()) for each in self.channels}
        model.will(*[self._think] * TURNS * steps)
        self.seconds = {"answer": [], "card": [], "card closed": []}
        self._thought_at = {}

    @property
    def settings(self):
        return {"channels": {each: {"orchestrator": "sql"} for each in self.channels}}

    @staticmethod
    async def stock(cluster):
        for number in range(CHANGES):
            await cluster.deploy(f"app-{number}", "app:1", replicas=1)

    async def run(self, timeout):  # noqa: ASYNC109
        """Ends once every answer and card is there, and nothing says that it is still working."""
        self._timeout = timeout
        await asyncio.gather(*map(self._ask, range(TURNS)), *map(self._change, range(CHANGES)))
        await self.slack.wait_for(lambda: not (self.tables_missing() or self.spinning()), timeout)

    def replies(self):
        roots = [root for channel in self.channels for root in self.slack.messages(channel)]
        return [message for root in roots for message in self.slack.messages(root.channel, root)]

    def spinning(self):
        return [m for m in self.replies() if "Stop" in m.buttons or self.slack.status(m.thread_ts)]

    def tables_missing(self):
        """Each of an answer's tables takes a message."""
        shown = sum(block["type"] == "table" for message in self.replies() for block in message.blocks)
        return TURNS * min(self._steps - 1, RESULTS_SHOWN) - shown

    def arrivals(self):
        """How often each answer and each card was posted."""
        names = (re.search(r"Answer \d+\.|Restart deployment \S+", m.readable) for m in self.replies())
        return Counter(name[0] for name in names if name)

    async def _ask(self, number):
        """Half are commands, which cost one more post."""
        user, channel = self._from(number)
        if number % 4 < 2:
            await self.slack.command(user, channel, f"/sql ponder riddle {number}")
        else:
            await self.slack.say(user, channel, f"@handrail ponder riddle {number}")
        await self._shown(channel, f"Answer {number}.")
        self.seconds["answer"].append(time.monotonic() - self._thought_at[number])

    async def _change(self, number):
        """Asked for as the first answers come due."""
        await asyncio.sleep(self._steps * self._pause)
        (user, channel), began = self._from(number), time.monotonic()
        await self.slack.command(user, channel, f"/ops restart app-{number}")
        card = await self._shown(channel, f"/app-{number} on ")
        self.seconds["card"].append((shown := time.monotonic()) - began)
        await self.slack.click(OPERATOR, card, "Deny")
        await self.slack.wait_for(lambda: "Denied by" in card.versions[-1], self._timeout)
        self.seconds["card closed"].append(time.monotonic() - shown)

    def _from(self, number):
        self._route(number)
        return PEOPLE[number % len(PEOPLE)], self.channels[number % len(self.channels)]

    async def _shown(self, channel, text):
        arrived = asyncio.get_running_loop().create_future()

        def watch(change):
            message = change.message
            if message.channel == channel and not arrived.done() and text in message.readable:
                arrived.set_result(message)

        self.slack.history.watchers.append(watch)
        earlier = [message for message in self.replies() if text in message.versions[-1]]
        return earlier[0] if earlier else await asyncio.wait_for(arrived, self._timeout)

    async def _think(self, request):
        number = int(re.search(r"riddle (\d+)", json.dumps(request["messages"]))[1])
        done = sum(message["role"] == "tool" for message in request["messages"])
        await asyncio.sleep(self._pause)
        if done + 1 < self._steps:
            return calls("execute", sql=f"SELECT {done} AS step")
        self._thought_at[number] = time.monotonic()
        return f"Answer {number}."
