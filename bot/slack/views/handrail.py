"""The replies to `/handrail`."""

from collections.abc import Collection, Sequence

from agents.analytics.parameters import Parameter
from agents.analytics.phrases import SLOT, canonical
from agents.analytics.questions import SavedQuestion
from bot.approval import Approval
from bot.slack.blocks import (
    Block,
    Json,
    Message,
    button,
    channel,
    context,
    notice,
    pack,
    person,
    rich,
    run,
    section,
    span,
    verbatim,
)
from bot.slack.text import Markup, channel_link, clip, joined, local_time, markup, mention, one_line
from bot.slack.views.confirm import removing_button
from bot.slack.views.written import as_written
from bot.store.audit import Entry
from bot.store.items import is_dm

APPROVALS_SHOWN = 20
QUESTIONS_SHOWN = 45
PHRASES_SHOWN = 3
REPLIES_TO_A_COMMAND = 5  # Slack takes no more


def timeline_messages(text: str) -> list[Message]:
    messages = pack(Markup("Timeline"), [[block] for block in verbatim(text)])
    if len(messages) <= REPLIES_TO_A_COMMAND:
        return messages
    rest = notice("The rest does not fit here. Reply `timeline` in the incident's thread for all of it.")
    return [*messages[: REPLIES_TO_A_COMMAND - 1], rest]


def saved_questions(questions: Sequence[SavedQuestion], deletable: Collection[str]) -> list[Message]:
    if not questions:
        return [notice("No saved question can run here. An admin can click Save question under an answer.")]
    lead = Markup("Saved questions. Ask one by its title or a phrase, and it runs with no model.")
    lines = [
        _deletable(each) if each.name in deletable else question_blocks(each)
        for each in questions[-QUESTIONS_SHOWN:]
    ]
    hidden = len(questions) - QUESTIONS_SHOWN
    more = [[context(f"And {hidden} more, which also run when asked by title.")]] if hidden > 0 else []
    return pack(lead, [[section(lead)], *lines, *more])[:REPLIES_TO_A_COMMAND]


def _deletable(question: SavedQuestion) -> list[Block]:
    rename = f"To change the words: /handrail rename {question.name} NEW TITLE"
    effect = "Nobody can ask it any more, and its schedules stop."
    delete = removing_button("Delete", "unsave", question.name, what=question.title, effect=effect)
    return [question_blocks(question)[0], section(rename, delete)]


def deleted_question(text: str) -> list[Message]:
    lead = Markup(
        "Deleted. Any schedule of it stops when next due. To bring it back, run this query and click "
        "Save question, or put it in a file in the `questions` folder. It is also in the audit log."
    )
    return pack(lead, [[block] for block in (section(lead), *verbatim(text))])[:REPLIES_TO_A_COMMAND]


def question_blocks(question: SavedQuestion) -> list[Block]:
    """Its title, then how else to ask it. Phrases that take a value come first."""
    others = [phrase for phrase in question.phrases if canonical(phrase) != canonical(question.title)]
    phrases = sorted(others, key=lambda phrase: not SLOT.search(phrase))[:PHRASES_SHOWN]
    slots = set(SLOT.findall(" ".join(question.phrases).lower()))
    values = [_parameter(name, each, name in slots) for name, each in question.parameters.items()]
    lines = [" · ".join(f'"{phrase}"' for phrase in phrases), " · ".join(values)]
    notes = "\n".join(one_line(line, 250) for line in lines if line)
    title = section(question.title, button("Run", "ask", question.choice("en").model_dump_json()))
    return [title, context(notes)] if notes else [title]


def _parameter(name: str, parameter: Parameter, has_slot: bool) -> str:
    if not has_slot:
        return f"{name} is {parameter.default}"
    limits = [
        f"{word} {n}" for word, n in (("from", parameter.min), ("up to", parameter.max)) if n is not None
    ]
    kind = "a date, YYYY-MM-DD" if parameter.type == "DATE" else " ".join(["a number", *limits])
    return (
        f"{name} is {clip(parameter.takes, 100) if parameter.choices else kind} (default {parameter.default})"
    )


def waiting_approvals(approvals: Sequence[Approval], workspace_url: str) -> Message:
    if not approvals:
        return notice("No change is waiting for approval.")
    lines = [section(waiting_line(approval, workspace_url)) for approval in approvals[:APPROVALS_SHOWN]]
    more = len(approvals) - APPROVALS_SHOWN
    return notice(
        f"Waiting for approval: {len(approvals)}", *lines, *[context(f"And {more} more.")] * (more > 0)
    )


def waiting_line(approval: Approval, workspace_url: str) -> Markup:
    plan, ts = approval.plan, approval.card.ts if approval.card else approval.thread
    address = f"{workspace_url}archives/{approval.channel}/p{ts.replace('.', '')}?thread_ts={approval.thread}"
    return joined(
        " · ",
        markup("<{}|{}>", address, as_written(one_line(f"{plan.title} on {plan.system}", 200))),
        markup("asked by {}", mention(approval.requester)) if approval.requester else "raised by an alert",
        "in a DM" if is_dm(approval.channel) else markup("in {}", channel_link(approval.channel)),
        markup("expires at {}", local_time(approval.expires_at)),
    )


def audit_entries(entries: Sequence[Entry]) -> Message:
    if not entries:
        return notice("The audit log has no such entry.")
    export = context(Markup("`handrail audit` exports all of it."))
    return notice("The audit log, newest first.", rich(*map(_entry, entries)), export)


def _entry(entry: Entry) -> Json:
    who = [span(" by "), person(entry.user)] if entry.user.startswith(("U", "W")) else []
    where = [span(" in "), channel(entry.channel)] if entry.channel.startswith(("C", "G")) else []
    plan = (
        [span(f" · {one_line(entry.target, 100)} "), span(entry.plan_hash[:8], "code")]
        if entry.target
        else []
    )
    detail = [span(f" · {one_line(entry.detail, 200)}")] if entry.detail else []
    when = span(f"{entry.at:%m-%d %H:%M:%S} UTC  ")
    return run("section", when, span(entry.action, "bold"), *who, *where, *plan, *detail)
