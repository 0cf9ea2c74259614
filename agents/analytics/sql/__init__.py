"""Reading SQL, and deciding whether it may run."""
