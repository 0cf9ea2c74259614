"""Handrail against what a team would build from ADK alone."""
