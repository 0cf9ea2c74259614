"""What people send, as it waits in the queue: plain data, with no Slack markup."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from agents.data import Data
from agents.ops.findings import Site, Topic, nodes_in
from agents.plans import Call
from agents.requests import Ending, OrchestratorName
from bot.store import lanes

Button = Literal["approve", "deny", "undo", "plan_again"]
PressAction = Literal[
    "show_sql",
    "csv",
    "save",
    "unsave",
    "schedule",
    "schedule_at",
    "unschedule",
    "good",
    "bad",
    "stop",
    "retry",
]


_UNDOING = "-undoing-"


def is_dm(channel: str) -> bool:
    return channel.startswith("D")


def message_id(channel: str, ts: str) -> str:
    """A question's id. A mention arrives twice, as two events with one channel and timestamp."""
    return f"{channel}-{ts}"


def conversation_of(channel: str, thread: str) -> str:
    """All of a DM is one conversation. Elsewhere each thread is one."""
    return channel if is_dm(channel) else f"{channel}-{thread.replace('.', '_')}"


class Sent(Data, frozen=True):
    id: str
    user: str
    channel: str
    received_at: datetime
    team: str = ""
    """The sender's workspace or organisation, where Slack said."""
    in_shared_channel: bool | None = None
    """None where Slack did not say."""


class Question(Sent, frozen=True):
    """A message in a thread, or a button that stands for one."""

    kind: Literal["question"] = "question"
    thread: str
    text: str
    orchestrator: OrchestratorName | None = None
    """None means the conversation's own."""
    call: Call | None = None
    topic: Topic | None = None
    typed: bool = False
    """Someone typed it in the thread, so it counts towards their rate limit."""
    mentions_bot: bool = False
    clicked: bool = False
    """Nobody typed it, so the thread does not yet show who asked what."""
    held: bool = False
    """A reply that came while a thread was being opened in its channel. It may not be for Handrail."""
    goes_first: bool = False
    run: str = ""
    ending: Ending | None = None
    """With `run`: nobody sent it. It resumes that triage run."""

    @property
    def ts(self) -> str:
        """Of its message, if it was typed."""
        return self.id.rpartition("-")[2]

    @property
    def private_thread(self) -> str | None:
        """Slack shows a private reply in a thread only if that has replies, which a first message may not."""
        return None if self.ts == self.thread else self.thread

    @property
    def conversation(self) -> str:
        return conversation_of(self.channel, self.thread)

    @property
    def lane(self) -> str:
        # Checking a fix takes minutes, and the thread's questions should not wait for it.
        return lanes.TRIAGE_LANES + self.run if self.ending else lanes.THREAD_LANES + self.conversation


class Command(Sent, frozen=True):
    """A slash command. It has no thread until a worker opens one."""

    kind: Literal["command"] = "command"
    name: str
    text: str
    response_url: str
    """Empty for a button in App Home."""
    typed: bool = False

    @property
    def lane(self) -> str:
        return lanes.COMMAND_LANES + self.user


class Click(Sent, frozen=True):
    """A button on an approval's card."""

    kind: Literal["click"] = "click"
    thread: str | None
    button: Button
    approval: str
    digest: str
    response_url: str = ""

    @property
    def lane(self) -> str:
        return lanes.approval_lane(self.approval)


def plan_id(click: Click, request: str) -> str:
    """The id of what Undo or Plan again asks, on the card that `request` made. A retry keeps its end."""
    undone = click.approval if click.button == "undo" else undone_by(request)
    return click.id + (_UNDOING + undone if undone else "-plan")


def undone_by(question_id: str) -> str:
    """The approval that a question is the Undo of, or empty."""
    return question_id.partition(_UNDOING)[2]


class Press(Sent, frozen=True):
    """A button under an answer, or in a list."""

    kind: Literal["press"] = "press"
    thread: str | None
    action: PressAction
    value: str
    response_url: str

    @property
    def lane(self) -> str:
        if self.action == "stop":
            return lanes.STOP_LANES + self.user
        # An export can take minutes, and the person's other buttons should not wait for it.
        return (lanes.EXPORT_LANES if self.action == "csv" else lanes.COMMAND_LANES) + self.user


class Visit(Sent, frozen=True):
    """Someone opened App Home. The channel is their DM with Handrail."""

    kind: Literal["visit"] = "visit"

    @property
    def lane(self) -> str:
        return lanes.HOME_LANES + self.user


class Forget(Sent, frozen=True):
    """A `/handrail forget`, waiting behind the turns of the conversation that it is for."""

    kind: Literal["forget"] = "forget"
    place: str
    thread_to_forget: str
    response_url: str

    @property
    def lane(self) -> str:
        return lanes.THREAD_LANES + conversation_of(self.place, self.thread_to_forget)


class Refusal(Sent, frozen=True):
    """It stands in for a question that was over a limit, under that question's id."""

    kind: Literal["refusal"] = "refusal"
    thread: str | None
    reason: str

    @property
    def lane(self) -> str:
        return lanes.REFUSAL_LANES + self.user


class Frame(Sent, frozen=True):
    """A progress message's last frame, which Slack would not take at once."""

    kind: Literal["frame"] = "frame"
    ts: str
    steps: tuple[str, ...]

    @property
    def lane(self) -> str:
        return lanes.FRAME_LANES + self.channel


class Alert(Data, frozen=True):
    id: str
    text: str
    """What tells it from the others in its group."""
    starts_at: datetime
    ends_at: datetime | None
    """None while it fires."""
    title: str = ""
    """Its name, service and site. Another pod's alert has the same one."""
    topic: Topic | None = None
    is_critical: bool = True
    """An alert that was stored without this counts as critical."""


class Notification(Sent, frozen=True):
    """What Alertmanager said of one group, shortened and redacted."""

    kind: Literal["notification"] = "notification"
    group: str
    firing: bool
    name: str
    service: str
    summary: str
    details: tuple[str, ...]
    alerts: tuple[Alert, ...]
    unlisted: int
    """How many more alerts the group has."""
    wants_triage: bool
    matchers: tuple[str, ...] = ()
    """What all its alerts share, as `label=value`, less what was masked or would need quoting."""
    sites: tuple[Site, ...] = ()

    @property
    def title(self) -> str:
        about, *others = nodes_in(self.sites if self.service else ()) or [self.service]
        return f"{self.name} on {about}" if about and not others else self.name

    @property
    def headline(self) -> str:
        return f"{self.title}: {self.summary}" if self.summary else self.title

    @property
    def lane(self) -> str:
        # Slack takes one post a second in a channel, so a storm gains nothing from a second worker there.
        return lanes.ALERT_LANES + self.channel


class Silenced(Data, frozen=True):
    """A silence that Handrail has made or ended."""

    target: str
    at: datetime
    until: datetime
    """The same as `at` for one that was ended."""


class AlertChore(Sent, frozen=True):
    """What an alert's thread needs, but that should not hold up the next alert."""

    kind: Literal["alert_chore"] = "alert_chore"
    task: Literal["offer_triage", "redraw", "note_silence"]
    episode: str
    silence: Silenced | None = None

    @property
    def lane(self) -> str:
        # Edits have one limit for the whole workspace, and one lane keeps an older from covering a newer.
        return lanes.ALERT_LANES + ("redraw" if self.task == "redraw" else self.channel)


Item = Annotated[
    Question | Command | Click | Press | Visit | Forget | Refusal | Frame | Notification | AlertChore,
    Field(discriminator="kind"),
]
Submit = Callable[[Item], Awaitable[None]]
"""Stores an item, and has a worker take it up."""
