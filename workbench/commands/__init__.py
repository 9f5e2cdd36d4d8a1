"""One function for each command. The command line and the window both call these."""
