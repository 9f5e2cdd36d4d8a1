"""Local GGUF models: finding, fetching and running them."""
