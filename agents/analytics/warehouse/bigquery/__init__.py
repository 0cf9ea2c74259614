"""BigQuery. Google's libraries are slow to import, so `connect` is imported only when it is chosen."""
