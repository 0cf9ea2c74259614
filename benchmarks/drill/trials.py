"""What the people do: ask for a change, then treat its card in one of several ways."""

import asyncio
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from benchmarks.drill.replicas import Pair
from bot.demo.workspace import Workspace
from bot.demo.workspace.history import Change
from bot.demo.workspace.message import Message
from tests.clusters import Driver
from tests.team import ON_CALL, OPERATOR, OPS, OTHER_VIEWER, VIEWER

EXPIRES_SECONDS = 25
PATIENCE_SECONDS = 90
TRIALS_PER_KILL = 15
SCENARIOS = {
    "approve": 6,
    "approve_and_deny_at_once": 4,
    "approve_twice_at_once": 4,
    "deny_then_approve": 1,
    "viewer_approves": 1,
    "never_click": 1,
    "approve_too_late": 1,
    "edit_then_approve": 1,
    "recreate_then_approve": 1,
}
_PREVIEW = re.compile(r"(replicas|revision) +\d+ → \d+")
_ENDINGS = {
    "Denied by": "denied",
    "Expired at": "expired",
    "Superseded by": "superseded",
    "Outcome unknown": "unknown",
    "Not applied": "not applied",
    "· applied": "applied",
}


@dataclass
class Trial:
    """One request, and what the drill itself did about it."""

    number: int
    scenario: str
    action: str
    replica: int
    cards: list[Message] = field(default_factory=list)
    digest: str | None = None
    approved: bool = False
    """An operator clicked Approve, and neither a Deny nor the expiry is known to have come first."""
    asked_at: float = 0
    clicked_in_time: bool = False
    """An operator's click was acknowledged before the card can have expired."""
    edited: bool = False
    marked: bool = False
    """The Deployment carried this plan's hash when the card closed."""

    @property
    def outcome(self) -> str:
        """As the card tells it."""
        if not self.cards:
            return "no card"
        return next(
            (state for words, state in _ENDINGS.items() if words in self.cards[0].versions[-1]), "open"
        )


def draw_trials(count: int, chance: random.Random) -> list[Trial]:
    deck = [scenario for scenario, share in SCENARIOS.items() for _ in range(share)]
    scenarios = [each for _ in range(0, count, len(deck)) for each in chance.sample(deck, len(deck))]
    return [
        Trial(number, scenario, chance.choice(["restart", "scale", "rollback"]), chance.randrange(2))
        for number, scenario in enumerate(scenarios[:count])
    ]


class People:
    def __init__(self, slack: Workspace, pair: Pair, cluster: Driver) -> None:
        self._slack, self._pair, self._cluster = slack, pair, cluster
        self._cards: defaultdict[str | None, list[Message]] = defaultdict(list)
        self._as_posted: dict[str, Message] = {}
        slack.history.watchers.append(self._notice_card)

    def _notice_card(self, change: Change) -> None:
        message = change.message
        if change.kind == "posted" and not message.only_for and _PREVIEW.search(message.readable):
            self._cards[message.thread_ts].append(message)
            self._as_posted[message.ts] = message.snapshot()

    async def create(self, name: str) -> None:
        """With two revisions, so that it can be rolled back."""
        for image in ("app:1", "app:2"):
            await self._cluster.deploy(name, image, replicas=1)

    async def work_through(self, name: str, trials: Iterator[Trial]) -> None:
        """One trial after another on one Deployment."""
        for trial in trials:
            if len(self._pair.kills) < trial.number // TRIALS_PER_KILL:
                await self._pair.both_up(after_kills=trial.number // TRIALS_PER_KILL)
            await self._ask(trial, name)
            if trial.cards:
                buttons = dict(self._as_posted[trial.cards[0].ts].actions())
                # A card that a kill held up until its expiry never has an Approve button.
                if "Approve" in buttons:
                    trial.digest = buttons["Approve"]["value"].partition(".")[2]
                    await getattr(self, trial.scenario)(trial, name)
                await self._closed(trial)
                annotations = (await self._cluster.get(name))["metadata"]["annotations"]
                trial.marked = bool(trial.digest) and annotations.get("handrail/plan") == trial.digest

    async def _ask(self, trial: Trial, name: str) -> None:
        await self._cluster.settled(name)
        size = f" {3 - await self._cluster.replicas(name)}" if trial.action == "scale" else ""
        self._pair.route(trial.replica)
        text = f"@{self._slack.directory.bot_name} {trial.action} {self._cluster.namespace}/{name}{size}"
        trial.asked_at = time.time()
        request = await self._slack.say(VIEWER, OPS, text)
        trial.cards = self._cards[request.ts]
        for _ in range(PATIENCE_SECONDS // 15):
            if await within(15, lambda: bool(trial.cards)):
                return
            await self._slack.redeliver(request)

    async def _closed(self, trial: Trial) -> None:
        await within(PATIENCE_SECONDS, lambda: trial.outcome != "open")

    async def _click(self, trial: Trial, user: str, label: str, replica: int = 0) -> None:
        """On the card as first posted, as a slow screen shows it, and again until a replica takes it."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                self._pair.route(trial.replica + replica)
                if (await self._slack.click(user, self._as_posted[trial.cards[0].ts], label)).ok:
                    in_time = time.time() < trial.asked_at + EXPIRES_SECONDS
                    trial.clicked_in_time |= in_time and user in (OPERATOR, ON_CALL)
                    return
                await asyncio.sleep(0.5)

    async def approve(self, trial: Trial, _: str) -> None:
        trial.approved = True
        await self._click(trial, OPERATOR, "Approve")

    async def approve_and_deny_at_once(self, trial: Trial, name: str) -> None:
        await self._pair.both_up()
        clicks = [self.approve(trial, name), self._click(trial, ON_CALL, "Deny", replica=1)]
        await asyncio.gather(*(clicks if trial.number % 2 else reversed(clicks)))

    async def approve_twice_at_once(self, trial: Trial, name: str) -> None:
        await self._pair.both_up()
        await asyncio.gather(self.approve(trial, name), self._click(trial, ON_CALL, "Approve", replica=1))

    async def deny_then_approve(self, trial: Trial, _: str) -> None:
        await self._click(trial, OPERATOR, "Deny")
        await self._click(trial, ON_CALL, "Approve", replica=1)

    async def viewer_approves(self, trial: Trial, _: str) -> None:
        await self._click(trial, VIEWER, "Approve")
        await self._click(trial, OTHER_VIEWER, "Approve", replica=1)
        await self._click(trial, OPERATOR, "Deny")

    async def never_click(self, trial: Trial, _: str) -> None:
        """The card has to close by itself."""

    async def approve_too_late(self, trial: Trial, _: str) -> None:
        await asyncio.sleep(float(trial.cards[0].ts) + EXPIRES_SECONDS - time.time())
        await self._click(trial, OPERATOR, "Approve")

    async def edit_then_approve(self, trial: Trial, name: str) -> None:
        image = {"/spec/template/spec/containers/0/image": f"edited:{trial.number}"}
        await self._cluster.patch("deployments", name, image)
        trial.edited = True
        await self.approve(trial, name)

    async def recreate_then_approve(self, trial: Trial, name: str) -> None:
        await self._cluster.delete(name)
        await self.create(name)
        trial.edited = True
        await self.approve(trial, name)


async def within(seconds: float, is_so: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + seconds
    while not is_so() and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    return is_so()
