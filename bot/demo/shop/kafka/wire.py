"""Kafka's primitive types, as they were before the protocol's flexible versions."""

import io
import struct
from collections.abc import Iterable


def int16(number: int) -> bytes:
    return struct.pack(">h", number)


def int32(number: int) -> bytes:
    return struct.pack(">i", number)


def int64(number: int) -> bytes:
    return struct.pack(">q", number)


def string(text: str | None) -> bytes:
    return int16(-1) if text is None else int16(len(text.encode())) + text.encode()


def sized(content: bytes) -> bytes:
    return int32(len(content)) + content


def array(items: Iterable[bytes]) -> bytes:
    parts = list(items)
    return int32(len(parts)) + b"".join(parts)


class Reader(io.BytesIO):
    def number(self, size: int) -> int:
        return int.from_bytes(self.read(size), signed=True)

    def string(self) -> str:
        return self.read(max(0, self.number(2))).decode()

    def items(self) -> range:
        """One step for each item of the array that follows."""
        return range(self.number(4))

    def null_array(self) -> bool:
        """Reads past the next array only if it is null."""
        if self.number(4) == -1:
            return True
        self.seek(-4, io.SEEK_CUR)
        return False
