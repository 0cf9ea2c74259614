"""What Handrail knows: agents, their tools and the systems that they read."""
