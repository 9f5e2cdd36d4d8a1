"""Time zones, by name."""

VALUES = {"zoneinfo:ZoneInfo": {"read": ["key"]}}
