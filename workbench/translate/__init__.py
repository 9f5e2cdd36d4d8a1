"""Translators from Python to JavaScript."""
