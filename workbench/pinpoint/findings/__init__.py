"""Findings: suspects and load failures, with their lines and their words."""
