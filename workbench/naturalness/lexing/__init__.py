"""Tokens of both languages, and whether a text compiles."""
