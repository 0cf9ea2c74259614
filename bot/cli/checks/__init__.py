"""What `handrail doctor` checks. Nothing here writes anywhere."""
