"""Scores which runbook section triage quotes."""
