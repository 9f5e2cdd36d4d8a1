// The tests of `match` statements.
import { TypeError } from "../base/errors.mjs";
import { at, bool, contains, dict, dictOf, float, frozenset, int, len, list, range, set, str, tuple } from "../index.mjs";
import { bytearray, bytes, memoryview } from "../index.mjs";
import { getattr, hasattr } from "./attributes.mjs";
import { entriesOf } from "./calls.mjs";
import { classInfo } from "./class-info.mjs";
import { toArray } from "./iteration.mjs";
import { isinstance, isSubtype, typeOf } from "./types.mjs";

function isKindOf(value, bases, abstract) {
  return classInfo(typeOf(value)).mro.some((cls) => bases.includes(cls) || classInfo(cls).name === abstract);
}

/** Whether a sequence pattern can match `value`. */
export function isSequence(value) {
  return Array.isArray(value) || isKindOf(value, [list, tuple, range, memoryview], "Sequence");
}

/** The items that a sequence pattern matches against, or null. */
export function matchSequence(value, count, star) {
  if (!isSequence(value)) return null;
  if (star === undefined ? len(value) !== count : len(value) < count - 1) return null;
  const items = toArray(value);
  if (star !== undefined) items.splice(star, 0, items.splice(star, items.length - count + 1));
  return items;
}

/** The values for the keys of a mapping pattern and then a dict of the rest, or null. */
export function matchMapping(value, keys) {
  if (!(value instanceof Map || isKindOf(value, [dict], "Mapping")) || !keys.every((key) => contains(value, key))) return null;
  return [...keys.map((key) => at(value, key)), dictOf(entriesOf(value).filter(([key]) => !contains(keys, key)))];
}

/** The attributes that a class pattern matches against, or null. */
export function matchClass(value, cls, count, names) {
  if (!isinstance(value, cls)) return null;
  const matchesItself = [bool, bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple].some((each) => isSubtype(cls, each));
  const positional = getattr(cls, "__match_args__", matchesItself ? [null] : []);
  if (count > positional.length) {
    const accepted = `${positional.length} positional sub-pattern${positional.length === 1 ? "" : "s"}`;
    throw new TypeError(`${classInfo(cls).name}() accepts ${accepted} (${count} given)`);
  }
  const wanted = [...positional.slice(0, count), ...names];
  if (!wanted.every((name) => name === null || hasattr(value, name))) return null;
  return wanted.map((name) => (name === null ? value : getattr(value, name)));
}
