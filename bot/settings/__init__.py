"""What a team can set, in `handrail.yml` and in the environment."""
