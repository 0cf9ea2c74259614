"""An admin makes a good answer into a saved question, and renames or deletes one."""

import asyncio
import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from agents.analytics.browsing import browsing_call, require_a_dataset
from agents.analytics.library import Library
from agents.analytics.phrases import canonical
from agents.analytics.questions import Clash, SavedQuestion, parse_question, question_text
from agents.analytics.shelf import Shelf
from agents.analytics.sql.guard import Query, check
from agents.errors import Mistake, Refused
from agents.listing import first_few
from agents.routing import named_expert
from agents.transcript import RESULTS_SHOWN
from agents.updates import Table
from bot.settings.schema import Settings
from bot.slack.blocks import Message, context, notice
from bot.slack.text import one_line
from bot.slack.views.chart import heading
from bot.slack.views.handrail import deleted_question, saved_questions
from bot.slack.views.result import chart_for, column_words
from bot.store.audit import AuditLog
from bot.store.items import Sent
from bot.store.questions import SavedQuestions
from bot.store.results import Result, Results
from bot.work.asides import is_aside
from bot.work.people import Admins
from bot.work.switch import switch_in

MOST_SAVED = 200
COLUMNS_IN_A_TITLE = 3


@dataclass(frozen=True, kw_only=True)
class Saving:
    settings: Settings
    shelf: Shelf
    saved: SavedQuestions
    results: Results
    admins: Admins
    audit: AuditLog

    async def save(self, sent: Sent, result: Result) -> Message:
        await self.admins.require(sent.user, "Saving a question")
        sql = (result.table.sql or "").strip()
        if existing := (await self.shelf.refresh()).saved_as(sql):
            return notice(f'That query is already saved as "{existing.title}".')
        if len(await self.saved.texts()) >= MOST_SAVED:
            raise Refused(f"{MOST_SAVED} questions are saved. Delete one under /handrail questions.")
        query = await asyncio.to_thread(check, sql, self.shelf.library.catalog)
        name = f"q{hashlib.sha256(sql.encode()).hexdigest()[:6]}"
        _, words = named_expert(switch_in(result.question)[1], self.shelf.library.active_experts)
        stands_alone = not (result.follows_up or await self._is_one_of_several(result))
        title = _title(result.table, query, words, stands_alone=stands_alone)
        try:
            await self._store(sent, name, question_text(title, sql, result.table.parameters))
        except Clash:
            title = f"{title} ({name})"
            await self._store(sent, name, question_text(title, sql, result.table.parameters))
        rename = context(f"To change the words: /handrail rename {name} NEW TITLE")
        return notice(
            f'Saved. Asking "{title}" now runs this query, marked as reviewed, with no model.', rename
        )

    async def rename(self, sent: Sent, text: str) -> Message:
        await self.admins.require(sent.user, "Renaming a question")
        name, _, title = text.partition(" ")
        names, library = await self.saved.texts(), await self.shelf.refresh()
        question = next((each for each in library.questions if each.name == name and name in names), None)
        if question is None:
            raise _not_renamable(name, names, library)
        title = _plain(re.sub(r"""^["“'‘]([^"“”]*)["”'’]$""", r"\1", title))
        if not canonical(title):
            raise Mistake(f"It needs a title. Write: /handrail rename {name} NEW TITLE")
        await asyncio.to_thread(_require_unused, title, question, library)
        values = {key: each.model_dump(mode="json")["default"] for key, each in question.parameters.items()}
        await self._store(sent, name, question_text(title, question.sql, values))
        return notice(f'It is now "{title}". It was "{question.title}".')

    async def delete(self, sent: Sent, name: str) -> list[Message]:
        await self.admins.require(sent.user, "Deleting a question")
        if not (text := (await self.saved.texts()).get(name)):
            return [notice("That question has already been deleted.")]
        await self.audit.record_act(sent, "question_deleted", text, name)
        await self.saved.delete(name)
        return deleted_question(text)

    async def listing(self, sent: Sent) -> list[Message]:
        library = (await self.shelf.refresh()).within(self.settings.access(sent.channel).datasets)
        if not library.questions:
            require_a_dataset(library.catalog)
        deletable = await self.saved.texts() if await self.admins.include(sent.user) else {}
        return saved_questions(library.questions, deletable)

    async def _is_one_of_several(self, result: Result) -> bool:
        request, _, place = result.id.rpartition("-")
        near = {*range(int(place) + 1 - RESULTS_SHOWN, int(place) + RESULTS_SHOWN)} - {int(place)}
        return any(await asyncio.gather(*(self.results.get(f"{request}-{each}") for each in near)))

    async def _store(self, sent: Sent, name: str, text: str) -> None:
        library = self.shelf.library
        others = [question for question in library.questions if question.name != name]
        await asyncio.to_thread(parse_question, name, text, library.catalog, others)
        await self.audit.record_act(sent, "question_saved", text, name)
        await self.saved.save(name, text)


def _not_renamable(name: str, saved: Collection[str], library: Library) -> Mistake:
    if any(question.name == name for question in library.questions):
        return Mistake(f"`{name}` is in a file, so change the title there.")
    unknown = f'No saved question has the name "{one_line(name, 60)}". ' if name else ""
    hint = "/handrail questions gives each NAME." if saved else "No question has been saved from Slack."
    return Mistake(
        f"{unknown}Write: /handrail rename NAME NEW TITLE. {hint} For one in a file, change the title there."
    )


def _require_unused(title: str, question: SavedQuestion, library: Library) -> None:
    """A saved question goes before all else, so its title would take these words from everyone."""
    others = replace(library, questions=tuple(each for each in library.questions if each != question))
    shortcut = others.shortcut(title)
    if shortcut and (other := others.saved_as(str(shortcut.call.arguments["sql"]))):
        raise Mistake(f'Those words already run the saved question "{other.title}". Choose another title.')
    if shortcut or browsing_call(title, library.catalog) or is_aside(title) or switch_in(title)[0]:
        raise Mistake("Those words already mean something else here. Choose another title.")


def _title(table: Table, query: Query, words: str, *, stands_alone: bool) -> str:
    """It becomes a shortcut, so words that need their thread, or other queries too, get the columns."""
    names = [column_words(table, name) for name in table.columns]
    if table.origin != "typed":
        columns = ", ".join(names)
        return _plain(words if stands_alone else f"{one_line(words, 120)} ({columns})")
    what = heading(chart, "", 100) if (chart := chart_for(table)) else first_few(names, COLUMNS_IN_A_TITLE)
    tables = sorted({each.table for each in query.tables})
    # Without its filter, the title would pass for the whole table's figure.
    where = query.tree.unnest().args.get("where")
    only = f" where {one_line(where.this.sql('bigquery', comments=False), 60)}" if where else ""
    return _plain(f"{what} from {' and '.join(tables)}{only}" if tables else f"Query of {what}")


def _plain(title: str) -> str:
    """Braces would make a slot, and backticks are not shown, so nobody would type them."""
    return one_line(title.replace("`", ""), 180).replace("{", "(").replace("}", ")")
