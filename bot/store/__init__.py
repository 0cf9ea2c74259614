"""What Handrail keeps in Redis."""
