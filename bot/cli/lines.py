"""Standard input, a line at a time."""

import asyncio
import sys
from collections.abc import AsyncIterator


async def input_lines() -> AsyncIterator[str]:
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        yield line.decode("utf-8-sig", errors="replace").strip()
