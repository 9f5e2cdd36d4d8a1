"""The corpus of working code, on disk and in memory."""
