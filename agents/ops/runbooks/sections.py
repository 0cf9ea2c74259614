"""A Markdown file, split at its headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from agents.data import Data
from agents.ops.runbooks.glossary import as_meant, spaced
from agents.ops.terms import Word, identifiers, spellings, terms_in, words_sought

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
    head: str
    """Its file's name and title, and its headings."""
    headings: list[list[Word]]
    """Its own, and those above it but for one as broad as `Checkout`."""
    headed_by: set[str]
    """The terms of its `head`."""
    named_by: set[str]
    """Those, and the terms of its file's front matter."""
    terms: set[str]

    @cached_property
    def labels(self) -> list[Word]:
        """The parts of any name such as `KubeJobFailed` that it stands under."""
        return words_sought(spaced(" ".join(identifiers(self.head))))

    @cached_property
    def subject(self) -> set[str]:
        """The terms of its `head`, less those that mislead."""
        return as_meant(self.head)

    @cached_property
    def lines(self) -> list[set[str]]:
        """The terms of each line that would be shown, with those of its `head`."""
        return [self.subject | as_meant(line) for line in self.passage.text[:LONGEST_PASSAGE].splitlines()]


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
            head=head,
            headings=[*(words for words in above if len(words) > 1), own],
            headed_by=_terms(head),
            named_by=_terms(f"{head}\n{matter}"),
            terms=_terms(f"{head}\n{matter}\n{body}"),
        )


def _terms(text: str) -> set[str]:
    return terms_in("\n".join(spellings(text)))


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
