"""The n-gram corpus, typo location and mutations."""
