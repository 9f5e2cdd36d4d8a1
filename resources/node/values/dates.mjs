// Python's dates, times and durations as a port holds them: Temporal, Date, Luxon, an ISO string or a number.
import { types } from "node:util";

/**
 * @import { Codec, Context } from "./codec.mjs"
 * @typedef {Temporal.PlainDateTime | Temporal.ZonedDateTime} DateTime
 * @typedef {DateTime | Temporal.Instant} Moment
 */

const NANOSECONDS = { milliseconds: 10n ** 6n, seconds: 10n ** 9n, days: 86_400n * 10n ** 9n };
const { getOwnPropertyDescriptor } = Object;

/**
 * @template Result
 * @param {() => Result} parse
 */
function parseOrUndefined(parse) {
  try {
    return parse();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/**
 * The object of `namespace` that equals `value`, if that is a Temporal object of another implementation.
 * @param {any} value
 * @param {any} namespace The built-in Temporal or a polyfill.
 */
export function convertTemporal(value, namespace = Temporal) {
  const prototype = typeof value === "object" && value !== null && Object.getPrototypeOf(value);
  const tag = prototype ? getOwnPropertyDescriptor(prototype, Symbol.toStringTag)?.value : undefined;
  const maker = typeof tag === "string" && tag.startsWith("Temporal.") && namespace[tag.slice("Temporal.".length)];
  return maker && !(value instanceof maker) ? maker.from(value.toString()) : value;
}

/** @type {(parts: number[]) => bigint} */
const toNanoseconds = ([days = 0, seconds = 0, microseconds = 0]) =>
  (BigInt(days) * 86_400n + BigInt(seconds)) * NANOSECONDS.seconds + BigInt(microseconds) * 1000n;

/**
 * The Temporal time zone for a recorded `tzinfo`. Undefined for a class other than `timezone` and `ZoneInfo`.
 * @param {any} zone
 * @returns {string | undefined}
 */
function decodeZone([, type, parts]) {
  if (type === "ZoneInfo") return parts[0];
  if (type !== "timezone") return undefined;
  const minutes = Number(toNanoseconds(parts[0][2][0][2])) / 60e9;
  if (!Number.isInteger(minutes)) return undefined;
  const clock = new Temporal.PlainTime(Math.trunc(Math.abs(minutes) / 60), Math.abs(minutes) % 60);
  return minutes === 0 ? "UTC" : `${minutes < 0 ? "-" : "+"}${clock.toString({ smallestUnit: "minute" })}`;
}

/** @type {(parts: number[]) => Temporal.PlainTime} */
const decodeTime = ([hour, minute, second, microsecond = 0]) =>
  new Temporal.PlainTime(hour, minute, second, Math.trunc(microsecond / 1000), microsecond % 1000);

/** The zone in which a Date stands for a value that has none. @param {Context} context */
const getDateZone = ({ representation }) => (representation === "local Date" ? Temporal.Now.timeZoneId() : "UTC");

/** @type {(value: DateTime, zone: string) => Temporal.ZonedDateTime} */
const toZoned = (value, zone) => (value instanceof Temporal.ZonedDateTime ? value : value.toZonedDateTime(zone));

/** @type {(value: DateTime, context: Context) => Date | undefined} */
const toDate = (value, context) =>
  value.microsecond ? undefined : new Date(toZoned(value, getDateZone(context)).epochMilliseconds);

/** @type {(value: DateTime, context: Context) => unknown} */
function toLuxon(value, { findClass }) {
  const { epochMilliseconds, timeZoneId } = toZoned(value, "UTC");
  const zone = timeZoneId.replace(/^[-+]/, "UTC$&");
  return value.microsecond ? undefined : findClass("luxon", "DateTime").fromMillis(epochMilliseconds, { zone });
}

/**
 * A Date or a Temporal or Luxon object, read so that none of the port's code runs. An Instant has no zone of its own.
 * @param {object} value
 * @returns {Moment | undefined}
 */
export function readMomentObject(value) {
  if (value instanceof Temporal.PlainDate) return value.toPlainDateTime();
  if (
    value instanceof Temporal.PlainDateTime ||
    value instanceof Temporal.ZonedDateTime ||
    value instanceof Temporal.Instant
  )
    return value;
  const [isLuxon, milliseconds, offset] = ["isLuxonDateTime", "ts", "o"].map(
    (key) => getOwnPropertyDescriptor(value, key)?.value,
  );
  const time = types.isDate(value) ? Date.prototype.getTime.call(value) : isLuxon && milliseconds;
  if (!Number.isInteger(time)) return undefined;
  const instant = Temporal.Instant.fromEpochMilliseconds(time);
  if (!isLuxon) return instant;
  const zone = decodeZone(["seq", "timezone", [["seq", "tuple", [["seq", "timedelta", [0, 60 * offset]]]]]]);
  return zone ? instant.toZonedDateTimeISO(zone) : instant;
}

/**
 * @param {unknown} actual
 * @returns {Moment | undefined}
 */
function readMoment(actual) {
  if (typeof actual !== "string")
    return typeof actual === "object" && actual !== null ? readMomentObject(actual) : undefined;
  const [, offset] = /[T ].*?(Z|[-+]\d\d(?::?\d\d)?)(\[.*)?$/i.exec(actual) ?? [];
  return parseOrUndefined(() => {
    if (offset === undefined) return Temporal.PlainDateTime.from(actual);
    const instant = Temporal.Instant.from(actual);
    return /z/i.test(offset) ? instant : instant.toZonedDateTimeISO(offset);
  });
}

/** @type {(moment: Moment, context: Context) => Temporal.PlainDateTime} */
function toWallClock(moment, context) {
  if (moment instanceof Temporal.PlainDateTime) return moment;
  return (
    moment instanceof Temporal.Instant ?
      moment.toZonedDateTimeISO(getDateZone(context))
    : moment).toPlainDateTime();
}

/** @type {Codec<Temporal.PlainDateTime>} A date is midnight, so that a port's stray time of day differs. */
export const dateCodec = {
  name: "date",
  decode: ([year, month, day]) => new Temporal.PlainDateTime(year, month, day),
  format: (value) => `${value}`.replace("T00:00:00", ""),
  representations: {
    Temporal: (value) => value.toPlainDate(),
    Date: toDate,
    "local Date": toDate,
    luxon: toLuxon,
    string: (value) => `${value.toPlainDate()}`,
  },
  read(actual, context) {
    const moment = typeof actual === "string" && /\d[T ]\d/i.test(actual) ? undefined : readMoment(actual);
    return moment && toWallClock(moment, context);
  },
  equals: (expected, actual) => expected.equals(actual),
};

/** @type {Codec<DateTime, Moment>} */
export const dateTimeCodec = {
  name: "datetime",
  decode([year, month, day, hour, minute, second, microsecond, tzinfo, fold]) {
    const wallClock = new Temporal.PlainDate(year, month, day).toPlainDateTime(
      decodeTime([hour, minute, second, microsecond]),
    );
    if (tzinfo === null) return wallClock;
    const zone = decodeZone(tzinfo);
    if (zone === undefined) return undefined;
    const [earlier, later] = /** @type {const} */ (["earlier", "later"]).map((disambiguation) =>
      wallClock.toZonedDateTime(zone, { disambiguation }),
    );
    // `fold` chooses the offset from before or after a transition, also for a time that the transition skips.
    const isSkipped = !later?.toPlainDateTime().equals(wallClock);
    return Boolean(fold) === isSkipped ? earlier : later;
  },
  format: (value) => (value instanceof Temporal.ZonedDateTime ? value.toString({ timeZoneName: "never" }) : `${value}`),
  representations: {
    Temporal: (value) => value,
    "Temporal.Instant": (value) => toZoned(value, "UTC").toInstant(),
    Date: toDate,
    "local Date": toDate,
    luxon: toLuxon,
    string: (value) => dateTimeCodec.format(value),
  },
  read: readMoment,
  equals(expected, actual, context) {
    if (expected instanceof Temporal.PlainDateTime) return expected.equals(toWallClock(actual, context));
    if (actual instanceof Temporal.PlainDateTime || expected.epochNanoseconds !== actual.epochNanoseconds) return false;
    return actual instanceof Temporal.Instant || actual.offsetNanoseconds === expected.offsetNanoseconds;
  },
};

/** @type {Codec<Temporal.PlainTime>} */
export const timeCodec = {
  name: "time",
  decode: (parts) => (parts[4] === null ? decodeTime(parts) : undefined),
  format: (value) => `${value}`,
  representations: { Temporal: (value) => value, string: (value) => `${value}` },
  read: (actual) =>
    actual instanceof Temporal.PlainTime ? actual
    : typeof actual === "string" ? parseOrUndefined(() => Temporal.PlainTime.from(actual))
    : undefined,
  equals: (expected, actual) => expected.equals(actual),
};

/** @param {bigint} nanoseconds */
function toDuration(nanoseconds) {
  const parts = {
    seconds: Number(nanoseconds / NANOSECONDS.seconds),
    nanoseconds: Number(nanoseconds % NANOSECONDS.seconds),
  };
  return Temporal.Duration.from(parts).round({ largestUnit: "days" });
}

/**
 * A Temporal or Luxon duration in nanoseconds, with days of 24 hours. Undefined for one that has months or years.
 * @param {object} value
 */
export function readDurationObject(value) {
  const isLuxon = getOwnPropertyDescriptor(value, "isLuxonDuration")?.value;
  /** @type {Partial<Record<keyof Temporal.Duration, any>> | undefined} */
  const units =
    value instanceof Temporal.Duration ? value : isLuxon && getOwnPropertyDescriptor(value, "values")?.value;
  if (!units || units.years || units.months) return undefined;
  const seconds =
    (((7 * (units.weeks ?? 0) + (units.days ?? 0)) * 24 + (units.hours ?? 0)) * 60 + (units.minutes ?? 0)) * 60 +
    (units.seconds ?? 0);
  /** @type {(count: number | undefined, unit: bigint) => bigint} */
  const scale = (count = 0, unit) => BigInt(Math.trunc(count)) * unit + BigInt(Math.round((count % 1) * Number(unit)));
  const subseconds =
    scale(units.milliseconds, NANOSECONDS.milliseconds) +
    scale(units.microseconds, 1000n) +
    scale(units.nanoseconds, 1n);
  return scale(seconds, NANOSECONDS.seconds) + subseconds;
}

/** @type {(unit: keyof typeof NANOSECONDS) => (nanoseconds: bigint) => number} */
const toNumberOf = (unit) => (nanoseconds) => Number(nanoseconds / 1000n) / Number(NANOSECONDS[unit] / 1000n);

/** @type {Codec<bigint>} In nanoseconds. */
export const durationCodec = {
  name: "timedelta",
  decode: toNanoseconds,
  format: (nanoseconds) => `${toDuration(nanoseconds)}`,
  representations: {
    Temporal: toDuration,
    luxon: (nanoseconds, { findClass }) => findClass("luxon", "Duration").fromISO(`${toDuration(nanoseconds)}`),
    milliseconds: toNumberOf("milliseconds"),
    seconds: toNumberOf("seconds"),
    days: toNumberOf("days"),
    string: (nanoseconds) => `${toDuration(nanoseconds)}`,
  },
  read(actual, { representation }) {
    const duration = typeof actual === "string" ? parseOrUndefined(() => Temporal.Duration.from(actual)) : actual;
    if (typeof duration === "object" && duration !== null) return readDurationObject(duration);
    const unit =
      NANOSECONDS[representation === "seconds" || representation === "days" ? representation : "milliseconds"];
    return typeof actual === "number" && Number.isFinite(actual) ?
        BigInt(Math.round(actual * Number(unit / 1000n))) * 1000n
      : undefined;
  },
  equals: (expected, actual) => expected === actual,
};

/** @type {(type: string) => Codec<string>} */
export const createZoneCodec = (type) => ({
  name: type,
  decode: (parts) => decodeZone(["seq", type, parts]),
  format: (zone) => zone,
  representations: { string: (zone) => zone },
  read: (actual) => (typeof actual === "string" ? actual : undefined),
  equals: (expected, actual) => expected === actual,
});
