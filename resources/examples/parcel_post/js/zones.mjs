// Which price zone a postcode is in.

export const ZONES = { AB: "near", AC: "near", KL: "far", ZE: "islands" };

export function normalise(postcode) {
  let code = postcode.trim().toUpperCase();
  code = code.replace(" ", "");
  if (code.length < 4) {
    throw new RangeError("a postcode has at least four characters");
  }
  return code;
}

export function zoneOf(postcode) {
  const area = normalise(postcode).slice(0, 2);
  return ZONES[area] ?? "far";
}

export function areasIn(zone) {
  return Object.keys(ZONES).filter((area) => ZONES[area] === zone);
}
