"""Posts what a turn came to: its answer, any chart that needs an image, and its cards."""

import asyncio
import logging
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agents.charts import Chart
from agents.language import language_of
from agents.transcript import answer_parts
from agents.updates import HandedOver, Proposed, Routed, Table, Update
from bot.slack.outbox import Outbox, SlackRefused
from bot.slack.views.answer import answer
from bot.slack.views.chart_image import chart_png
from bot.slack.views.result import chart_for_image
from bot.store.items import Question
from bot.store.ledger import Ledger
from bot.store.results import Result, Results
from bot.work.cards import Cards
from bot.work.clock import now

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Delivery:
    results: Results
    ledger: Ledger
    cards: Cards
    outbox: Outbox

    async def post(
        self, question: Question, updates: Sequence[Update], steps: Sequence[str], *, follows_up: bool
    ) -> None:
        """`steps` go on top of the first message."""
        results = _results(question, updates, follows_up)
        for result in results.values():
            await self.results.keep(result)
        ids = {position: result.id for position, result in results.items()}
        for number, message in enumerate(answer(updates, steps, language_of(question.text), ids)):
            await self.outbox.post(
                f"answer:{question.id}:{number}", question.channel, question.thread, message
            )
            steps = []
        for approval_id in dict.fromkeys(u.approval for u in updates if isinstance(u, Proposed)):
            if approval := await self.ledger.get(approval_id):
                await self.cards.post_for_turn(approval, steps, now())
                steps = []
        for result in results.values():
            if chart := chart_for_image(result.table):
                await self._post_image(result, chart)

    async def _post_image(self, result: Result, chart: Chart) -> None:
        title = result.table.title
        with tempfile.TemporaryDirectory(prefix="handrail-") as folder:
            path = Path(folder, "chart.png")
            await asyncio.to_thread(lambda: path.write_bytes(chart_png(chart, title)))
            try:
                await self.outbox.upload(f"chart:{result.id}", result.channel, result.thread, path, title)
            except SlackRefused as error:
                log.warning("The table went without its chart: %s", error)


def _results(question: Question, updates: Sequence[Update], follows_up: bool) -> dict[int, Result]:
    """The queries' results, by their place in the answer."""
    agents = [update.agent for update in updates if isinstance(update, Routed | HandedOver)]
    return {
        position: Result(
            id=f"{question.id}-{position}",
            channel=question.channel,
            thread=question.thread,
            question=question.text,
            follows_up=follows_up,
            agent=agents[-1] if agents else None,
            table=part,
        )
        for position, part in enumerate(answer_parts(updates))
        if isinstance(part, Table) and part.sql
    }
