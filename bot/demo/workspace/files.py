"""Files that the app uploads, in Slack's three steps: ask for a URL, send the bytes, share."""

import mimetypes
import secrets
from dataclasses import dataclass, field, replace

from bot.demo.workspace.wire import Json, Refusal

MOST_BYTES = 1024**3
_MOST_SNIPPET_BYTES = 1024**2
_MOST_ALT_TEXT = 1000


@dataclass(frozen=True)
class File:
    name: str
    title: str
    content: bytes = field(repr=False)
    id: str = ""
    alt_text: str = ""

    def as_json(self) -> Json:
        return {
            "id": self.id,
            "name": self.name,
            "title": self.title,
            "mimetype": mimetypes.guess_type(self.name)[0] or "application/octet-stream",
            "filetype": self.name.rpartition(".")[2].lower() if "." in self.name else "binary",
            "size": len(self.content),
        } | ({"alt_txt": self.alt_text} if self.alt_text else {})


class Uploads:
    """Those that have been started and not completed."""

    def __init__(self) -> None:
        self._files: dict[str, File] = {}
        self._lengths: dict[str, int] = {}

    def start(self, args: Json) -> str:
        if not (given := str(args["length"])).isdecimal():
            raise Refusal("invalid_arguments", "length must be a whole number")
        if not (length := int(given)):
            raise Refusal("missing_argument", "a file cannot be empty")
        if length > MOST_BYTES:
            raise Refusal("file_upload_size_restricted", "a file can hold 1 GB")
        if args.get("snippet_type") and length > _MOST_SNIPPET_BYTES:
            raise Refusal("snippet_too_large", "a snippet can hold 1 MB")
        if len(alt_text := str(args.get("alt_txt", ""))) > _MOST_ALT_TEXT:
            raise Refusal("alt_txt_too_large", f"alt_txt can hold {_MOST_ALT_TEXT} characters")
        file = File(args["filename"], args["filename"], b"", f"F{secrets.token_hex(10).upper()}", alt_text)
        self._files[file.id], self._lengths[file.id] = file, length
        return file.id

    def length_of(self, file_id: str) -> int:
        if file_id not in self._files:
            raise Refusal("file_not_found", f"no upload {file_id} is under way")
        return self._lengths[file_id]

    def receive(self, file_id: str, content: bytes) -> None:
        if len(content) != (length := self.length_of(file_id)):
            raise Refusal("length_mismatch", f"the body is not the {length} bytes that were announced")
        self._files[file_id] = replace(self._files[file_id], content=content)

    def complete(self, entries: object) -> list[File]:
        """Each upload can be completed once."""
        if not isinstance(entries, list) or not entries:
            raise Refusal("invalid_arguments", "files must be a JSON array of at least one file")
        files = [self._received(entry) for entry in entries]
        for file in files:
            self._files.pop(file.id, None)
        return files

    def _received(self, entry: object) -> File:
        if not isinstance(entry, dict) or not isinstance(entry.get("id"), str):
            raise Refusal("invalid_arguments", "each of files needs an id")
        if not (file := self._files.get(entry["id"])) or not file.content:
            raise Refusal("file_not_found", f"{entry['id']} was never sent, or is already complete")
        return replace(file, title=str(entry.get("title") or file.title))
