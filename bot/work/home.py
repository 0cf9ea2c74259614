"""App Home. It reaches what a DM does."""

import asyncio
import time
from dataclasses import dataclass, field

from agents.assistant import Assistant
from agents.errors import Unavailable
from agents.ops.findings import Finding
from agents.ops.fleet import Fleet
from bot.approval import Approval
from bot.settings.schema import Settings
from bot.slack.blocks import Json
from bot.slack.outbox import Outbox
from bot.slack.roles import RoleCheck
from bot.slack.views.home import home_view, refusal_view
from bot.store.items import Visit, is_dm
from bot.store.ledger import Ledger
from bot.work.schedules import Scheduler
from bot.work.status import check_systems

HEALTH_SECONDS = 10  # everyone opens the tab at once in an incident, and one check serves them all
QUICK_SECONDS = 1


@dataclass(kw_only=True)
class Home:
    settings: Settings
    assistant: Assistant
    fleet: Fleet
    ledger: Ledger
    scheduler: Scheduler
    roles: RoleCheck
    outbox: Outbox
    workspace_url: str
    _check: tuple[float, asyncio.Task[dict[str, list[Finding]]]] | None = field(default=None, init=False)

    async def show(self, visit: Visit) -> None:
        check = self._health()
        if not (await asyncio.wait([check], timeout=QUICK_SECONDS))[0]:
            await self._publish(visit, await self._view(visit, None))
        await self._publish(visit, await self._view(visit, await asyncio.shield(check)))

    async def refuse(self, visit: Visit, why: str) -> None:
        await self._publish(visit, refusal_view(why))

    def _health(self) -> asyncio.Task[dict[str, list[Finding]]]:
        if not self._check or (self._check[1].done() and time.monotonic() - self._check[0] > HEALTH_SECONDS):
            checking = asyncio.create_task(check_systems(self.fleet, self.settings.default_access))
            self._check = time.monotonic(), checking
        return self._check[1]

    async def _view(self, visit: Visit, health: dict[str, list[Finding]] | None) -> Json:
        library = (await self.assistant.shelf.refresh()).within(self.settings.default_access.datasets)
        return home_view(
            dm=visit.channel,
            approvals=[each for each in await self.ledger.waiting() if await self._awaits(visit, each)],
            health=health,
            has_model=self.assistant.has_model,
            questions=library.questions,
            schedules=await self.scheduler.of(visit),
            workspace_url=self.workspace_url,
        )

    async def _awaits(self, visit: Visit, approval: Approval) -> bool:
        """Whether this person's click would count."""
        rule = self.settings.approvals.rule(approval.plan.risk)
        is_hidden = is_dm(approval.channel) and approval.channel != visit.channel
        is_own = rule.second_person and approval.requester == visit.user
        if is_hidden or is_own or visit.user in approval.approvers:
            return False
        try:
            return await self.roles.has(visit.user, rule.role)
        except Unavailable:
            return False

    async def _publish(self, visit: Visit, view: Json) -> None:
        await self.outbox.call("views.publish", user_id=visit.user, view=view)
