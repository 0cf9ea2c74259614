"""Makes live the addresses on hosts that the team has listed. Every other address stays text."""

import re
from collections.abc import Collection, Iterator

from bot.slack.blocks import Block, Json, rich, run, span

LONGEST_URL = 2_000

# Narrow on purpose: with no user name, backslash or non-ASCII letter, every browser reads the same host.
_URL = re.compile(
    r"https?://([a-z0-9.-]+)(?::[0-9]{1,5})?(?:[/?#][\w.~:/?#\[\]@!$&'()*+,;=%-]*)?", re.ASCII | re.IGNORECASE
)
_PUNCTUATION = ".,;:!?'"
_ADDRESS = re.compile(r"(https?://[^\s<>\"`]+)", re.IGNORECASE)


def is_listed(url: str, hosts: Collection[str]) -> bool:
    """The whole host must match: listing one does not list its subdomains."""
    match = _URL.fullmatch(url) if len(url) <= LONGEST_URL else None
    return match is not None and match[1].lower() in map(str.lower, hosts)


def linked(block: Block, hosts: Collection[str]) -> Block:
    """The block, with links for the listed addresses in its rich text or its cells."""
    if hosts and block.json["type"] == "rich_text":
        runs = [each for element in block.json["elements"] for each in _linked(element, hosts)]
        return rich(*runs, whole=block.whole)
    if hosts and block.json["type"] == "table":
        rows = [[_cell(cell, hosts) for cell in row] for row in block.json["rows"]]
        return Block(block.json | {"rows": rows}, block.plain)
    return block


def _cell(cell: Json, hosts: Collection[str]) -> Json:
    spans = list(_linked(span(cell["text"]), hosts))
    return rich(run("section", *spans)).json if any("url" in each for each in spans) else cell


def _linked(element: Json, hosts: Collection[str]) -> Iterator[Json]:
    if "elements" in element:
        yield element | {"elements": [each for e in element["elements"] for each in _linked(e, hosts)]}
    elif element["type"] != "text":
        yield element
    else:
        for text in _ADDRESS.split(element["text"]):
            url = _without_punctuation(text)
            if is_listed(url, hosts):
                yield element | {"type": "link", "url": url, "text": url}
                text = text.removeprefix(url)
            if text:
                yield element | {"text": text}


def _without_punctuation(address: str) -> str:
    """What ends the sentence, or closes a bracket around the address, is no part of it."""
    address = address.rstrip(_PUNCTUATION)
    unopened = address.count(")") - address.count("(")
    closing = len(address) - len(address.rstrip(")"))
    return address[: len(address) - max(min(unopened, closing), 0)].rstrip(_PUNCTUATION)
