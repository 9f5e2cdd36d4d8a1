"""Projects: the project file, its history in SQLite, and its status."""
