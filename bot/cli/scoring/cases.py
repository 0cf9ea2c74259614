"""The case file: what it can say, and errors that give the file, the line and the fix."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import yaml
from pydantic import (
    BeforeValidator,
    JsonValue,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from agents.data import Data
from agents.errors import Mistake, did_you_mean
from agents.plans import Call
from bot.settings.schema import ChannelId
from bot.slack.manifest import ORCHESTRATOR_OF

PACKAGED = Path(__file__).with_name("cases.yml")

Place = tuple[str | int, ...]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
AnyOf = Annotated[
    tuple[Words, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]

_HASH_WORD = re.compile(r" +(#[^\s\0]+)")
_AS_BLOCK = "write `|` after its key and the text on the next line, indented."
_SHAPES = {
    "missing": "this key is required",
    "model_type": "write keys and values here, each as `key: value`",
    "string_type": "write text here, in quotes if it is a number or a date",
    "string_too_short": "it is empty. Give a value, or remove the key",
    "tuple_type": "write a list, with `- ` before each item",
}


class Query(Data, frozen=True):
    sql: Words
    parameters: dict[str, JsonValue] = {}


Reference = Annotated[
    Query | None, BeforeValidator(lambda given: given if isinstance(given, dict) else {"sql": given})
]


class Exchange(Data, frozen=True):
    """One message, and what should come of it."""

    ask: Words
    agent: AnyOf = ()
    tool: AnyOf = ()
    rows: Reference = None
    ordered: bool = False
    not_rows: Reference = None
    first_try: Call | None = None
    """A faulty call, made in the model's name before the model is asked anything."""
    proposal: Call | None = None

    @field_validator("ask")
    @classmethod
    def _is_a_question(cls, ask: str) -> str:
        command, *rest = ask.split(maxsplit=1)
        if command.startswith("/") and command not in ORCHESTRATOR_OF:
            raise ValueError(f"there is no command {command}. {did_you_mean(command, ORCHESTRATOR_OF)}")
        if command.startswith("/") and not rest and ORCHESTRATOR_OF[command] != "triage":
            raise ValueError(f"add a question after {command}")
        return ask

    @model_validator(mode="after")
    def _has_rows_to_order(self) -> Self:
        if self.ordered and not self.rows:
            raise ValueError("`ordered` is about `rows`. Add a query under `rows`, or remove it")
        return self


class Case(Exchange, frozen=True):
    channel: ChannelId | None = None
    then: tuple[Exchange, ...] = ()

    @property
    def exchanges(self) -> tuple[Exchange, ...]:
        return (self, *self.then)


@dataclass(frozen=True)
class CaseFile:
    path: Path
    cases: tuple[Case, ...]
    lines: dict[Place, int]

    def line(self, place: Place) -> int:
        while place and place not in self.lines:
            place = place[:-1]
        return self.lines.get(place, 1)

    def where(self, place: Place) -> str:
        keys = ".".join(part for part in place if isinstance(part, str))
        return f"{self.path}:{self.line(place)}" + (f": {keys}" if keys else "")

    def exchanges(self) -> Iterator[tuple[Place, Case, Exchange]]:
        for index, case in enumerate(self.cases):
            yield (index,), case, case
            yield from (((index, "then", turn), case, each) for turn, each in enumerate(case.then))


class _Loader(yaml.SafeLoader):
    """A date is an argument like any other, and reaches a tool as text."""

    yaml_constructors = yaml.SafeLoader.yaml_constructors | {
        "tag:yaml.org,2002:timestamp": yaml.SafeLoader.construct_yaml_str
    }


def read_cases(path: Path) -> CaseFile:
    content, places = _parsed(path)
    file = CaseFile(path, (), {})
    for place, line, value in places:
        # YAML keeps the last of two equal keys, so a forgotten dash would silently drop a case.
        if place in file.lines:
            raise Mistake(f"{path}:{line}: {place[-1]} is given twice. Start each case with `- `.")
        file.lines[place] = line
        if problem := _lost(place, value):
            raise Mistake(f"{file.where(place)}: {problem}")
    if not content:
        raise Mistake(f"{path}: it holds no case. Write one as: - ask: /sql QUESTION")
    try:
        return CaseFile(path, TypeAdapter(tuple[Case, ...]).validate_python(content), file.lines)
    except ValidationError as error:
        raise Mistake("\n".join(f"{file.where(e['loc'])}: {_explain(e)}" for e in error.errors())) from None


def _parsed(path: Path) -> tuple[object, list[tuple[Place, int, yaml.Node]]]:
    try:
        content = path.read_bytes()
        return yaml.load(content, _Loader), list(_places(yaml.compose(content, _Loader), ()))
    except OSError as error:
        raise Mistake(f"Cannot read {path} ({error.strerror}). Check the path.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        fix = f'Indent with spaces. If a text holds ": " or starts with a quote, {_AS_BLOCK}'
        raise Mistake(f"{path}:{line}: {error.problem}. {fix}") from None
    except yaml.YAMLError:
        raise Mistake(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise Mistake(f"{path}: an alias refers to itself. Write its value out.") from None


def _places(node: yaml.Node | None, place: Place) -> Iterator[tuple[Place, int, yaml.Node]]:
    """Each key and item under a node, with its line and its value."""
    children = []
    if isinstance(node, yaml.MappingNode):
        children = [(key.value, key, value) for key, value in node.value]
    elif isinstance(node, yaml.SequenceNode):
        children = [(index, item, item) for index, item in enumerate(node.value)]
    for name, start, value in children:
        yield (*place, name), start.start_mark.line + 1, value
        yield from _places(value, (*place, name))


def _lost(place: Place, value: yaml.Node) -> str:
    """What YAML would drop without a word."""
    if value.tag.endswith(":null") and not {"parameters", "arguments"} & set(place[:-1]):
        return f"{_SHAPES['string_too_short']}."
    end = value.end_mark
    is_bare = isinstance(value, yaml.ScalarNode) and value.style is None
    if is_bare and (cut := _HASH_WORD.match(end.buffer or "", end.pointer)):
        return f"the rest of the line, from {cut[1]}, would be lost as a comment. To keep it, {_AS_BLOCK}"
    return ""


def _explain(error: ErrorDetails) -> str:
    if error["type"] == "extra_forbidden":
        *above, key = (part for part in error["loc"] if isinstance(part, str))
        shapes: dict[str, type[Data]] = {"": Case, "then": Exchange, "rows": Query, "not_rows": Query}
        shape = shapes.get(above[-1] if above else "", Call)
        return f"unknown key. {did_you_mean(key, shape.model_fields)}"
    problem = _SHAPES.get(error["type"], error["msg"].removeprefix("Value error, "))
    return problem.replace("Input should", "it should") + ("" if problem.endswith((".", "?")) else ".")
