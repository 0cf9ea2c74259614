"""A Markdown file, split at its headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from agents.data import Data
from agents.ops.runbooks.glossary import found_by, spaced
from agents.ops.terms import Word, identifiers, words_sought

LONGEST_PASSAGE = 2_500

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(?=[\w\"'#-])(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_TITLE = re.compile(r"""^title[ \t]*[:=][ \t]*["']?(.+?)["']?$""", re.M)


class Passage(Data, frozen=True):
    file: str
    """Relative to the folder."""
    heading: str
    """With those above it: `Checkout > Pods crash after a deploy`."""
    text: str


@dataclass(frozen=True)
class Section:
    passage: Passage
    headings: list[list[Word]]
    """Its own, and those above it but for one as broad as `Checkout`."""
    headed_by: set[str]
    """The terms of its headings, and of its file's name and title."""
    terms: set[str]
    """Those, and the terms of its text and its file's front matter."""
    labels: list[Word]
    """The parts of any name such as `KubeJobFailed` that it stands under."""

    @cached_property
    def lines(self) -> list[set[str]]:
        """The terms of each line that would be shown, with those of its headings."""
        shown = self.passage.text[:LONGEST_PASSAGE].splitlines()
        return [found_by(line) | self.headed_by for line in shown]


def sections_of(name: str, text: str) -> Iterator[Section]:
    matter = ""
    if front := _FRONT_MATTER.match(text):
        matter, text = front[2], text[front.end() :]
    title = found[1] if (found := _TITLE.search(matter)) else Path(name).stem
    for headings, body in _split(text):
        *above, own = (words_sought(heading) for heading in (title, *headings))
        head = "\n".join([str(Path(name).with_suffix("")), title, *headings])
        yield Section(
            Passage(file=name, heading=" > ".join(headings) or title, text=body),
            headings=[*(words for words in above if len(words) > 1), own],
            headed_by=found_by(head),
            terms=found_by(f"{head}\n{matter}\n{body}"),
            labels=words_sought(spaced(" ".join(identifiers(head)))),
        )


def share(words: Sequence[Word], terms: set[str]) -> float:
    return sum(word <= terms for word in words) / len(words) if words else 0


def _split(text: str) -> Iterator[tuple[list[str], str]]:
    """Each stretch of text, with the headings that it stands under."""
    lines, tokens = text.split("\n"), MarkdownIt().parse(text)
    above: dict[str, str] = {}
    start = 0
    for token, content in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            if body := "\n".join(lines[start : token.map[0]]).strip():
                yield list(above.values()), body
            above = {tag: each for tag, each in above.items() if tag < token.tag} | {
                token.tag: _plain(content)
            }
            start = token.map[1]
    if body := "\n".join(lines[start:]).strip():
        yield list(above.values()), body


def _plain(inline: Token) -> str:
    pieces = (
        " " if t.type == "softbreak" else t.content for t in inline.children or () if t.type != "html_inline"
    )
    return "".join(pieces).strip()
