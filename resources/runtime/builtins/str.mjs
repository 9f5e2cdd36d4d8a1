// The type str.
import { tupleOf } from "../base/arrays.mjs";
import { characterAt, hasPairs, substring, textLength } from "../base/code-points.mjs";
import { IndexError, LookupError, TypeError, ValueError } from "../base/errors.mjs";
import { caught } from "../base/handling.mjs";
import { takeKeywords } from "../base/keywords.mjs";
import { isInt } from "../base/numbers.mjs";
import {
  joinTexts,
  lowerText,
  repeatText,
  replaceText,
  splitText,
  stripText,
  stripTextEnd,
  stripTextStart,
  upperText,
} from "../base/text-editing.mjs";
import { textRepr } from "../base/text-repr.mjs";
import {
  containsText,
  endsWithText,
  findText,
  getSearchRange,
  searchText,
  startsWithText,
} from "../base/text-search.mjs";
import { convertKnownCharacters, maskNewerCharacters } from "../base/unicode-version.mjs";
import { toArray } from "../core/iteration.mjs";
import { builtinType, methods, NotImplemented, signature, staticMethod, unwrap } from "../core/registry.mjs";
import { isinstance, typeName } from "../core/types.mjs";
import { signMethods, textArgument, toFlag } from "./arguments.mjs";
import { bufferOf, isBuffer } from "./buffers.mjs";
import { eq, ge, gt, isIterable, le, lt, ne } from "./comparisons.mjs";
import { dictGet, dictOf } from "./dict.mjs";
import { operatorMethod } from "./dispatch.mjs";
import { decode, encode } from "./encodings.mjs";
import { formatFields } from "./format-fields.mjs";
import { formatPercent } from "./format-percent.mjs";
import { formatText } from "./format-spec.mjs";
import { chr, ord } from "./functions.mjs";
import { hash } from "./hash.mjs";
import { at } from "./items.mjs";
import { iteratorType } from "./iterators.mjs";
import { isPlainArray, isPlainDict, isString, isTuple } from "./kinds.mjs";
import { hasIndex, toSizeInt } from "./numbers.mjs";
import { add } from "./operators.mjs";
import { positionIterator } from "./sequences.mjs";
import { isSlice, selection, selectItems, toOptionalIndex } from "./slice.mjs";
import {
  capitalizeText,
  foldTextCase,
  isDigitText,
  isLowerText,
  isNumericText,
  isTitleText,
  isUpperText,
  swapTextCase,
  titleText,
} from "./str-case.mjs";
import {
  countText,
  expandTabs,
  padText,
  partitionText,
  splitLines,
  splitTextFromEnd,
  zeroFill,
} from "./str-splitting.mjs";
import { repr, textFrom } from "./text.mjs";
import { mapOf } from "../core/object-dicts.mjs";
import {
  hasReplaceCountKeyword,
  searchArgumentName,
  stringIndexMessage,
  translateKeyLengthMessage,
  translateKeyTypeMessage,
} from "../versions.mjs";

/** @param {any} x */
export function str(x = "", encoding = undefined, errors = undefined) {
  if (encoding !== undefined || errors !== undefined) {
    if (arguments[0] === undefined) return "";
    if (isString(unwrap(x))) throw new TypeError("decoding str is not supported");
    if (!isBuffer(x)) throw new TypeError(`decoding to str: need a bytes-like object, ${typeName(x)} found`);
    return decode(bufferOf(x), encoding, errors);
  }
  if (typeof x === "string") return x;
  return typeof x === "number" || x === null ? repr(x) : textFrom(x, "__str__");
}
signature(str, "object=, encoding=, errors=");
builtinType(str, {});

function str_iterator() {
  throw new TypeError("cannot create 'str_iterator' instances");
}
iteratorType(str_iterator);

function textItem(self, key) {
  if (!isSlice(key)) {
    if (!hasIndex(key)) throw new TypeError(stringIndexMessage(typeName(key)));
    return characterAt(self, toSizeInt(key, IndexError));
  }
  const { start, step, count } = selection(key, textLength(self));
  return step === 1
    ? substring(self, start, start + count)
    : selectItems(hasPairs(self) ? [...self] : self, key).join("");
}

function repeatStr(self, times) {
  return hasIndex(times) ? repeatText(self, toSizeInt(times)) : NotImplemented;
}

function searchedPart(self, start, end) {
  return getSearchRange(self, toOptionalIndex(start), toOptionalIndex(end));
}

function findPart(self, given, start, end, name) {
  const part = typeof given === "string" ? given : textArgument(given, searchArgumentName(name));
  if (name[0] === "r") return searchText(self, part, toOptionalIndex(start), toOptionalIndex(end), true);
  return findText(self, part, toOptionalIndex(start), toOptionalIndex(end));
}

function foundText(index) {
  if (index < 0) throw new ValueError("substring not found");
  return index;
}

function hasAffix(self, given, start, end, name) {
  if (typeof given !== "string" || start !== null || end !== null) return hasAnyAffix(self, given, start, end, name);
  return name === "startswith" ? startsWithText(self, given) : endsWithText(self, given);
}

function hasAnyAffix(self, given, start, end, name) {
  const searched = searchedPart(self, start, end);
  const isOne = isString(unwrap(given));
  if (!isOne && !isTuple(given)) {
    throw new TypeError(`${name} first arg must be str or a tuple of str, not ${typeName(given)}`);
  }
  const affixes = isOne ? [given] : given;
  for (let i = 0; i < affixes.length; i++) {
    const affix = unwrap(affixes[i]);
    if (!isString(affix)) throw new TypeError(`tuple for ${name} must only contain str, not ${typeName(affix)}`);
    if (searched !== null && hasAffix(searched[0], affix, null, null, name)) return true;
  }
  return false;
}

function strippedCharacters(given, name) {
  if (given !== null && !isString(unwrap(given))) throw new TypeError(`${name} arg must be None or str`);
  return unwrap(given);
}

function separatorText(given) {
  if (given !== null && !isString(unwrap(given))) throw new TypeError(`must be str or None, not ${typeName(given)}`);
  return unwrap(given);
}

function fillCharacter(given) {
  const fill = unwrap(given);
  if (!isString(fill)) throw new TypeError(`The fill character must be a unicode character, not ${typeName(given)}`);
  if (textLength(fill) !== 1) throw new TypeError("The fill character must be exactly one character long");
  return fill;
}

function joinIterable(self, items) {
  if (!isPlainArray(items) && !isIterable(items)) throw new TypeError("can only join an iterable");
  const parts = isPlainArray(items) ? items : toArray(items);
  if (parts.every(isString)) return joinTexts(self, parts);
  const odd = parts.findIndex((part) => !isString(unwrap(part)));
  if (odd >= 0) throw new TypeError(`sequence item ${odd}: expected str instance, ${typeName(parts[odd])} found`);
  return joinTexts(self, parts.map((part) => unwrap(part)));
}

function translationTable(from, to = undefined, removed = "") {
  if (to === undefined) {
    if (!isPlainDict(mapOf(from)) && typeName(from) !== "frozendict") throw new TypeError("if you give only one argument to maketrans it must be a dict");
    return dictOf([...mapOf(from)].map(([key, value]) => [translationKey(unwrap(key)), value]));
  }
  const [targets, dropped] = [
    [...textArgument(to, "maketrans() argument 2")],
    [...textArgument(removed, "maketrans() argument 3")],
  ];
  if (!isString(unwrap(from)))
    throw new TypeError("first maketrans argument must be a string if there is a second argument");
  const sources = [...unwrap(from)];
  if (sources.length !== targets.length)
    throw new ValueError("the first two maketrans arguments must have equal length");
  const table = new Map(sources.map((source, i) => [ord(source), ord(targets[i])]));
  for (const source of dropped) table.set(ord(source), null);
  return table;
}

function translationKey(key) {
  if (isInt(key)) return key;
  if (!isString(key)) throw new TypeError(translateKeyTypeMessage);
  if (textLength(key) !== 1) throw new ValueError(translateKeyLengthMessage);
  return ord(key);
}

function translateCharacter(character, table) {
  let target;
  try {
    target = unwrap(isPlainDict(table) ? dictGet(table, ord(character)) : at(table, ord(character)));
  } catch (error) {
    if (!isinstance(caught(error), LookupError)) throw error;
  }
  if (target === undefined) return character;
  if (target === null || isString(target)) return target ?? "";
  if (!isInt(target)) throw new TypeError("character mapping must return integer, None or str");
  if (target < 0 || target > 0x10ffff) throw new ValueError("character mapping must be in range(0x110000)");
  return chr(target);
}

methods(str, {
  __repr__: textRepr,
  __str__: (self) => self,
  __format__: (self, spec) => formatText(self, textArgument(spec, "__format__() argument")),
  __hash__: (self) => hash(self),
  __len__: textLength,
  __iter__: (self) => positionIterator(str_iterator, hasPairs(self) ? [...self] : self),
  __getitem__: textItem,
  __contains__(self, part) {
    if (isString(unwrap(part))) return containsText(self, unwrap(part));
    throw new TypeError(`'in <string>' requires string as left operand, not ${typeName(part)}`);
  },
  __add__: operatorMethod(isString, add),
  __mul__: repeatStr,
  __rmul__: repeatStr,
  __mod__: (self, values) => formatPercent(self, values),
  __rmod__: (self, pattern) => (isString(unwrap(pattern)) ? formatPercent(unwrap(pattern), self) : NotImplemented),
  __eq__: operatorMethod(isString, eq),
  __ne__: operatorMethod(isString, ne),
  __lt__: operatorMethod(isString, lt),
  __le__: operatorMethod(isString, le),
  __gt__: operatorMethod(isString, gt),
  __ge__: operatorMethod(isString, ge),
  __getnewargs__: (self) => tupleOf(self),
  capitalize: (self) => convertKnownCharacters(self, (text, index) => (index === 0 ? capitalizeText(text) : text.toLowerCase())),
  casefold: (self) => convertKnownCharacters(self, foldTextCase),
  center: (self, width, fill = " ") => padText(self, width, fillCharacter(fill), "^"),
  count(self, given, start = null, end = null) {
    const [part, searched] = [textArgument(given, searchArgumentName("count")), searchedPart(self, start, end)];
    return searched === null ? 0 : countText(searched[0], part);
  },
  encode: signature((self, encoding, errors) => encode(self, encoding, errors), "self, /, encoding=, errors="),
  endswith: (self, suffix, start = null, end = null) => hasAffix(self, suffix, start, end, "endswith"),
  expandtabs: signature((self, size = 8) => expandTabs(self, size), "self, /, tabsize="),
  find: (self, part, start = null, end = null) => findPart(self, part, start, end, "find"),
  format(self, ...args) {
    const named = new Map(Object.entries(takeKeywords(args)));
    return formatFields(self, args, named);
  },
  format_map: (self, named) => formatFields(self, null, named),
  index: (self, part, start = null, end = null) => foundText(findPart(self, part, start, end, "index")),
  isalnum: (self) => /^[\p{L}\p{N}]+$/u.test(maskNewerCharacters(self)),
  isalpha: (self) => /^\p{L}+$/u.test(maskNewerCharacters(self)),
  isascii: (self) => !/[^\0-\x7f]/.test(self),
  isdecimal: (self) => /^\p{Nd}+$/u.test(maskNewerCharacters(self)),
  isdigit: (self) => isDigitText(maskNewerCharacters(self)),
  isidentifier: (self) => /^[\p{XIDS}_]\p{XIDC}*$/u.test(maskNewerCharacters(self)),
  islower: (self) => isLowerText(maskNewerCharacters(self)),
  isnumeric: (self) => isNumericText(maskNewerCharacters(self)),
  isprintable: (self) => !/(?! )[\p{C}\p{Z}]/u.test(maskNewerCharacters(self)),
  isspace: (self) => self !== "" && stripTextStart(self) === "",
  istitle: (self) => isTitleText(maskNewerCharacters(self)),
  isupper: (self) => isUpperText(maskNewerCharacters(self)),
  join: joinIterable,
  ljust: (self, width, fill = " ") => padText(self, width, fillCharacter(fill), "<"),
  lower: (self) => lowerText(self),
  lstrip: (self, characters = null) => stripTextStart(self, strippedCharacters(characters, "lstrip")),
  maketrans: staticMethod(translationTable),
  partition: (self, separator) => Object.freeze(partitionText(self, textArgument(separator), false)),
  removeprefix(self, given) {
    const prefix = textArgument(given, "removeprefix() argument");
    return self.startsWith(prefix) ? self.slice(prefix.length) : self;
  },
  removesuffix(self, given) {
    const suffix = textArgument(given, "removesuffix() argument");
    return self.endsWith(suffix) ? self.slice(0, self.length - suffix.length) : self;
  },
  replace: signature(
    (self, old, replacement, count = -1) =>
      replaceText(
        self,
        textArgument(old, "replace() argument 1"),
        textArgument(replacement, "replace() argument 2"),
        toSizeInt(count),
      ),
    hasReplaceCountKeyword ? "self, old, new, /, count=" : "self, old, new, count=, /",
  ),
  rfind: (self, part, start = null, end = null) => findPart(self, part, start, end, "rfind"),
  rindex: (self, part, start = null, end = null) => foundText(findPart(self, part, start, end, "rindex")),
  rjust: (self, width, fill = " ") => padText(self, width, fillCharacter(fill), ">"),
  rpartition: (self, separator) => Object.freeze(partitionText(self, textArgument(separator), true)),
  rsplit: signature(
    (self, separator = null, limit = -1) => splitTextFromEnd(self, separatorText(separator), toSizeInt(limit)),
    "self, /, sep=, maxsplit=",
  ),
  rstrip: (self, characters = null) => stripTextEnd(self, strippedCharacters(characters, "rstrip")),
  split: signature(
    (self, separator = null, limit = -1) => splitText(self, separatorText(separator), toSizeInt(limit)),
    "self, /, sep=, maxsplit=",
  ),
  splitlines: signature((self, keepEnds = false) => splitLines(self, toFlag(keepEnds)), "self, /, keepends="),
  startswith: (self, prefix, start = null, end = null) => hasAffix(self, prefix, start, end, "startswith"),
  strip: (self, characters = null) => stripText(self, strippedCharacters(characters, "strip")),
  swapcase: (self) => convertKnownCharacters(self, swapTextCase),
  title: (self) => convertKnownCharacters(self, titleText),
  translate: (self, table) => Array.from(self, (character) => translateCharacter(character, table)).join(""),
  upper: (self) => upperText(self),
  zfill: zeroFill,
});
signMethods(str);
