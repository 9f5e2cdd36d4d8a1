"""Recording, replay and tracing inside the user's Python. The formats are in docs/formats.md."""
