// Calling a value that is not known beforehand, and placing keyword arguments.
import { TypeError } from "../base/errors.mjs";
import { hasKeywords, Keywords } from "../base/keywords.mjs";
import { at, dictOf, str } from "../index.mjs";
import { callMethod, getattr, hasattr } from "./attributes.mjs";
import { classInfo, infoOfInstance } from "./class-info.mjs";
import { construct } from "./classes.mjs";
import { iterate } from "./iteration.mjs";
import { asResult, createCoroutine } from "./coroutines.mjs";
import { isAsyncFunction, knownNotesOf, unwrap } from "./registry.mjs";
import { isClass, special, typeName } from "./types.mjs";
import { qualifiesArgumentErrors, suggestsKeywords } from "../versions.mjs";
import { findSimilarName } from "./suggestions.mjs";
import { checkSupportedKeyword, checkUnsignedCall } from "./unsupported.mjs";

export function callable(value) {
  return typeof value === "function" || Boolean(special(value, "__call__"));
}

export function call(target, ...args) {
  if (typeof target === "function") {
    if (isAsyncFunction(target)) return deferCall(target, args);
    const notes = knownNotesOf(target);
    if (notes !== undefined) {
      if (notes.method !== undefined) return call(notes.method.callable, notes.method.self, ...args);
      if (notes.signature !== undefined && !isClass(target)) {
        const { parsed } = notes.signature;
        return (fits(parsed, args) ? target(...args) : target(...placeByName(target, parsed, args))) ?? null;
      }
      if (notes.libraryName !== undefined && !isClass(target)) checkUnsignedCall(target, args);
    }
    if (isClass(target)) return construct(target, args);
    if (infoOfInstance(target) === undefined) return target(...args) ?? null;
  }
  const method = special(target, "__call__");
  if (!method) throw new TypeError(`'${typeName(target)}' object is not callable`);
  return call(method, target, ...args);
}

/** Return the coroutine for a call of the async function `target`. Wrong arguments raise at once. */
function deferCall(target, args) {
  const placedArguments = placeArguments(target, args);
  return createCoroutine(async () => asResult(await target(...placedArguments)));
}

/** `call`, for what is known to be a plain function that is not async. */
export function callFunction(target, args) {
  return target(...placeArguments(target, args)) ?? null;
}

/** A function's Python parameters, if it has been given them. */
export function signatureOf(target) {
  return typeof target === "function" ? knownNotesOf(target)?.signature?.parsed : undefined;
}

/** The class whose `__init__` the constructor `target` stands for. */
function getInitializerOwner(target) {
  return knownNotesOf(target)?.signature?.initializerOwner;
}

function refuse(target, complaint) {
  throw new TypeError(`${getCallableName(target, qualifiesArgumentErrors)}() ${complaint}`);
}

function getCallableName(target, isQualified = true) {
  const owner = getInitializerOwner(target);
  if (owner !== undefined) return isQualified ? `${classInfo(owner).qualname}.__init__` : "__init__";
  return isClass(target) ? classInfo(target).name : getattr(target, isQualified ? "__qualname__" : "__name__", "function");
}

function refuseKeyword(target, { names, positionalOnly, keywordOnly }, name) {
  checkSupportedKeyword(getCallableName(target), name);
  const candidates = [...names.slice(positionalOnly), ...keywordOnly.map((parameter) => parameter.name)];
  const owner = isClass(target) ? target : knownNotesOf(target).signature.owner;
  const isBuiltin = knownNotesOf(target).isBuiltin || (owner !== undefined && classInfo(owner).kind === "factory");
  if (isBuiltin && candidates.length === 0) throw new TypeError(`${getCallableName(target)}() takes no keyword arguments`);
  if (names.includes(name)) refuse(target, `got some positional-only arguments passed as keyword arguments: '${name}'`);
  const suggestion = suggestsKeywords ? findSimilarName(name, candidates) : undefined;
  refuse(target, `got an unexpected keyword argument '${name}'${suggestion ? `. Did you mean '${suggestion}'?` : ""}`);
}

function refuseMissing(target, kind, names) {
  const quoted = names.map((name) => `'${name}'`);
  const listed = quoted.length > 2 ? `${quoted.slice(0, -1).join(", ")}, and ${quoted.at(-1)}` : quoted.join(" and ");
  refuse(target, `missing ${names.length} required ${kind} argument${names.length > 1 ? "s" : ""}: ${listed}`);
}

function refuseExtra(target, { names, required }, argumentCount) {
  const receiverCount = getInitializerOwner(target) === undefined ? 0 : 1;
  const [least, most, given] = [required, names.length, argumentCount].map((count) => count + receiverCount);
  const count = least === most ? least : `from ${least} to ${most}`;
  const verb = given === 1 ? "was" : "were";
  refuse(target, `takes ${count} positional argument${count === 1 ? "" : "s"} but ${given} ${verb} given`);
}

/** Python's arguments, as the JavaScript function takes them. */
export function placeArguments(target, args) {
  const parsed = signatureOf(target);
  if (parsed === undefined) checkUnsignedCall(target, args);
  return parsed === undefined || fits(parsed, args) ? args : placeByName(target, parsed, args);
}

function fits({ names, required, star, keywordOnly }, args) {
  const isCounted = args.length >= required && (args.length <= names.length || star !== null);
  return isCounted && (keywordOnly.length === 0 || !keywordOnly.some((each) => each.required)) && !hasKeywords(args);
}

// Unlike an object with no prototype at all, one with this is as quick as any.
const NO_MEMBERS = Object.create(null);

export function placeByName(target, parsed, args) {
  const { names, required, star, keywordOnly, doubleStar } = parsed;
  const placed = args.slice();
  const named = hasKeywords(args) ? placed.pop() : undefined;
  let options;
  for (const name in named) {
    const position = names.indexOf(name, parsed.positionalOnly);
    if (position >= 0) {
      if (placed[position] !== undefined) refuse(target, `got multiple values for argument '${name}'`);
      while (placed.length < position) placed.push(undefined);
      placed[position] = named[name];
      continue;
    }
    const key = keywordOnly.find((each) => each.name === name)?.key;
    if (key !== undefined || doubleStar) {
      (options ??= star ? new Keywords() : Object.create(NO_MEMBERS))[key ?? name] = named[name];
    } else {
      refuseKeyword(target, parsed, name);
    }
  }
  if (!star && placed.length > names.length) refuseExtra(target, parsed, placed.length);
  for (let position = 0; position < required; position++) {
    if (placed[position] !== undefined) continue;
    const missing = names.slice(0, required).filter((_, at) => placed[at] === undefined);
    refuseMissing(target, "positional", missing);
  }
  if (keywordOnly.length > 0) {
    const unnamed = keywordOnly.filter((each) => each.required && options?.[each.key] === undefined);
    if (unnamed.length > 0)
      refuseMissing(
        target,
        "keyword-only",
        unnamed.map((each) => each.name),
      );
  }
  if (options === undefined) return placed;
  if (named[ORDER]) options[ORDER] = named[ORDER];
  placed[Math.max(placed.length, names.length)] = options;
  return placed;
}

// An object moves keys that are whole numbers to the front, so then their order is kept beside them.
const ORDER = Symbol("order");

/** The keywords of a call with `**`, to be spread last: nothing at all if there are none. */
export function mergeKeywords(...parts) {
  const [merged, names] = [new Keywords(), []];
  for (const part of parts) {
    for (const [key, value] of part?.constructor === Object ? Object.entries(part) : part?.constructor === Map ? part : entriesOf(part)) {
      const name = unwrap(key);
      if (typeof name !== "string") throw new TypeError("keywords must be strings");
      if (Object.hasOwn(merged, name)) throw new TypeError(`got multiple values for keyword argument '${str(name)}'`);
      merged[name] = value;
      names.push(name);
    }
  }
  if (names.some((name) => name.charCodeAt(0) <= 0x39 && /^\d+$/.test(name))) merged[ORDER] = names;
  return names.length > 0 ? [merged] : [];
}

/** The pairs that `**mapping` stands for. */
export function entriesOf(mapping) {
  if (mapping?.constructor === Map) return [...mapping];
  if (!hasattr(mapping, "keys")) throw new TypeError(`'${typeName(mapping)}' object is not a mapping`);
  return Array.from(iterate(callMethod(mapping, "keys")), (key) => [key, at(mapping, key)]);
}

/** `**mapping` among a class's keywords. */
export function optionsOf(mapping) {
  return Object.fromEntries(entriesOf(mapping));
}

/** The dict that a `**kwargs` parameter holds. */
export function keywordDict(options) {
  const names = options[ORDER]?.filter((name) => Object.hasOwn(options, name)) ?? Object.keys(options);
  return dictOf(names.map((name) => [name, options[name]]));
}
