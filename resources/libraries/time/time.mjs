// The wall clock is read only through Date.now and the others through performance.now, so that a replay can drive them.
import {
  call,
  fromBigInt,
  isReal,
  isTuple,
  OverflowError,
  textArgument,
  toDouble,
  toFloat,
  toSize,
  tuple,
  TypeError,
  typeName,
  untranslated,
  ValueError,
} from "../../runtime/index.mjs";
import { sleepTypeMessage, strftimeAcceptsNul, timestampTypeMessage } from "../../runtime/versions.mjs";
import { structSequence } from "../collections/namedtuple.mjs";
import { environ } from "../os/os.mjs";
import { formatTime } from "./strftime.mjs";
import { findZoneName, getZoneKey } from "./zone-names.mjs";

export const time = () => toFloat(Date.now() / 1000);
export const time_ns = () => fromBigInt(BigInt(Math.round(Date.now() * 1000)) * 1000n);
export const monotonic = () => toFloat(performance.now() / 1000);
export const monotonic_ns = () => fromBigInt(BigInt(Math.round(performance.now() * 1e6)));
export const process_time = () => toFloat((process.cpuUsage().user + process.cpuUsage().system) / 1e6);
export { monotonic as perf_counter, monotonic_ns as perf_counter_ns };

export function sleep(seconds) {
  if (!isReal(seconds)) throw new TypeError(sleepTypeMessage(typeName(seconds)));
  if (toDouble(seconds) < 0) throw new ValueError("sleep length must be non-negative");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, toDouble(seconds) * 1000);
  return null;
}

export const _STRUCT_TM_ITEMS = 11;
export const struct_time = structSequence(
  "time",
  "struct_time",
  ["tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday", "tm_isdst"],
  ["tm_zone", "tm_gmtoff"],
);

/** Seconds since 1970 of a time in UTC. Fields out of range carry over. */
function epochOf(year, month = 1, day = 1, hour = 0, minute = 0, second = 0) {
  return new Date(0).setUTCFullYear(year, month - 1, day) / 1000 + hour * 3600 + minute * 60 + second;
}

/** Seconds east of UTC, in the process's time zone. */
function offsetAt(seconds) {
  const date = new Date(seconds * 1000);
  return (
    epochOf(
      date.getFullYear(),
      date.getMonth() + 1,
      date.getDate(),
      date.getHours(),
      date.getMinutes(),
      date.getSeconds(),
    ) - seconds
  );
}

/** An instant of standard time in that year, then one of summer time if there is any. */
function seasonsOf(year) {
  return [epochOf(year, 1), epochOf(year, 7)].sort((a, b) => offsetAt(a) - offsetAt(b));
}

function zoneNameAt(seconds) {
  if (getZoneKey() === "UTC") return "UTC";
  const fileName = findZoneName(seconds, offsetAt(seconds));
  if (fileName !== undefined) return fileName;
  const nameIn = (locale) =>
    new Date(seconds * 1000).toLocaleTimeString(locale, { timeZoneName: "short" }).split(" ").at(-1);
  const known = ["en-US", "en-GB", "en-AU", "en-IN", "ja-JP"].map(nameIn).find((name) => /^[A-Z]+$/.test(name));
  return known ?? nameIn("en-US").replace(/^GMT(.)(\d+):?/, (_, sign, hours) => sign + hours.padStart(2, "0"));
}

const currentSeasons = seasonsOf(new Date().getUTCFullYear());
export const timezone = 0 - offsetAt(currentSeasons[0]);
export const altzone = 0 - offsetAt(currentSeasons[1]);
export const daylight = Number(timezone !== altzone);
export const tzname = tuple(currentSeasons.map(zoneNameAt));

export function tzset() {
  return environ.get("TZ") === globalThis.process?.env.TZ ? null : untranslated("changing the time zone");
}

function wholeSeconds(value = null) {
  if (value !== null && !isReal(value)) throw new TypeError(timestampTypeMessage(typeName(value)));
  const seconds = Math.floor(toDouble(value ?? time()));
  if (Number.isNaN(seconds)) throw new ValueError("Invalid value NaN (not a number)");
  if (Math.abs(seconds) >= 2 ** 63) throw new OverflowError("timestamp out of range for platform time_t");
  return Math.abs(seconds) > 8.6e12 ? untranslated("a time more than 270,000 years from now") : seconds + 0;
}

function brokenDown(seconds, isDst, zone, offset) {
  const date = new Date((seconds + offset) * 1000);
  const year = date.getUTCFullYear();
  const clock = [date.getUTCHours(), date.getUTCMinutes(), date.getUTCSeconds()];
  const days = [(date.getUTCDay() + 6) % 7, Math.floor((seconds + offset - epochOf(year)) / 86400) + 1];
  return call(struct_time, [year, date.getUTCMonth() + 1, date.getUTCDate(), ...clock, ...days, isDst, zone, offset]);
}

export function gmtime(seconds) {
  return brokenDown(wholeSeconds(seconds), 0, "GMT", 0);
}

export function localtime(given) {
  const seconds = wholeSeconds(given);
  const [standard] = seasonsOf(new Date(seconds * 1000).getUTCFullYear());
  return brokenDown(seconds, Number(offsetAt(seconds) > offsetAt(standard)), zoneNameAt(seconds), offsetAt(seconds));
}

function fieldsOf(value, name) {
  if (!isTuple(value)) throw new TypeError("Tuple or struct_time argument required");
  if (value.length !== 9) throw new TypeError(`${name}(): illegal time tuple argument`);
  return Array.from(value, (field) => toSize(field));
}

export function mktime(value) {
  const fields = fieldsOf(value, "mktime");
  const wall = epochOf(...fields);
  const [standard, summer] = seasonsOf(fields[0]).map(offsetAt);
  if (fields[8] > 0) return toFloat(wall - (summer > standard ? summer : standard + 3600));
  if (fields[8] === 0 && summer > standard) return toFloat(wall - standard);
  const offsets = [offsetAt(wall - 86400), offsetAt(wall + 86400)];
  return toFloat(wall - (offsets.find((offset) => offsetAt(wall - offset) === offset) ?? offsets[0]));
}

export function strftime(format, value = localtime()) {
  const [year, month, day, hour, minute, second, weekday, yearDay, isDst] = fieldsOf(value, "strftime");
  const limits = {
    month: [month, 12],
    "day of month": [day, 31],
    hour: [hour, 23],
    minute: [minute, 59],
    seconds: [second, 61],
    "day of year": [yearDay, 366],
  };
  for (const [name, [field, most]] of Object.entries(limits)) {
    if (field < 0 || field > most) throw new ValueError(`${name} out of range`);
  }
  const text = textArgument(format, "strftime() argument 1");
  if (!strftimeAcceptsNul && text.includes("\0")) throw new ValueError("embedded null character");
  const zone = text.includes("Z") ? (value.tm_zone ?? (isDst < 0 ? "" : tzname[Math.min(isDst, 1)])) : "";
  const date = { year, month: month || 1, day: day || 1, weekday: (weekday + 7) % 7, yearDay: yearDay || 1 };
  return formatTime(text, {
    ...date,
    hour,
    minute,
    second,
    isDst,
    zone,
    offset: value.tm_gmtoff ?? 0,
    epoch: () => +mktime(value),
  });
}

export const asctime = (value) => strftime("%c", value);
export const ctime = (seconds) => asctime(localtime(seconds));
