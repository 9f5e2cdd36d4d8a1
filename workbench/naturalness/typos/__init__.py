"""Finding typos: how surprising a text is, and which edit helps most."""
