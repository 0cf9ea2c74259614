"""What Handrail's account on a system may do, found out without changing anything."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from agents.errors import Mistake, Refused


class Gap(NamedTuple):
    """Something that the account lacks, or has and should not."""

    summary: str
    advice: str
    vital: bool = True


class Permissions(NamedTuple):
    granted: str
    """What to say when no vital gap is found: `may read logs`."""
    gaps: Sequence[Gap] = ()


async def refused_among(reads: Mapping[str, Callable[[], Awaitable[object]]]) -> list[Gap]:
    """For a system that cannot be asked what it allows. Each key follows the word "cannot"."""
    gaps = []
    for doing, read in reads.items():
        try:
            await read()
        except (Refused, Mistake) as error:
            gaps.append(Gap(f"cannot {doing}", str(error)))
    return gaps
