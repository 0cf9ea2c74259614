"""Decides whether Slack would take a message's content."""

import copy
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from pydantic import ValidationError
from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block

from bot.demo.workspace.blocks import MessageBlocks
from bot.demo.workspace.elements import Shape
from bot.demo.workspace.reading import rows_of
from bot.demo.workspace.wire import Json, Refusal, objects_in

_MOST_PER_MESSAGE = {"table": 1, "data_visualization": 2}
_MOST_CELL_TEXT = {"table": 10_000, "data_table": 20_000}
_MOST_MARKDOWN = 12_000
_MOST_BLOCK_TEXT = 13_200  # Slack documents no such limit; this is where it has been seen to refuse.
_TEXT_CUT = 40_000
_OFF = (False, "0", "false")


def content_of(args: Json, *, most_text: int | None = None) -> Json:
    """The fields of a `Message` that these arguments ask for, or a `Refusal`."""
    text, blocks = args.get("text") or "", args.get("blocks") or []
    if markdown := args.get("markdown_text"):
        if text or blocks:
            raise Refusal("markdown_text_conflict", "markdown_text cannot go with text or blocks")
        blocks = [{"type": "markdown", "text": markdown}]
    if not isinstance(text, str):
        raise Refusal("invalid_arguments", "text must be a string")
    if not text.strip() and not blocks:
        raise Refusal("no_text", "the message has neither text nor blocks")
    if most_text and len(text) > most_text:
        raise Refusal("msg_too_long", f"text has {len(text)} characters; the limit is {most_text}")
    check_blocks(blocks)
    content = {"text": text[:_TEXT_CUT], "blocks": blocks, "link_names": is_set(args, "link_names")}
    content["links_bare_text"] = args.get("parse") != "none"
    content["unfurl"] = any(args.get(flag) not in _OFF for flag in ("unfurl_links", "unfurl_media"))
    return content | ({"metadata": _metadata(args["metadata"])} if "metadata" in args else {})


def is_set(args: Json, flag: str) -> bool:
    return args.get(flag) in (True, "1", "true")


def check_blocks(blocks: object) -> None:
    if not isinstance(blocks, list):
        raise Refusal("invalid_blocks_format", "blocks must be a JSON array")
    if fault := fault_in(blocks, MessageBlocks):
        raise Refusal("invalid_blocks", fault)
    counted = objects_in([block for block in blocks if block["type"] != "data_table"])
    length = sum(len(node["text"]) for node in counted if isinstance(node.get("text"), str))
    if length > _MOST_BLOCK_TEXT:
        raise Refusal(
            "msg_blocks_too_long", f"blocks hold {length} characters; the limit is {_MOST_BLOCK_TEXT}"
        )


def fault_in(blocks: list[Json], surface: type[Shape]) -> str | None:
    # Each check relies on the shapes that the ones before it have accepted.
    checks = _shape_faults(blocks, surface), _sdk_faults(blocks), _total_faults(blocks), _repeated_ids(blocks)
    return next(chain(*checks), None)


def _shape_faults(blocks: list[Json], surface: type[Shape]) -> Iterator[str]:
    try:
        surface.model_validate({"blocks": blocks})
    except ValidationError as error:
        yield from (f"{fault['msg']} [at /{'/'.join(map(str, fault['loc']))}]" for fault in error.errors())


def _sdk_faults(blocks: list[Json]) -> Iterator[str]:
    for index, block in enumerate(copy.deepcopy(blocks)):
        try:
            if parsed := Block.parse(block):
                parsed.to_dict()
        except SlackObjectFormationError as error:
            yield f"{error} [at /blocks/{index}]"


def _total_faults(blocks: list[Json]) -> Iterator[str]:
    def all_of(kind: str) -> list[Json]:
        return [node for node in objects_in(blocks) if node.get("type") == kind]

    for kind, most in _MOST_PER_MESSAGE.items():
        if len(all_of(kind)) > most:
            yield f"a message can hold at most {most} of {kind}"
    for kind, most in _MOST_CELL_TEXT.items():
        if sum(len(cell) for table in all_of(kind) for row in rows_of(table) for cell in row) > most:
            yield f"the cells of {kind} hold more than {most} characters"
    if sum(len(block["text"]) for block in all_of("markdown")) > _MOST_MARKDOWN:
        yield f"markdown blocks hold more than {_MOST_MARKDOWN} characters"


def _repeated_ids(blocks: list[Json]) -> Iterator[str]:
    for key, scope in [("block_id", blocks), *(("action_id", block) for block in blocks)]:
        uses = Counter(node[key] for node in objects_in(scope) if key in node)
        yield from (f"{key} {name!r} is used {count} times" for name, count in uses.items() if count > 1)


def _metadata(metadata: object) -> Json | None:
    match metadata:
        case {"event_type": str(kind), "event_payload": dict(payload)}:
            return {"event_type": kind, "event_payload": payload}
        case dict() if not metadata:
            return None
    raise Refusal("invalid_metadata_format", "metadata needs an event_type and an event_payload object")
