"""An MCP server or a peer counts as a system: a narrowed place reaches only those that it lists."""

from agents.errors import Refused
from agents.requests import Access


def require_in_reach(name: str, access: Access) -> None:
    if not access.allows_system(name):
        raise Refused(
            f"{name} cannot be reached from here. "
            "Ask in a channel that has it, or have an admin add it to this channel's `access`."
        )
