"""Tools that an MCP server lends, and specialists that are served elsewhere."""


class Remotes:
    """What the settings name of both, opened."""
