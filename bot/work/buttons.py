"""The buttons under an answer or in a list. Each gets a reply that only the person who clicked sees."""

from dataclasses import dataclass

from agents.errors import HandrailError, Refused
from bot.slack.blocks import Message, notice
from bot.slack.outbox import Outbox, SlackDown
from bot.slack.views.result import sql_messages
from bot.store.audit import AuditLog
from bot.store.items import Press, Submit, Visit
from bot.store.results import Result, Results
from bot.work.export import Exporter
from bot.work.saving import Saving
from bot.work.schedules import Scheduler
from bot.work.steering import Steering


@dataclass(frozen=True, kw_only=True)
class Buttons:
    results: Results
    audit: AuditLog
    exporter: Exporter
    saving: Saving
    scheduler: Scheduler
    steering: Steering
    outbox: Outbox
    submit: Submit

    async def press(self, press: Press) -> None:
        try:
            replies = await self._replies(press)
        except SlackDown:
            raise
        except HandrailError as error:
            if isinstance(error, Refused):
                await self.audit.record_act(press, "refused", f"{press.action}: {error}")
            replies = [notice(str(error))]
        for reply in replies:
            await self.outbox.whisper(press, reply)
        if not press.response_url:  # it was in App Home, which now shows something that is gone
            who = press.model_dump(include={"user", "channel", "received_at", "team"})
            await self.submit(Visit(id=f"visit-{press.id}", **who))

    async def _replies(self, press: Press) -> list[Message]:
        if press.action == "stop":
            return [await self.steering.stop(press)]
        if press.action == "retry":
            return await self.steering.retry(press)
        if press.action == "unschedule":
            return [await self.scheduler.stop(press, press.value)]
        if press.action == "unsave":
            return [await self.saving.delete(press, press.value)]
        result_id, _, rest = press.value.partition(" ")
        result = await self.results.get(result_id)
        if result is None or result.channel != press.channel:
            raise Refused("That answer is no longer kept. Ask the question again.")
        return await self._about(result, press, rest)

    async def _about(self, result: Result, press: Press, rest: str) -> list[Message]:
        match press.action:
            case "show_sql":
                return sql_messages(result.table)
            case "csv":
                if len(result.table.rows) < result.table.total_rows:
                    await self.outbox.whisper(
                        press, notice(f"Fetching {result.table.total_rows:,} rows for the CSV.")
                    )
                await self.exporter.send_csv(press, result)
                return []
            case "save":
                return [await self.saving.save(press, result)]
            case "schedule":
                return [await self.scheduler.offer(press, result)]
            case "schedule_at":
                return [await self.scheduler.from_preset(press, result, rest)]
        good = press.action == "good"
        await self.results.rate(result, press.user, good=good, at=press.received_at)
        return [
            notice("Thanks, noted." if good else "Thanks, noted. Reply with what was wrong to try again.")
        ]
