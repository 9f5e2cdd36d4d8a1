"""The helper module: what a port reaches of the run time and the libraries, as one file."""
