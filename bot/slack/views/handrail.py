"""The replies to `/handrail`."""

from collections.abc import Collection, Sequence

from agents.analytics.experts import Expert
from agents.analytics.questions import SavedQuestion
from agents.ops.system import Specialist
from agents.updates import Choice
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
from bot.slack.text import Markup, channel_link, joined, local_time, markup, mention, one_line
from bot.slack.views.answer import choice_buttons
from bot.store.audit import Entry
from bot.store.items import is_dm

APPROVALS_SHOWN = 20
QUESTIONS_SHOWN = 45
REPLIES_TO_A_COMMAND = 5  # Slack takes no more

_SYSTEMS = Markup(
    "*Systems* · Kubernetes, Kafka, Prometheus and Alertmanager, Docker, Elasticsearch and OpenSearch\n"
    "`/ops` with a question, or with `pods`, `logs NAME`, `history NAME`, `lag`, `alerts` or `containers`"
)
_OTHER_TOPICS = (
    Markup(
        "*Changes* · `/ops restart NS/NAME`, `/ops scale NS/NAME N`, `/ops rollback NS/NAME`\n"
        "Each shows a preview, and waits for an operator to approve it."
    ),
    Markup(
        "*Incidents* · `/triage` checks every system and proposes a fix. `/handrail status` only checks. "
        "`/handrail timeline` is for the post-mortem."
    ),
    Markup("*Journal* · `/ops note TEXT`, `/ops journal WORDS`, `/ops runbook WORDS`"),
    Markup(
        "*In a thread* · start with `data:`, `sql:`, `ops:` or `triage:` to switch. "
        "Say `quiet`, and I wait to be mentioned."
    ),
    Markup(
        "*More* · `/handrail` with `agents`, `questions`, `schedules`, `approvals`, `stats` or `forget`. "
        "For admins: `bind`, `share` and `audit`"
    ),
)


def help_message(
    data: Sequence[Choice], ops: Sequence[Choice], *, has_model: bool, lead: str = ""
) -> Message:
    shown = [section(Markup("*Data* · `/data QUESTION`, or `/sql` with a question or a `SELECT`"))]
    shown += [choice_buttons(data)] if data else [context("No saved question can be reached from here.")]
    shown.append(section(_SYSTEMS))
    shown += [choice_buttons(ops)] if ops else [context("No system can be reached from here.")]
    shown += [section(topic) for topic in _OTHER_TOPICS]
    if not has_model:
        shown.append(context("No model is set, so free-form questions are off. All of the rest works."))
    intro = "Use a command, mention me or send me a DM, then reply in the thread. The buttons below run."
    return notice(f"{lead} {intro}".strip(), *shown)


def agents_listing(experts: Sequence[Expert], specialists: Sequence[Specialist]) -> Message:
    lines = [
        run(
            "section",
            span(one_line(expert.title, 80), "bold"),
            span(" "),
            span(f"{expert.key}:", "code"),
            span(f" {one_line(expert.focus, 200)} ({expert.agent})"),
        )
        for expert in experts
    ]
    lines += [
        run("section", span(f"{each.title} specialist", "bold"), span(f" {each.focus} ({each.agent})"))
        for each in specialists
    ]
    how = "Start a question with an expert's key to choose it." if experts else "No data expert is declared."
    return notice("These agents answer here.", rich(*lines), context(how))


def timeline_messages(text: str) -> list[Message]:
    messages = pack(Markup("Timeline"), [[block] for block in verbatim(text)])
    if len(messages) <= REPLIES_TO_A_COMMAND:
        return messages
    rest = notice("The rest does not fit here. Reply `timeline` in the incident's thread for all of it.")
    return [*messages[: REPLIES_TO_A_COMMAND - 1], rest]


def saved_questions(questions: Sequence[SavedQuestion], deletable: Collection[str]) -> Message:
    if not questions:
        return notice("No question is saved. An admin can click Save question under a good answer.")
    lines = [
        section(f"{each.title} · {each.name}", button("Delete", "unsave", each.name))
        if each.name in deletable
        else question_line(each)
        for each in questions[-QUESTIONS_SHOWN:]
    ]
    hidden = len(questions) - QUESTIONS_SHOWN
    more = [context(f"And {hidden} more, which also run when asked by title.")] if hidden > 0 else []
    return notice("Saved questions. Ask one by its title, and it runs with no model.", *lines, *more)


def question_line(question: SavedQuestion) -> Block:
    return section(question.title, button("Run", "ask", question.choice("en").model_dump_json()))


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
        markup("<{}|{}>", address, one_line(f"{plan.title} on {plan.system}", 200)),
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
