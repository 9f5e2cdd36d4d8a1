// Packing items into as few parcels as is quick to find.

export const MAX_GRAMS = 2000;

export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

export function roomIn(parcel, limit) {
  return limit - sum(parcel);
}

/** The heaviest item first, each into the first parcel with room. */
export function pack(weights, limit = MAX_GRAMS) {
  const parcels = [];
  const queue = [...weights].sort();
  items: while (queue.length > 0) {
    const weight = queue.pop();
    if (weight > limit) {
      throw new RangeError(`${weight} g is too heavy to post`);
    }
    for (const parcel of parcels) {
      if (weight <= roomIn(parcel, limit)) {
        parcel.push(weight);
        continue items;
      }
    }
    parcels.push([weight]);
  }
  return parcels;
}

export function summary(parcels) {
  const weights = parcels.map((parcel) => sum(parcel));
  return { parcels: parcels.length, grams: sum(weights) };
}
