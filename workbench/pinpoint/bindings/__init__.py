"""Inferring the binding manifest of a port that does not come with one."""
