from zoneinfo._common import ZoneInfoNotFoundError


def load_tzdata(key):
    """Python would now try the package `tzdata`, which a port does not carry."""
    raise ZoneInfoNotFoundError(f"No time zone found with key {key}")
