"""Packing items into as few parcels as is quick to find."""

MAX_GRAMS = 2000


def room_in(parcel, limit):
    return limit - sum(parcel)


def pack(weights, limit=MAX_GRAMS):
    """The heaviest item first, each into the first parcel with room."""
    parcels = []
    queue = sorted(weights)
    while len(queue) > 0:
        weight = queue.pop()
        if weight > limit:
            raise ValueError(f"{weight} g is too heavy to post")
        for parcel in parcels:
            if weight <= room_in(parcel, limit):
                parcel.append(weight)
                break
        else:
            parcels.append([weight])
    return parcels


def summary(parcels):
    weights = [sum(parcel) for parcel in parcels]
    return {"parcels": len(parcels), "grams": sum(weights)}
