"""From the settings to `Remotes`. A library is imported only if they name something that needs it."""

from collections.abc import Collection, Mapping

from agents.errors import SettingsError, did_you_mean
from agents.extras import require
from agents.ops.journal.tools import JOURNAL
from agents.ops.remote import Remotes
from agents.ops.remote.settings import A2aPeer, McpServer
from agents.ops.system import specialists_of
from agents.ops.systems import SYSTEMS


def remotes_of(
    mcp: Mapping[str, McpServer],
    a2a: Mapping[str, A2aPeer],
    systems: Collection[str],
    served: str | None = None,
) -> Remotes:
    """Contacts nothing. A specialist's MCP servers are called by the process that runs it."""
    servable = specialists_of(SYSTEMS)
    borrowers = servable | {JOURNAL.agent: JOURNAL}
    for name in [*a2a, *filter(None, [served])]:
        _require_among("AGENT" if name == served else "a2a", name, servable, "be served apart")
    for name, server in mcp.items():
        _require_among(f"mcp.{name}.agent", server.agent, borrowers, "borrow tools")
    names = [*systems, *mcp, *a2a]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise SettingsError(
            f"{twice} names two of `systems`, `mcp` and `a2a`, which share `access`. Rename one."
        )

    here = {name: s for name, s in mcp.items() if (s.agent == served if served else s.agent not in a2a)}
    lenders = tuple(
        require(f"{__package__}.lender", "mcp").Lender(name, server, borrowers[server.agent])
        for name, server in here.items()
    )
    peers = {
        name: require(f"{__package__}.peer", "a2a").Peer(name, peer)
        for name, peer in a2a.items()
        if not served
    }
    return Remotes(lenders, peers, served)


def _require_among(key: str, agent: str, able: Collection[str], to: str) -> None:
    if agent not in able:
        raise SettingsError(f"{key}: {agent} is not a specialist that can {to}. {did_you_mean(agent, able)}")
