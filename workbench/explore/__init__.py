"""Comparing the two programs on generated inputs."""
