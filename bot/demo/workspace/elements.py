"""The shapes of what goes inside blocks: text objects, controls and rich text."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator


class Shape(BaseModel, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True):
    @model_validator(mode="before")
    @classmethod
    def _has_no_nulls(cls, value: object) -> object:
        if isinstance(value, dict) and (nulls := [key for key, item in value.items() if item is None]):
            raise ValueError(f"{nulls[0]} is null; leave it out")
        return value


Filled = Annotated[str, Field(min_length=1)]
Id = Annotated[str, Field(min_length=1, max_length=255)]
Url = Annotated[str, Field(max_length=3000, pattern=r"^[a-zA-Z][a-zA-Z0-9+.-]*:\S+$")]
BY_TYPE = Field(discriminator="type")


class Plain(Shape):
    type: Literal["plain_text"]
    text: str = Field(min_length=1, max_length=3000)
    emoji: bool = True


class Mrkdwn(Shape):
    type: Literal["mrkdwn"]
    text: str = Field(min_length=1, max_length=3000)
    verbatim: bool = False


Text = Annotated[Plain | Mrkdwn, BY_TYPE]


def up_to(limit: int) -> AfterValidator:
    def check(value: Plain | Mrkdwn) -> Plain | Mrkdwn:
        if len(value.text) > limit:
            raise ValueError(f"text has {len(value.text)} characters; the limit is {limit}")
        return value

    return AfterValidator(check)


class Confirm(Shape):
    title: Annotated[Plain, up_to(100)]
    text: Annotated[Text, up_to(300)]
    confirm: Annotated[Plain, up_to(30)]
    deny: Annotated[Plain, up_to(30)]
    style: Literal["primary", "danger"] = "primary"


class Control(Shape):
    action_id: Id = ""
    confirm: Confirm | None = None


class Labelled(Shape):
    text: Annotated[Plain, up_to(75)]
    value: str = Field("", min_length=1, max_length=2000)
    accessibility_label: str = Field("", max_length=75)


class Button(Control, Labelled):
    type: Literal["button"]
    url: Url = ""
    style: Literal["primary", "danger"] | None = None


class IconButton(Control, Labelled):
    type: Literal["icon_button"]
    icon: Literal["trash"]
    visible_to_user_ids: list[str] = Field([], max_length=10)


class FeedbackButtons(Control):
    type: Literal["feedback_buttons"]
    positive_button: Labelled
    negative_button: Labelled


class Option(Shape):
    text: Annotated[Text, up_to(75)]
    value: str = Field(min_length=1, max_length=150)
    description: Annotated[Text, up_to(75)] | None = None
    url: Url = ""


class OptionGroup(Shape):
    label: Annotated[Plain, up_to(75)]
    options: list[Option] = Field(min_length=1, max_length=100)


class Overflow(Control):
    type: Literal["overflow"]
    options: list[Option] = Field(min_length=1, max_length=5)


class Choices(Control):
    type: Literal["checkboxes", "radio_buttons"]
    options: list[Option] = Field(min_length=1, max_length=10)
    initial_option: Option | None = None
    initial_options: list[Option] = []


class Select(Control):
    type: Literal["static_select"]
    placeholder: Annotated[Plain, up_to(150)] | None = None
    options: list[Option] = Field([], max_length=100)
    option_groups: list[OptionGroup] = Field([], max_length=100)
    initial_option: Option | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.options) == bool(self.option_groups):
            raise ValueError("give either options or option_groups")
        return self


class TextInput(Shape):
    type: Literal["plain_text_input"]
    action_id: Id = ""
    placeholder: Annotated[Plain, up_to(150)] | None = None
    initial_value: str = ""
    multiline: bool = False
    min_length: int = Field(0, ge=0, le=3000)
    max_length: int = Field(3000, ge=1, le=3000)


class Image(Shape):
    type: Literal["image"]
    alt_text: str = Field(min_length=1, max_length=2000)
    image_url: Url = ""
    slack_file: dict[Literal["id", "url"], str] = {}

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.image_url) == bool(self.slack_file):
            raise ValueError("give either image_url or slack_file")
        return self


class Styled(Shape):
    style: dict[
        Literal["bold", "italic", "strike", "code", "underline", "highlight", "client_highlight", "unlink"],
        bool,
    ] = {}


class Run(Styled):
    type: Literal["text"]
    text: Filled


class Link(Styled):
    type: Literal["link"]
    url: Url
    text: str = ""
    unsafe: bool = False


class UserMention(Styled):
    type: Literal["user"]
    user_id: str = Field(pattern=r"^[UW][A-Z0-9]+$")


class GroupMention(Styled):
    type: Literal["usergroup"]
    usergroup_id: str = Field(pattern=r"^S[A-Z0-9]+$")


class ChannelMention(Styled):
    type: Literal["channel"]
    channel_id: str = Field(pattern=r"^[CDG][A-Z0-9]+$")


class Broadcast(Styled):
    type: Literal["broadcast"]
    range: Literal["here", "channel", "everyone"]


class Date(Styled):
    type: Literal["date"]
    timestamp: int
    format: Filled
    url: Url = ""
    fallback: str = ""


class Emoji(Styled):
    type: Literal["emoji"]
    name: Filled
    unicode: str = Field("", pattern=r"^[0-9a-f]{2,5}(-[0-9a-f]{2,5})*$")
    skin_tone: int = 1


class Inlines(Shape):
    elements: list[
        Annotated[
            Run | Link | UserMention | GroupMention | ChannelMention | Broadcast | Date | Emoji, BY_TYPE
        ]
    ] = Field(min_length=1)


class Paragraph(Inlines):
    type: Literal["rich_text_section"]


class Quote(Inlines):
    type: Literal["rich_text_quote"]
    border: Literal[0, 1] = 0


class Preformatted(Shape):
    type: Literal["rich_text_preformatted"]
    elements: list[Annotated[Run | Link, BY_TYPE]] = Field(min_length=1)
    border: Literal[0, 1] = 0
    language: str = ""


class Listing(Shape):
    type: Literal["rich_text_list"]
    style: Literal["bullet", "ordered"]
    elements: list[Paragraph] = Field(min_length=1)
    indent: int = Field(0, ge=0, le=8)
    offset: int = Field(0, ge=0)
    border: Literal[0, 1] = 0
