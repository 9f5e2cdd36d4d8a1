"""The panels beside and below the editors, one to a file."""
