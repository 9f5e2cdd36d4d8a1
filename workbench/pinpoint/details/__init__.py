"""What a check keeps for the window: every call, and the steps to each finding."""
