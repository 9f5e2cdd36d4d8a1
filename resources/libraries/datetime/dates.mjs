// Where `datetime` meets JavaScript's Date. A naive value is in local time, as for `timestamp`.
import { call, callMethod, classInfo, dateReaders, getattr, hasattr } from "../../runtime/index.mjs";

function localParts(date) {
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return [...day, date.getHours(), date.getMinutes(), date.getSeconds(), date.getMilliseconds() * 1000];
}

/** @this {any} */
function toDate() {
  if (hasattr(this, "timestamp")) return new Date(Math.round(callMethod(this, "timestamp") * 1e6) / 1000);
  const midnight = new Date(2000, 0, 1);
  midnight.setFullYear(getattr(this, "year"), getattr(this, "month") - 1, getattr(this, "day"));
  return midnight;
}

/** @this {any} */
function toJSON() {
  return callMethod(this, "isoformat");
}

export function _meets_javascript(cls) {
  const { name } = classInfo(cls);
  for (const [key, value] of Object.entries(name === "time" ? { toJSON } : { toJSON, toDate })) {
    Object.defineProperty(cls.prototype, key, { value, writable: true, configurable: true });
  }
  if (name === "date") dateReaders.date = (date) => call(cls, ...localParts(date).slice(0, 3));
  if (name === "datetime") {
    dateReaders.datetime = (date) => call(cls, ...localParts(date));
    dateReaders.aware = (date) => callMethod(cls, "fromisoformat", date.toISOString().replace("Z", "+00:00"));
  }
  return cls;
}
