"""Decimals, by their text, which keeps every digit."""

VALUES = {"decimal:Decimal": {"read": ["__str__()"]}}
