"""How people reach Handrail, and what it remembers."""
