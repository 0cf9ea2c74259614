"""The real app against a stand-in Slack workspace and a simulated shop."""
