"""An admin makes a good answer into a saved question, and renames or deletes one."""

import asyncio
import hashlib
from dataclasses import dataclass

from agents.analytics.questions import Clash, parse_question, question_text
from agents.analytics.shelf import Shelf
from agents.errors import Mistake, Refused, did_you_mean
from bot.settings.schema import Settings
from bot.slack.blocks import Message, context, notice
from bot.slack.roles import RoleCheck
from bot.slack.text import one_line
from bot.slack.views.handrail import saved_questions
from bot.store.audit import AuditLog
from bot.store.items import Sent
from bot.store.questions import SavedQuestions
from bot.store.results import Result

MOST_SAVED = 200


@dataclass(frozen=True, kw_only=True)
class Saving:
    settings: Settings
    shelf: Shelf
    saved: SavedQuestions
    roles: RoleCheck
    audit: AuditLog

    async def save(self, sent: Sent, result: Result) -> Message:
        await self.roles.require(sent.user, "admin", "Saving a question")
        sql = (result.table.sql or "").strip()
        if existing := (await self.shelf.refresh()).saved_as(sql):
            return notice(f'That query is already saved as "{existing.title}".')
        if len(await self.saved.texts()) >= MOST_SAVED:
            raise Refused(f"{MOST_SAVED} questions are saved. Delete one under /handrail questions.")
        name, title = f"q{hashlib.sha256(sql.encode()).hexdigest()[:6]}", _title(result)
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
        await self.roles.require(sent.user, "admin", "Renaming a question")
        name, _, title = text.partition(" ")
        names, library = await self.saved.texts(), await self.shelf.refresh()
        question = next((each for each in library.questions if each.name == name and name in names), None)
        if question is None or not (title := _plain(title)):
            raise Mistake(f"Write: /handrail rename NAME NEW TITLE. {did_you_mean(name, names)}")
        values = {key: each.model_dump(mode="json")["default"] for key, each in question.parameters.items()}
        await self._store(sent, name, question_text(title, question.sql, values))
        return notice(f'It is now "{title}".')

    async def delete(self, sent: Sent, name: str) -> Message:
        await self.roles.require(sent.user, "admin", "Deleting a question")
        if text := (await self.saved.texts()).get(name):
            await self.audit.record_act(sent, "question_deleted", text, name)
            await self.saved.delete(name)
        return notice("Deleted. Its text stays in the audit log, and any schedule of it stops when next due.")

    async def listing(self, sent: Sent) -> Message:
        library = (await self.shelf.refresh()).within(self.settings.access(sent.channel).datasets)
        deletable = await self.saved.texts() if await self.roles.has(sent.user, "admin") else {}
        return saved_questions(library.questions, deletable)

    async def _store(self, sent: Sent, name: str, text: str) -> None:
        library = self.shelf.library
        others = [question for question in library.questions if question.name != name]
        await asyncio.to_thread(parse_question, name, text, library.catalog, others)
        await self.audit.record_act(sent, "question_saved", text, name)
        await self.saved.save(name, text)


def _title(result: Result) -> str:
    """It becomes a shortcut, so words that meant something only in their thread must not stand alone."""
    columns = ", ".join(result.table.columns)
    if result.table.origin == "typed":
        return _plain(f"Query of {columns}")
    return _plain(f"{one_line(result.question, 120)} ({columns})" if result.follows_up else result.question)


def _plain(title: str) -> str:
    return one_line(title, 180).replace("{", "(").replace("}", ")")
