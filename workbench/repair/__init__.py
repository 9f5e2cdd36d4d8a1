"""Candidate fixes for a finding, proved by replay."""
