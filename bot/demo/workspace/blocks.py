"""The shapes of the blocks that a message or a Home tab can hold. Anything not described here is refused."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from bot.demo.workspace import elements as e
from bot.demo.workspace.elements import BY_TYPE, Filled, Plain, Shape, Text, Url, up_to


class Block(Shape):
    block_id: e.Id = ""


class Section(Block):
    type: Literal["section"]
    text: Text | None = None
    fields: list[Annotated[Text, up_to(2000)]] = Field([], min_length=1, max_length=10)
    accessory: Annotated[e.Button | e.Overflow | e.Choices | e.Select | e.Image, BY_TYPE] | None = None
    expand: bool = False


class Header(Block):
    type: Literal["header"]
    text: Annotated[Plain, up_to(150)]


class Divider(Block):
    type: Literal["divider"]


class Context(Block):
    type: Literal["context"]
    elements: list[Annotated[Plain | e.Mrkdwn | e.Image, BY_TYPE]] = Field(min_length=1, max_length=10)


class Actions(Block):
    type: Literal["actions"]
    elements: list[Annotated[e.Button | e.Overflow | e.Choices | e.Select, BY_TYPE]] = Field(
        min_length=1, max_length=25
    )


class ContextActions(Block):
    type: Literal["context_actions"]
    elements: list[Annotated[e.FeedbackButtons | e.IconButton, BY_TYPE]] = Field(min_length=1, max_length=5)


class Markdown(Block):
    type: Literal["markdown"]
    text: str = Field(min_length=1, max_length=12_000)


class RichText(Block):
    type: Literal["rich_text"]
    elements: list[Annotated[e.Paragraph | e.Listing | e.Quote | e.Preformatted, BY_TYPE]] = Field(
        min_length=1
    )


class RawText(Shape):
    type: Literal["raw_text"]
    text: Filled


class RawNumber(Shape):
    type: Literal["raw_number"]
    value: float
    text: Filled


Row = Annotated[list[Annotated[RawText | RawNumber | RichText, BY_TYPE]], Field(min_length=1, max_length=20)]


def _of_equal_length(rows: list[Row]) -> list[Row]:
    if len({len(row) for row in rows}) > 1:
        raise ValueError("rows differ in length")
    return rows


Rows = Annotated[list[Row], AfterValidator(_of_equal_length)]


class Column(Shape):
    align: Literal["left", "center", "right"] = "left"
    is_wrapped: bool = False


class Table(Block):
    type: Literal["table"]
    rows: Rows = Field(min_length=1, max_length=100)
    column_settings: list[Column | None] = Field([], max_length=20)

    @model_validator(mode="after")
    def _sets_only_its_columns(self) -> Self:
        if len(self.column_settings) > len(self.rows[0]):
            raise ValueError("there are more column_settings than columns")
        return self


class DataTable(Block):
    type: Literal["data_table"]
    caption: Filled
    rows: Rows = Field(min_length=2, max_length=201)
    page_size: int = Field(5, ge=1, le=100)
    row_header_column_index: int = Field(0, ge=0)


ChartLabel = Annotated[str, Field(min_length=1, max_length=20)]


class Point(Shape):
    label: ChartLabel
    value: float = Field(allow_inf_nan=False)


class Segment(Point):
    value: float = Field(gt=0)


class Pie(Shape):
    type: Literal["pie"]
    segments: list[Segment] = Field(min_length=1, max_length=12)


class Series(Shape):
    name: ChartLabel
    data: list[Point] = Field(min_length=1, max_length=20)


class Axes(Shape):
    categories: list[ChartLabel] = Field(min_length=1, max_length=20)
    x_label: str = Field("", max_length=50)
    y_label: str = Field("", max_length=50)


class Plot(Shape):
    type: Literal["bar", "line", "area"]
    series: list[Series] = Field(min_length=1, max_length=12)
    axis_config: Axes


class Chart(Block):
    type: Literal["data_visualization"]
    title: str = Field(min_length=1, max_length=50)
    chart: Annotated[Pie | Plot, BY_TYPE]


class Source(Shape):
    type: Literal["url"]
    url: Url
    text: Filled


class Task(Block):
    type: Literal["task_card"] = "task_card"
    task_id: Filled
    title: Filled
    status: Literal["pending", "in_progress", "complete", "error"]
    details: RichText | None = None
    output: RichText | None = None
    sources: list[Source] = []


class Plan(Block):
    type: Literal["plan"]
    title: Filled
    tasks: list[Task] = Field([], max_length=50)


class Image(Block, e.Image):
    title: Annotated[Plain, up_to(2000)] | None = None


class File(Block):
    type: Literal["file"]
    external_id: Filled
    source: Literal["remote"]


class Video(Block):
    type: Literal["video"]
    alt_text: str = Field(min_length=1, max_length=200)
    title: Annotated[Plain, up_to(200)]
    video_url: Url
    thumbnail_url: Url
    title_url: Url = ""
    description: Annotated[Plain, up_to(200)] | None = None
    author_name: str = Field("", max_length=50)
    provider_name: str = Field("", max_length=50)
    provider_icon_url: Url = ""


class Input(Block):
    type: Literal["input"]
    label: Annotated[Plain, up_to(2000)]
    element: Annotated[e.TextInput | e.Choices | e.Select, BY_TYPE]
    hint: Annotated[Plain, up_to(2000)] | None = None
    optional: bool = False
    dispatch_action: bool = False


class Card(Block):
    type: Literal["card"]
    title: Annotated[Text, up_to(150)] | None = None
    subtitle: Annotated[Text, up_to(150)] | None = None
    body: Annotated[Text, up_to(200)] | None = None
    subtext: Annotated[Text, up_to(200)] | None = None
    actions: list[e.Button] = Field([], max_length=3)
    hero_image: e.Image | None = None
    icon: e.Image | None = None
    slack_icon: dict[Literal["type", "name"], str] = {}


class Carousel(Block):
    type: Literal["carousel"]
    elements: list[Card] = Field(min_length=1, max_length=10)


Anywhere = Section | Header | Divider | Context | Actions | RichText | Image | Video | Input
Nestable = Anywhere | Table | File


class Container(Block):
    type: Literal["container"]
    title: Annotated[Plain, up_to(150)]
    subtitle: Annotated[Text, up_to(150)] | None = None
    child_blocks: list[Annotated[Nestable, BY_TYPE]] = Field(min_length=1, max_length=10)
    icon: e.Image | None = None
    width: str = "standard"
    is_collapsible: bool = False
    default_collapsed: bool = False
    has_header_divider: bool = False


class HomeBlocks(Shape):
    blocks: list[Annotated[Anywhere | Card | Carousel | Chart, BY_TYPE]] = Field(min_length=1, max_length=100)


class MessageBlocks(Shape):
    blocks: list[
        Annotated[
            Nestable
            | ContextActions
            | Markdown
            | DataTable
            | Chart
            | Task
            | Plan
            | Card
            | Carousel
            | Container,
            BY_TYPE,
        ]
    ] = Field(max_length=50)
