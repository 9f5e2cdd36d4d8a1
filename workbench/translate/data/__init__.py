"""Which data files ship with a port."""
