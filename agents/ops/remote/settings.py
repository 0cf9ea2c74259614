"""The `mcp` and `a2a` sections of handrail.yml."""

from agents.data import Data


class McpServer(Data, frozen=True):
    url: str


class A2aPeer(Data, frozen=True):
    url: str
