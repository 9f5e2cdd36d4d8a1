// Library values in a trace, as text that is equal where the values are. The recorder's library_text.py writes the same.
import { convertTemporal, readDurationObject, readMomentObject } from "./dates.mjs";
import { readDecimalObject } from "./decimals.mjs";

/**
 * Undefined for any other object. A moment that has a zone is given in UTC.
 * @param {object} object
 */
export function formatLibraryValue(object) {
  const value = convertTemporal(object);
  const moment = readMomentObject(value);
  if (moment) {
    const instant = moment instanceof Temporal.ZonedDateTime ? moment.toInstant() : moment;
    return instant.toString({ fractionalSecondDigits: 6 }).replace(/(T00:00:00)?\.000000Z?$|Z$/, "");
  }
  const nanoseconds = readDurationObject(value);
  return nanoseconds === undefined ? readDecimalObject(value) : `${nanoseconds / 1000n} µs`;
}
