"""Which names a file defines and uses."""
