"""Fractions."""

VALUES = {"fractions:Fraction": {"read": ["numerator", "denominator"]}}
