"""Files that people write: read as they save them, and each mistake given its line."""
