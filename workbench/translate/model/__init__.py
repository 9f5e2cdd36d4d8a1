"""Translation by a model: of a whole port, or of what the rules leave."""
