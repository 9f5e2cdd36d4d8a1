"""Types for a port in TypeScript. They change nothing that runs."""
