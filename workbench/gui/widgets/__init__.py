"""Small parts, colours and words that the rest of the window shares."""
