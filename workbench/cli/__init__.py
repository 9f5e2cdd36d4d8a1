"""The command line: a thin front that holds no logic."""
