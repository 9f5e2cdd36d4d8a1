"""Naming the gap between the languages that a finding shows."""
