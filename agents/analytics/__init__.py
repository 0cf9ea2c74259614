"""Questions about data: the SQL orchestrator, its experts and the warehouse."""
