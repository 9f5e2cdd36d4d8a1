"""What an editor asks of a project while its files are being changed."""
