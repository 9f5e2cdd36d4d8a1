"""Passes that replace a general operation by a plainer one, where the code proves that the meaning stays."""
