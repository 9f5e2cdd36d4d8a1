"""The edits that might undo a typo."""
