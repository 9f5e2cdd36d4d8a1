"""The page that shows the whole package: the plan before there is a port, and the progress after."""
