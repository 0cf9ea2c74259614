"""How each system in reach is doing, right now."""

import asyncio

from agents.ops.findings import Finding
from agents.ops.fleet import Fleet
from agents.requests import Access


async def check_systems(fleet: Fleet, access: Access) -> dict[str, list[Finding]]:
    """Each system's findings by its name, worst first. It takes as long as the slowest."""
    links = fleet.within(access)
    found = await asyncio.gather(*(link.check() for link in links))
    return {link.name: findings for link, findings in zip(links, found, strict=True)}
