"""Source maps: which JavaScript statements port which Python statements."""
