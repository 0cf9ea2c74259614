"""A model's Markdown as rich text. Slack's own `markdown` block would make its mentions and links live."""

from collections.abc import Iterator, Sequence
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from bot.slack.blocks import TEXT_LIMIT, Block, Json, pieces, rich, run, span, verbatim

_STYLES = {"strong": "bold", "em": "italic", "s": "strike"}
_DEEPEST_INDENT = 6


def from_markdown(text: str) -> list[Block]:
    # markdown-it drops what is nested past its limit, and nobody nests that deep on purpose.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 60}).enable(["strikethrough", "table"])
    tokens = parser.parse(text)
    if any(token.level > 40 for token in tokens):
        return verbatim(text)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    blocks = [block for node in SyntaxTreeNode(tokens).children for block in _blocks(node, lines)]
    return blocks or verbatim(text or " ")


def _blocks(node: SyntaxTreeNode, lines: Sequence[str]) -> list[Block]:
    match node.type:
        case "hr":
            return []
        case "fence" | "code_block":
            return verbatim(node.content.rstrip("\n"))
        case "table":
            # Only a tool's rows are drawn as a table, so a model's cannot pass for one.
            start, end = node.map or (0, 0)
            return verbatim("\n".join(lines[start:end]))
        case "bullet_list" | "ordered_list":
            return _list_blocks(node)
        case "blockquote":
            return _paragraphs("quote", _spans(node))
        case _:
            return _paragraphs("section", _spans(node, ("bold",) if node.type == "heading" else ()))


def _paragraphs(kind: Literal["section", "quote"], spans: Iterator[Json]) -> list[Block]:
    groups: list[list[Json]] = [[]]
    length = 0
    for each in spans:
        if length + len(each["text"]) > TEXT_LIMIT:
            groups.append([])
            length = 0
        groups[-1].append(each)
        length += len(each["text"])
    return [rich(run(kind, *group)) for group in groups if group]


def _list_blocks(node: SyntaxTreeNode) -> list[Block]:
    block = rich(*_list_runs(node, 0))
    return [block] if len(block.plain) <= TEXT_LIMIT else _paragraphs("section", _spans(node))


def _list_runs(node: SyntaxTreeNode, depth: int) -> Iterator[Json]:
    """Slack's lists do not nest: each item is a list of its own, with an indent and a number."""
    style = "ordered" if node.type == "ordered_list" else "bullet"
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        inner = [child for child in item.children if child.type.endswith("_list")]
        text = run("section", *_lines([child for child in item.children if child not in inner], ()))
        offset = {"offset": max(number - 1, 0)} if style == "ordered" else {}
        indent = min(depth, _DEEPEST_INDENT)
        yield {"type": "rich_text_list", "style": style, "indent": indent, "elements": [text], **offset}
        for child in inner:
            yield from _list_runs(child, depth + 1)


def _lines(nodes: Sequence[SyntaxTreeNode], styles: tuple[str, ...]) -> Iterator[Json]:
    for index, node in enumerate(nodes):
        if index:
            yield span("\n")
        yield from _spans(node, styles)


def _spans(node: SyntaxTreeNode, styles: tuple[str, ...] = ()) -> Iterator[Json]:
    if node.type in ("softbreak", "hardbreak"):
        yield span("\n")
    elif node.type in ("text", "code_inline", "fence", "code_block"):
        code = () if node.type == "text" else ("code",)
        yield from (span(piece, *styles, *code) for piece in pieces(node.content))
    elif node.type == "list_item":
        yield span(f"{node.info}. " if node.info else "• ")
        yield from _lines(node.children, styles)
    elif node.block and node.type != "inline":
        yield from _lines(node.children, styles)
    else:
        inner = (*styles, _STYLES[node.type]) if node.type in _STYLES else styles
        for child in node.children:
            yield from _spans(child, inner)
        yield from _address(node)


def _address(node: SyntaxTreeNode) -> Iterator[Json]:
    """A link's address is shown, as text, so that a label cannot disguise it."""
    address = node.attrs.get("href") or node.attrs.get("src")
    if address and node.markup != "autolink":
        yield from map(span, pieces(f" ({address})"))
