"""Everything that speaks Slack: payloads in, messages out."""
