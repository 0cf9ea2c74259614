"""Saved questions: reviewed SQL, each in a `.sql` file that starts with YAML in `--` comments."""

import re
from collections.abc import Collection
from functools import cached_property
from itertools import takewhile
from pathlib import Path

import yaml
from pydantic import Field, JsonValue

from agents.analytics import phrases
from agents.analytics.catalog import Catalog
from agents.analytics.files import reading
from agents.analytics.parameters import Parameter
from agents.analytics.sql.guard import check
from agents.data import Data
from agents.errors import SettingsError, did_you_mean


class _Header(Data, frozen=True):
    title: str = Field(min_length=1)
    expert: str
    """An expert's key."""
    phrases: tuple[str, ...] = Field(min_length=1)
    """The first has no slots, so it can go on a button. The title counts as one more."""
    parameters: dict[str, Parameter] = {}


class SavedQuestion(_Header, frozen=True):
    name: str
    sql: str
    tables: frozenset[str]
    """Each as `dataset.table`."""

    @cached_property
    def patterns(self) -> tuple[re.Pattern[str], ...]:
        return tuple(phrases.pattern(phrase, self.parameters) for phrase in (*self.phrases, self.title))

    @cached_property
    def features(self) -> frozenset[str]:
        return phrases.features(" ".join((self.title, *self.phrases)))

    def match(self, message: str) -> dict[str, JsonValue] | None:
        """The values in the slots, if the message, in canonical form, is one of the phrases."""
        for pattern in self.patterns:
            if found := pattern.fullmatch(message):
                return {name: self._value(name, text) for name, text in found.groupdict().items()}
        return None

    def _value(self, name: str, text: str) -> JsonValue:
        parameter = self.parameters[name]
        if parameter.choices:
            return next(choice for choice in parameter.choices if phrases.canonical(choice) == text)
        if parameter.type == "DATE":
            return text
        return int(text) if parameter.type == "INT64" else float(text)


def load_questions(folder: Path, catalog: Catalog, experts: Collection[str]) -> tuple[SavedQuestion, ...]:
    """Every `.sql` file of the folder, in order of name. `experts` are the keys that they may name."""
    questions: list[SavedQuestion] = []
    for path in sorted(folder.glob("*.sql")):
        with reading(path) as text:
            question = _parse(path.stem, text, catalog)
            if question.expert not in experts:
                raise SettingsError(f"no expert {question.expert}. {did_you_mean(question.expert, experts)}")
            _check_phrases(question)
            for other in questions:
                _check_distinct(question, other)
        questions.append(question)
    return tuple(questions)


def _parse(name: str, text: str, catalog: Catalog) -> SavedQuestion:
    lines = text.split("\n")
    comments = list(takewhile(lambda line: line.startswith("--"), lines))
    fields = yaml.safe_load("\n".join(line[2:] for line in comments))
    if not isinstance(fields, dict):
        raise SettingsError("it must start with `-- title:`, `-- expert:` and `-- phrases:` lines.")
    header = _Header.model_validate(fields)
    # The header is checked along with the query so that a position in an error is the file's own.
    query = check(text, catalog)
    if undeclared := sorted(query.parameters - header.parameters.keys()):
        raise SettingsError(
            f"the query uses @{undeclared[0]}. Declare it, in lower case, under `parameters`."
        )
    if unused := sorted(header.parameters.keys() - query.parameters):
        raise SettingsError(f"the query does not use the parameter {unused[0]}. Remove it.")
    sql = "\n".join(lines[len(comments) :]).strip()
    tables = frozenset(table.name for table in query.tables)
    return SavedQuestion(**dict(header), name=name, sql=sql, tables=tables)


def _check_phrases(question: SavedQuestion) -> None:
    if phrases.SLOT.search(question.phrases[0] + question.title):
        raise SettingsError("the title and the first phrase go on buttons, so they cannot have slots.")
    if not all(map(phrases.canonical, question.phrases)):
        raise SettingsError("a phrase is empty.")
    for name, parameter in question.parameters.items():
        if parameter.default is None:
            raise SettingsError(f"the parameter {name} needs a default, for the first phrase to run.")
    question.patterns  # noqa: B018 (a bad slot should stop start-up, not a later message)


def _check_distinct(question: SavedQuestion, other: SavedQuestion) -> None:
    if question.sql == other.sql:
        raise SettingsError(f"{other.name}.sql has the same query. Put all the phrases in one file.")
    for first, second in ((question, other), (other, question)):
        for phrase in (*first.phrases, first.title):
            message = phrases.canonical(phrase)
            if second.match(message) is not None or message in map(phrases.canonical, second.phrases):
                raise SettingsError(f'"{phrase}" would also run {other.name}.sql. Reword one of them.')
