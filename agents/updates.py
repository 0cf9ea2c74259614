"""What happens in a turn. The thread and the terminal are renderers of these."""

from typing import Annotated, Literal
from urllib.parse import urlencode

from pydantic import Field, JsonValue

from agents.charts import ChartSpec
from agents.data import Data
from agents.ops.findings import Finding, Topic
from agents.plans import Plan
from agents.requests import OrchestratorName


class Routed(Data, frozen=True):
    """An agent was chosen without a model."""

    kind: Literal["routed"] = "routed"
    agent: str
    title: str
    reason: str


class HandedOver(Data, frozen=True):
    """A model passed the question to another agent."""

    kind: Literal["handed_over"] = "handed_over"
    agent: str
    title: str


StepState = Literal["running", "done", "failed", "warning", "unknown"]


class Step(Data, frozen=True):
    """A tool call. A later step with the same id replaces the earlier."""

    kind: Literal["step"] = "step"
    id: str
    label: str
    state: StepState
    detail: str = ""
    tool: str = ""


class Repaired(Data, frozen=True):
    """A mistake in the running step's query was mended without a model."""

    kind: Literal["repaired"] = "repaired"
    note: str


class Retrying(Data, frozen=True):
    """The step with this id failed, and the model is asked to correct it."""

    kind: Literal["retrying"] = "retrying"
    id: str
    attempt: int
    limit: int
    error: str


class Choice(Data, frozen=True):
    """A question that a person can ask with one click."""

    label: str
    orchestrator: OrchestratorName
    text: str
    topic: Topic | None = Field(default=None, exclude_if=lambda topic: topic is None)
    """What a triage is about, where its text would say too little."""


TRIAGE_AGAIN = Choice(label="Triage again", orchestrator="triage", text="triage again")


class Text(Data, frozen=True):
    kind: Literal["text"] = "text"
    text: str
    source: Literal["model", "handrail", "system"]
    """A model writes Markdown and Handrail plain prose. A system's text, such as a log, is verbatim."""
    choices: tuple[Choice, ...] = ()
    record: str = ""
    """Under a model's answer: what was really changed, in Handrail's words."""
    quoted: bool = Field(default=False, exclude_if=lambda quoted: not quoted)
    """A system's text that stays where it was said. Written only when set: an older peer would refuse it."""


class PartialText(Data, frozen=True):
    """The next piece of a model's answer. The whole follows as a `Text`, which alone is to be trusted."""

    kind: Literal["partial_text"] = "partial_text"
    text: str


class Table(Data, frozen=True):
    """Rows exactly as a tool returned them."""

    kind: Literal["table"] = "table"
    title: str = ""
    columns: tuple[str, ...]
    rows: tuple[tuple[JsonValue, ...], ...]
    total_rows: int
    """More than `len(rows)` when rows were left out."""
    warning: str = ""

    sql: str | None = None
    parameters: dict[str, JsonValue] = {}
    origin: Literal["reviewed", "generated", "typed"] | None = None
    """Who wrote the SQL: it is a saved question's, a model's, or the asker's own."""
    bytes_scanned: int | None = None
    job: str | None = None
    """Finds the whole result again. None when it was not Handrail that ran the query."""
    chart: ChartSpec | None = None


class Source(Data, frozen=True):
    title: str
    url: str


class Sources(Data, frozen=True):
    """The pages that a web search drew on, as the search engine reported them."""

    kind: Literal["sources"] = "sources"
    sources: tuple[Source, ...]
    searches: tuple[str, ...] = ()
    """Google's Search Suggestions, which its terms require beside a grounded answer."""

    @property
    def suggestions(self) -> list[Source]:
        """Each leads straight to Google's results for its words."""
        return [
            Source(title=words, url=f"https://www.google.com/search?{urlencode({'q': words})}")
            for words in self.searches
        ]


class Findings(Data, frozen=True):
    """What triage's checks found, worst first."""

    kind: Literal["findings"] = "findings"
    findings: tuple[Finding, ...]


class Proposed(Data, frozen=True):
    kind: Literal["proposed"] = "proposed"
    approval: str
    plan: Plan


class Failed(Data, frozen=True):
    kind: Literal["failed"] = "failed"
    message: str
    reference: str
    """Also on the log entry that has the cause."""
    may_pass: bool = True
    """Whether the same question could get another answer."""
    choices: tuple[Choice, ...] = ()


class Spent(Data, frozen=True):
    """A model replied to one call. This is for counting, and is never shown."""

    kind: Literal["spent"] = "spent"
    model: str
    """`provider/name`"""
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    """The part of the input that the provider read from its cache."""
    seconds: float


Update = Annotated[
    Routed
    | HandedOver
    | Step
    | Repaired
    | Retrying
    | Text
    | PartialText
    | Table
    | Sources
    | Findings
    | Proposed
    | Failed
    | Spent,
    Field(discriminator="kind"),
]
