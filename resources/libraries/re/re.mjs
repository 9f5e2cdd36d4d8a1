import {
  isWord,
  latin1Text,
  OverflowError,
  signature,
  toIndex,
  TypeError,
  untranslated,
  unwrap,
  ValueError,
} from "../../runtime/index.mjs";
import { scannerRejectsGroups } from "../../runtime/versions.mjs";
import { ASCII, DOTALL, IGNORECASE, LOCALE, MULTILINE, NOFLAG, RegexFlag, UNICODE, VERBOSE } from "./flags.mjs";
import { literalEngine, ParsedEngine } from "./engine.mjs";
import { parsePattern } from "./parser.mjs";
import { Match } from "./match.mjs";
import { Pattern } from "./pattern.mjs";
import { PatternError } from "./reader.mjs";
import { subjectOf } from "./subject.mjs";

export {
  ASCII,
  DOTALL,
  IGNORECASE,
  LOCALE,
  MULTILINE,
  NOFLAG,
  UNICODE,
  VERBOSE,
  Match,
  Pattern,
  PatternError,
  RegexFlag,
};
export { ASCII as A, DOTALL as S, IGNORECASE as I, LOCALE as L, MULTILINE as M, UNICODE as U, VERBOSE as X };
export { PatternError as error };
export { scannerRejectsGroups as _scannerRejectsGroups };

const compiledPatterns = new Map(); // By text: one entry for each kind and set of flags.

export function compile(pattern, flags = 0) {
  const bits = toIndex(flags);
  if (!isWord(bits)) throw new OverflowError("Python int too large to convert to C int");
  if (pattern instanceof Pattern) {
    if (bits) throw new ValueError("cannot process flags argument with a compiled pattern");
    return pattern;
  }
  if (bits & 128) untranslated("re.DEBUG");
  const isBytes = pattern instanceof Uint8Array;
  const text = isBytes ? latin1Text(pattern) : unwrap(pattern);
  if (typeof text !== "string") throw new TypeError("first argument must be string or compiled pattern");
  if (compiledPatterns.size > 512) purge();
  if (!compiledPatterns.has(text)) compiledPatterns.set(text, new Map());
  const known = compiledPatterns.get(text);
  const key = 2 * bits + Number(isBytes);
  return (
    known.get(key) ?? known.set(key, new Pattern(pattern, new ParsedEngine(parsePattern(pattern, text, bits)))).get(key)
  );
}
signature(compile, "pattern, flags=");

const literalPatterns = new Map();

/** What the translator writes for a constant pattern that JavaScript can match alone. */
export function literal(regexp) {
  const { source } = regexp;
  return (
    literalPatterns.get(source) ?? literalPatterns.set(source, new Pattern(source, literalEngine(regexp))).get(source)
  );
}

export function purge() {
  compiledPatterns.clear();
  return null;
}

export function escape(pattern) {
  const subject = subjectOf(pattern);
  return subject.value(subject.text.replace(/[()[\]{}?*+\-|^$\\.&~# \t-\r]/g, "\\$&"));
}
signature(escape, "pattern");

export function search(pattern, string, flags) {
  return compile(pattern, flags).search(string);
}
signature(search, "pattern, string, flags=");

export function match(pattern, string, flags) {
  return compile(pattern, flags).match(string);
}
signature(match, "pattern, string, flags=");
export { match as prefixmatch };

export function fullmatch(pattern, string, flags) {
  return compile(pattern, flags).fullmatch(string);
}
signature(fullmatch, "pattern, string, flags=");

export function findall(pattern, string, flags) {
  return compile(pattern, flags).findall(string);
}
signature(findall, "pattern, string, flags=");

export function finditer(pattern, string, flags) {
  return compile(pattern, flags).finditer(string);
}
signature(finditer, "pattern, string, flags=");

export function split(pattern, string, maxsplit, flags) {
  return compile(pattern, flags).split(string, maxsplit);
}
signature(split, "pattern, string, maxsplit=, flags=");

export function sub(pattern, repl, string, count, flags) {
  return compile(pattern, flags).sub(repl, string, count);
}
signature(sub, "pattern, repl, string, count=, flags=");

export function subn(pattern, repl, string, count, flags) {
  return compile(pattern, flags).subn(repl, string, count);
}
signature(subn, "pattern, repl, string, count=, flags=");
