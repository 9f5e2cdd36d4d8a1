"""UnnaturalCode's experiment on mutated files."""
