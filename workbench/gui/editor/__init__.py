"""The two editors and what is drawn on and between them."""
