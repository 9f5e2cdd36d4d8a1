"""The state of each module and function."""
