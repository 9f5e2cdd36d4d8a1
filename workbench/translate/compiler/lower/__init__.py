"""From Python to a tree with Python's meaning. It knows nothing of types, and its output is already a right port."""
