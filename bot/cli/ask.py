"""`handrail ask`: one turn in the terminal. A change stops at its preview."""

import uuid
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence

from google.adk.sessions import InMemorySessionService

from agents.errors import Mistake, did_you_mean
from agents.plans import Plan
from agents.requests import Request
from agents.transcript import answer_parts, cell_text, step_lines
from agents.updates import Failed, Proposed, Table, Update
from bot.app import open_assistant, open_fleet
from bot.settings.environment import redis_url
from bot.settings.file import load_settings
from bot.settings.schema import Settings
from bot.slack.manifest import COMMANDS
from bot.slack.text import one_line
from bot.store.audit import AuditLog
from bot.store.connection import open_redis
from bot.store.embedded import embedded_url

_ORCHESTRATOR_OF = {command.name: command.orchestrator for command in COMMANDS if command.orchestrator}


class _PreviewOnly:
    async def propose(self, request: Request, plan: Plan, reason: str) -> Proposed:
        return Proposed(approval="", plan=plan)


async def run(arguments: Namespace, environment: Mapping[str, str]) -> int:
    settings = load_settings(environment)
    request, updates = _request(arguments.text, settings), []
    async with (
        open_fleet(settings) as fleet,
        open_redis(redis_url(environment) or embedded_url()) as redis,
        open_assistant(
            settings,
            environment,
            fleet=fleet,
            sessions=InMemorySessionService(),
            proposals=_PreviewOnly(),
            audit=AuditLog(redis),
        ) as assistant,
    ):
        async for update in assistant.ask(request):
            updates.append(update)
            if arguments.json:
                print(update.model_dump_json(), flush=True)
    if not arguments.json:
        print(_printable("\n".join(_lines(updates))))
    return int(any(isinstance(update, Failed) for update in updates))


def _request(text: str, settings: Settings) -> Request:
    text = text.strip()
    command, *rest = text.split(maxsplit=1) if text.startswith("/") else ("/data", text)
    if command not in _ORCHESTRATOR_OF:
        raise Mistake(f"There is no command {command}. {did_you_mean(command, _ORCHESTRATOR_OF)}")
    if not any(rest):
        raise Mistake(f'Add a question: handrail ask "{command} QUESTION".')
    turn = uuid.uuid4().hex
    return Request(
        id=turn,
        user="terminal",
        channel="terminal",
        thread=turn,
        conversation=turn,
        orchestrator=_ORCHESTRATOR_OF[command],
        text=rest[0],
        access=settings.default_access,
    )


def _lines(updates: Sequence[Update]) -> Iterator[str]:
    yield from step_lines(updates)
    for part in answer_parts(updates):
        yield ""
        if isinstance(part, Table):
            yield from _table(part)
            continue
        yield f"{part.message} (reference {part.reference})" if isinstance(part, Failed) else part.text
        yield from (f'  handrail ask "/{choice.orchestrator} {choice.text}"' for choice in part.choices)
    for plan in (update.plan for update in updates if isinstance(update, Proposed)):
        yield f"\n{plan.title} on {plan.system} ({plan.risk})"
        yield from (f"  {d.field}: {d.before} → {d.after}" for d in plan.differences)
        yield from (f"  ⚠ {warning}" for warning in plan.warnings)
        yield "Nothing was changed. Ask in Slack to have it approved."


def _table(table: Table) -> Iterator[str]:
    rows = [table.columns, *([one_line(cell_text(value), 200) for value in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if table.title:
        yield table.title
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
    if len(table.rows) < table.total_rows:
        yield f"The first {len(table.rows)} of {table.total_rows:,} rows."


def _printable(text: str) -> str:
    """A log line must not be able to send the terminal escape codes."""
    return "".join(char if char.isprintable() or char in "\n\t" else " " for char in text)
