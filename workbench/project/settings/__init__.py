"""The project file, `workbench.toml`: making, reading and changing it."""
