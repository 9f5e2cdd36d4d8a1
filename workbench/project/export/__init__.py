"""A port as an npm package, with its tests and a report for a reviewer."""
