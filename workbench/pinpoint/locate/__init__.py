"""Locating: from the traces of a call that differs to the statement at fault."""
