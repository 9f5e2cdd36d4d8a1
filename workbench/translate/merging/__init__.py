"""Merging a new translation with a port that has been edited."""
