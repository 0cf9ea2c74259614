"""Rules that hold for every agent and every tool call."""
