"""The `triage` orchestrator, for `adk web adk_apps`."""

from bot.cli.adk_web import load

app = load("triage")
