"""From Alertmanager's webhook to one thread for each alert group."""
