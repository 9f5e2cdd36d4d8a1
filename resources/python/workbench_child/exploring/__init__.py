"""Running generated calls: the Python side of `workbench explore`."""
