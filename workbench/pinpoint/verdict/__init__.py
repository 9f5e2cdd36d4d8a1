"""Checking: whether each recorded call agrees, and what the calls reached."""
