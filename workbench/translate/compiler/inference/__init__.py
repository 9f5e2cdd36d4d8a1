"""The type system, and the analysis that gives every expression of a program its type."""
