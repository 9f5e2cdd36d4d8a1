"""Choosing the names that `--camel-case` can change without changing behaviour."""
