"""Finding the modules that a port needs, and what each imported name stands for."""
