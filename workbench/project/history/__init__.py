"""The SQLite history: revisions, runs and what later checks reuse."""
