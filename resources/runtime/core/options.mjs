// Arguments as JavaScript callers give them: keywords in an options object, and moments as Dates.
import { Keywords } from "../base/keywords.mjs";
import { placeByName, signatureOf } from "./calls.mjs";
import { isObjectDict } from "./object-dicts.mjs";
import { knownNotesOf, signature, signatures } from "./registry.mjs";

/** How a Date becomes a `date`, a `datetime` or an `aware` one. The library adds them when it loads. */
export const dateReaders = {};

function pythonName({ names, keywordOnly }, key) {
  const isKnown = (name) => names.includes(name) || keywordOnly.some((each) => each.name === name);
  const snake = key.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return keywordOnly.find((parameter) => parameter.key === key)?.name ?? [key, snake].find(isKnown);
}

// A plain object may also be meant as a dict, and so it has to name parameters that are still to be given.
function areOptions(parsed, object, position) {
  const { names, required, positionalOnly, star, doubleStar, takes } = parsed;
  const keys = Object.keys(object);
  const expected = takes.get(names[position]);
  const mayBeData = star || expected === "dict" || expected === "annotatedDict";
  if (position < required || (mayBeData && keys.length === 0)) return false;
  if (expected === "annotatedDict" && !keys.some((key) => pythonName(parsed, key) === names[position])) return false;
  if (expected === "scalar" && !star) return true;
  // After the last positional parameter it can be nothing else, and so an unknown key is refused.
  if (!star && position >= names.length && !doubleStar) return parsed.keywordOnly.length > 0;
  return keys.every((key) => {
    const at = names.indexOf(pythonName(parsed, key));
    return at < 0 ? (doubleStar && !mayBeData) || pythonName(parsed, key) : at >= Math.max(position, positionalOnly);
  });
}

function readDate(parsed, name, value) {
  return value instanceof Date ? (dateReaders[parsed.takes.get(name)]?.(value) ?? value) : value;
}

/** The arguments as the port's function takes them. */
export function readArguments(target, args) {
  const parsed = signatureOf(target);
  if (parsed === undefined) return args;
  if (parsed.takes.size > 0) args = args.map((value, at) => readDate(parsed, parsed.names[at], value));
  const last = args[args.length - 1];
  if (!isObjectDict(last) || !areOptions(parsed, last, args.length - 1)) return args;
  const named = new Keywords();
  for (const [key, value] of Object.entries(last)) {
    const name = pythonName(parsed, key) ?? key;
    if (value !== undefined) named[name] = readDate(parsed, name, value);
  }
  return placeByName(target, parsed, [...args.slice(0, -1), named]);
}

/** Whether `readArguments` may have anything to do. */
export function mayNeedReading(args) {
  for (let at = 0; at < args.length; at++) {
    const maker = typeof args[at] === "object" && args[at] !== null ? args[at].constructor : Array;
    if (maker === Object || maker === Date || maker === undefined) return true;
  }
  return false;
}

/** For a call that may come from JavaScript, of a function that may be public. */
export function callWithOptions(target, args) {
  return target(...(mayNeedReading(args) && knownNotesOf(target)?.isOffered ? readArguments(target, args) : args));
}

/** The function as JavaScript calls it, with its optional parameters also in an object that comes last. */
export function withOptions(inner, parameters) {
  const exact = inner.exact ?? inner;
  if (!signatures.has(exact)) signature(exact, parameters);
  const outer = (...args) => (mayNeedReading(args) ? inner(...readArguments(exact, args)) : inner(...args));
  return Object.defineProperties(outer, {
    name: { value: signatures.get(exact).name },
    exact: { value: exact },
    offers: { value: exact },
    shapes: { value: inner.shapes },
  });
}

/** Whether a JavaScript caller's object would be read as these keywords, after so many arguments. */
export function readAsOptions(target, named, position) {
  const parsed = signatureOf(target);
  return parsed !== undefined && areOptions(parsed, named, position);
}
