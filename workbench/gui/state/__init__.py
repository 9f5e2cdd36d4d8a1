"""What is open: the session and its files."""
