"""What happened before: incidents, changes and people's notes."""
