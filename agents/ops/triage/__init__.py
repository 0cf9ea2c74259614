"""From a health check to a verified fix."""
