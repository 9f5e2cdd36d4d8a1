"""Turns off the system calls that `Path.copy` tries before it reads and writes."""

_ficlone = None
_fcopyfile = None
_copy_file_range = None
_sendfile = None
