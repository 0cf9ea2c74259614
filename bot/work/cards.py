"""Keeps an approval's card, and its conversation, in step with the ledger."""

import contextlib
import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from agents.changes import OUTCOME, REPORT, ending_of
from agents.errors import HandrailError
from agents.ops.journal.entry import Entry
from agents.ports import Journal
from agents.requests import Ending
from bot.approval import Approval, Card
from bot.settings.schema import Settings
from bot.slack.blocks import Message
from bot.slack.calls import SlackDown, SlackRefused
from bot.slack.outbox import Outbox
from bot.slack.views.card import alarm, before_and_after, card, outcome, reminder
from bot.store.alerts import Episodes
from bot.store.items import Question, Submit
from bot.store.ledger import Conflict, Ledger
from bot.store.sessions import Sessions
from bot.work.alerts.silences import silence_notes
from bot.work.meter import Meter

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 5  # clicks wait meanwhile, and the approval comes due again anyway
# A turn posts its card after its answer. If the turn dies or hangs, the card goes up without it.
CARD_DUE_AFTER = timedelta(minutes=1)
_CALL_IN_FLIGHT = timedelta(seconds=15)


@dataclass(frozen=True, kw_only=True)
class Cards:
    settings: Settings
    ledger: Ledger
    episodes: Episodes
    sessions: Sessions
    journal: Journal
    meter: Meter
    outbox: Outbox
    submit: Submit

    async def post_for_turn(self, approval: Approval, steps: Sequence[str], now: datetime) -> None:
        """The turn stops trying before the approval's own lane starts, so the two never post at once."""
        seconds = (approval.created_at + CARD_DUE_AFTER - _CALL_IN_FLIGHT - now).total_seconds()
        if seconds > 0:
            with contextlib.suppress(SlackDown):
                await self.post(approval, steps, seconds)

    async def post(
        self, approval: Approval, steps: Sequence[str] = (), seconds: float = PATIENCE_SECONDS
    ) -> Approval:
        message = card(approval.but(card=Card(ts="", steps=tuple(steps))), self.settings)
        ts = await self.outbox.post(
            f"card:{approval.id}", approval.channel, approval.thread, message, seconds
        )
        # An earlier run may have posted it, showing only what a new approval shows.
        shown = _fingerprint(message) if approval.state == "pending" and not approval.votes else ""
        posted = Card(ts=ts, steps=tuple(steps), shown=shown)
        return await self.ledger.amend(approval, lambda a: None if a.card else a.but(card=posted))

    async def flash(self, approval: Approval) -> bool:
        """Show a state that will pass in a moment, with one try. True if the card may have changed."""
        message = card(approval, self.settings)
        if not approval.card or approval.card.shown == _fingerprint(message):
            return False
        with contextlib.suppress(HandrailError):
            await self.outbox.update(approval.channel, approval.card.ts, message, 0)
        return True

    async def doubt(self, approval: Approval) -> Approval:
        """After an edit that the ledger does not know of, and that may have covered a newer one."""
        return await self.ledger.amend(approval, lambda a: _showing(a, ""))

    async def refresh(self, approval: Approval) -> Approval:
        """Raises `Conflict` if the approval changed meanwhile, and so needs another."""
        shown = await self._pass_on(approval)
        message = card(approval, self.settings)
        if approval.card and approval.card.shown != _fingerprint(message):
            try:
                await self.outbox.update(approval.channel, approval.card.ts, message, PATIENCE_SECONDS)
            except SlackRefused as error:
                log.warning("The card of approval %s cannot be edited: %s", approval.id, error)
            shown = _showing(shown, _fingerprint(message))
        if shown.told != approval.told and _is_bad_news(approval):
            await self._say(approval, "alarm", alarm(approval))
        try:
            return approval if shown == approval else await self.ledger.save(shown)
        except Conflict:
            await self.doubt(approval)
            raise

    async def remind(self, approval: Approval) -> Approval:
        await self._say(approval, "reminder", reminder(approval, self.settings))
        return await self.ledger.save(approval.but(reminded=True))

    async def _pass_on(self, approval: Approval) -> Approval:
        """Each ending goes into the session, so that the model knows what became of its proposal."""
        if approval.state in ("pending", "approved", "applying"):
            return approval
        news = f"{approval.state}:{approval.progress == 'failing'}:{approval.settled_at is not None}"
        if news != approval.told:
            unrun = approval.state in ("denied", "expired", "superseded")
            result = f"{approval.state}, nothing was changed" if unrun else outcome(approval)
            text = f"{REPORT} {approval.plan.title}: {result}"
            plan, at = approval.plan, approval.since.timestamp()
            ending = ending_of(approval.id, plan.title, approval.state, at, plan.system)
            await self.sessions.note(approval.conversation, f"{OUTCOME}-{approval.id}", text, ending)
            # Its entry is dated when it was applied, and "failing" says more of that than what came later.
            is_written = approval.progress == "overtaken" and approval.told.startswith("applied:True")
            if approval.state in ("applied", "unknown") and not is_written:
                await self.journal.write(_change(approval))
        if approval.state == "applied" and not approval.told:
            for chore in await silence_notes(approval, self.episodes, self.settings):
                await self.submit(chore)
        if not approval.told:
            self.meter.count("approvals", approval.state)
        if approval.run and not approval.told:
            await self.submit(_resumption(approval))
        return approval.but(told=news)

    async def _say(self, approval: Approval, kind: str, message: Message) -> None:
        try:
            key = f"{kind}:{approval.id}"
            await self.outbox.post(key, approval.channel, approval.thread, message, PATIENCE_SECONDS)
        except SlackRefused as error:
            log.warning("The %s for approval %s cannot be posted: %s", kind, approval.id, error)


def _change(approval: Approval) -> Entry:
    plan = approval.plan
    # Not joined by commas: a value may hold its own, or be a sentence.
    differences = [f"{each.field} {before_and_after(plan, each)}" for each in plan.differences]
    result = "applied" if approval.progress == "overtaken" else outcome(approval)  # the rest came later
    return Entry(
        id=f"change-{approval.id}",
        kind="change",
        at=approval.since,
        systems=(plan.system,),
        channel=approval.channel,
        thread=approval.thread,
        user=approval.requester or "",
        title=f"{plan.title} on {plan.system}",
        text=" · ".join(filter(None, [result, *differences])),
        approvers=tuple(approval.approvers),
    )


def _resumption(approval: Approval) -> Question:
    denial = approval.state == "denied"
    approvers = () if approval.state == "expired" else approval.approvers
    ending = Ending(
        approval=approval.in_place_of or approval.id,
        plan=approval.plan if approval.in_place_of else None,
        state=approval.state,
        detail="" if approval.state == "superseded" else approval.detail,
        users=(approval.votes[-1].user,) if denial else tuple(approvers),
        at=approval.since,
    )
    return Question(
        id=f"resume-{approval.id}",
        user=approval.requester or "",
        channel=approval.channel,
        received_at=approval.since,
        thread=approval.thread,
        text="",
        orchestrator="triage",
        run=approval.run,
        ending=ending,
    )


def _is_bad_news(approval: Approval) -> bool:
    never_settled = approval.settled_at is not None and approval.progress == "underway"
    return approval.state in ("failed", "stale", "unknown") or approval.progress == "failing" or never_settled


def _showing(approval: Approval, fingerprint: str) -> Approval:
    return approval.but(card=approval.card and approval.card.model_copy(update={"shown": fingerprint}))


def _fingerprint(message: Message) -> str:
    return hashlib.sha256(repr(message).encode()).hexdigest()[:16]
