"""YAML as it arrives from a web page, a chat or a word processor."""

import re
from typing import Any

import yaml

from agents.documents.text import INVISIBLE, ODD_SPACE
from agents.errors import SettingsError

TEXT = "tag:yaml.org,2002:str"
MERGE = "tag:yaml.org,2002:merge"

# A tab that indents has no agreed width, so it alone is not taken for a space.
_TABS = re.compile(r"(?P<indent>^[ \t]+(?=[^\s#]))|\t", re.MULTILINE)
_CURLY = r"""(?:[“”„]((?:(?![“”]).)*)[“”"]|[‘’‚]((?:(?![‘’](?!\w)).)*)[‘’'])"""
_ENDS = r"\s*(?:$|\0|:\s|\s#)"
_CURLY_IN_BLOCK = re.compile(rf"{_CURLY}(?={_ENDS})", re.MULTILINE)
_CURLY_IN_FLOW = re.compile(rf"{_CURLY}(?={_ENDS}|\s*[,:\]}}])", re.MULTILINE)
# PyYAML quotes what it could not read, and that may be a password.
_QUOTED_INPUT = re.compile(r"""(?:(?<=alias)|(?<=handle)|(?<=anchor)|(?<=the tag)) ['"].*""")


class _Loader(yaml.SafeLoader):
    """The scanner finds structure with `peek` and copies content with `prefix`.

    So an odd space is a space where it separates, and is kept as it is inside a value.
    """

    def __init__(self, text: str) -> None:
        super().__init__(INVISIBLE.sub("", text))
        self._shape = _TABS.sub(lambda found: found["indent"] or " ", ODD_SPACE.sub(" ", self.buffer))

    def peek(self, index: int = 0) -> str:
        return self._shape[self.pointer + index]

    def scan_plain(self) -> Any:
        found = (_CURLY_IN_FLOW if self.flow_level else _CURLY_IN_BLOCK).match(self.buffer, self.pointer)
        if not found:
            return super().scan_plain()
        start = self.get_mark()
        self.forward(len(found[0]))
        return yaml.ScalarToken(found[1] or found[2] or "", False, start, start, style='"')


def compose(text: str) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        raise explain(error) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise SettingsError(f"line {line}: it holds a control character. Retype the line.") from None
    except (RecursionError, OverflowError, ValueError):
        raise SettingsError("it cannot be read as YAML. Check its brackets and backslashes.") from None
    for node in descendants(root):
        if isinstance(node, yaml.MappingNode):
            _settle_keys(node)
        elif node.tag.endswith((":timestamp", ":int", ":value")) and not _is_what_it_looks_like(node):
            node.tag = TEXT
    return root


def explain(error: yaml.MarkedYAMLError) -> SettingsError:
    mark, opened = error.problem_mark, error.context_mark
    line = mark.line + 1 if mark else 1
    if mark and "\t" in re.findall(r"^\s*", "".join((mark.buffer or "").split("\n")[mark.line :][:1]))[0]:
        return SettingsError(f"line {line}: it is indented with a tab. Indent with spaces.")
    problem = _QUOTED_INPUT.sub("", str(error.problem))
    since = f" in what starts on line {opened.line + 1}" if opened and opened.line + 1 != line else ""
    return SettingsError(
        f"line {line}: invalid YAML{since}: {problem}. "
        "Check the indents, and quote a value that starts with a symbol or holds a colon."
    )


def descendants(root: yaml.Node | None) -> list[yaml.Node]:
    """Each once, though an alias may repeat a node, or put one inside itself."""
    found = [root] if root else []
    seen = set(found)
    for node in found:
        inside = node.value if isinstance(node, yaml.CollectionNode) else []
        for child in [value for _, value in inside] if isinstance(node, yaml.MappingNode) else inside:
            if child not in seen:
                seen.add(child)
                found.append(child)
    return found


def _settle_keys(mapping: yaml.MappingNode) -> None:
    """A key is text, even `on` or `404`. Of two equal ones YAML keeps the last, which would drop a rule."""
    lines: dict[str, int] = {}
    for key, value in mapping.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise SettingsError(f"line {line}: a key must be a name. Check the brackets.")
        if key.style is None and ":" in key.value and value.value == "":
            raise SettingsError(f"line {line}: {key.value.partition(':')[0]}: put a space after the colon.")
        if key.value in lines:
            raise SettingsError(
                f"line {line}: {key.value} is given twice, first on line {lines[key.value]}. Keep one."
            )
        lines[key.value] = line
        key.tag = MERGE if key.tag == MERGE else TEXT


def _is_what_it_looks_like(node: yaml.Node) -> bool:
    """2026-13-45 looks like a date."""
    try:
        yaml.SafeLoader("").construct_document(node)
    except (ValueError, AttributeError, IndexError, yaml.YAMLError):
        return False
    return True
