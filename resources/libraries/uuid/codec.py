"""UUIDs."""

VALUES = {"uuid:UUID": {"read": ["hex"]}}
