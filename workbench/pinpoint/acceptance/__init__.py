"""Differences that the user has seen and accepted."""
