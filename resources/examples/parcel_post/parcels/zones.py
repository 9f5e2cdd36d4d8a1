"""Which price zone a postcode is in."""

ZONES = {"AB": "near", "AC": "near", "KL": "far", "ZE": "islands"}


def normalise(postcode):
    code = postcode.strip().upper()
    code = code.replace(" ", "")
    if len(code) < 4:
        raise ValueError("a postcode has at least four characters")
    return code


def zone_of(postcode):
    area = normalise(postcode)[:2]
    return ZONES.get(area, "far")


def areas_in(zone):
    return [area for area, name in ZONES.items() if name == zone]
