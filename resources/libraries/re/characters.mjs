// Sets of characters and anchors as RegExp source. Case is folded here, by Python's rules, so the `i` flag is never
// used.
import { restrictToKnownCharacters } from "../../runtime/index.mjs";
import { nonBoundaryMatchesEmptyString } from "../../runtime/versions.mjs";

const CATEGORY_SOURCES = {
  ascii: { d: "0-9", s: "\\t-\\r ", w: "\\w" },
  unicode: {
    get d() {
      return restrictToKnownCharacters("\\p{Nd}");
    },
    s: "\\t-\\r\\x1c- \\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000",
    get w() {
      return restrictToKnownCharacters("\\p{L}\\p{N}_");
    },
  },
};
const caseGroups = {};

export function lowerCode(code, folding) {
  if (code < 128 || folding === "ascii") return code >= 65 && code <= 90 ? code + 32 : code;
  return String.fromCodePoint(code).toLowerCase().codePointAt(0);
}

/** Groups of characters that match each other when case is ignored. */
function findCaseGroups(scope) {
  if (scope !== "all") {
    const beyondAscii = scope === "unicode" ? { i: [0x130, 0x131], k: [0x212a], s: [0x17f] } : {};
    return Array.from("abcdefghijklmnopqrstuvwxyz", (letter, i) => [65 + i, 97 + i, ...(beyondAscii[letter] ?? [])]);
  }
  const groups = new Map();
  for (let block = 0; block < 0x1f000; block += 0x1000) {
    const text = String.fromCodePoint(...Array.from({ length: 0x1000 }, (_, i) => block + i));
    for (const character of text.match(/\p{Changes_When_Casemapped}/gu) ?? []) {
      const code = character.codePointAt(0);
      const key = String.fromCodePoint(lowerCode(code, "unicode")).toUpperCase();
      groups.set(key, [...(groups.get(key) ?? []), code]);
    }
  }
  return [...groups.values()];
}

function withOtherCases(ranges, folding) {
  const scope = folding === "unicode" && ranges.some(([, high]) => high > 127) ? "all" : folding;
  const has = (code) => ranges.some(([low, high]) => low <= code && code <= high);
  const others = (caseGroups[scope] ??= findCaseGroups(scope)).filter((group) => group.some(has)).flat();
  return [...ranges, ...others.filter((code) => !has(code)).map((code) => [code, code])];
}

function codeSource(code) {
  const character = String.fromCodePoint(code);
  return /[a-z]/i.test(character) ? character : `\\u{${code.toString(16)}}`;
}

export function setSource({ ranges, categories, negated, unicode, folding }) {
  const sources = CATEGORY_SOURCES[unicode ? "unicode" : "ascii"];
  const included = (folding ? withOtherCases(ranges, folding) : ranges)
    .map(([low, high]) => (low === high ? codeSource(low) : `${codeSource(low)}-${codeSource(high)}`))
    .concat(categories.map((letter) => sources[letter] ?? ""))
    .join("");
  const complements = categories.filter((letter) => !sources[letter]).map((letter) => sources[letter.toLowerCase()]);
  if (complements.length === 0) return `[${negated ? "^" : ""}${included}]`;
  if (complements.length === 1 && !included) return `[${negated ? "" : "^"}${complements[0]}]`;
  // Inside a look-ahead, choices that overlap are not tried again on backtracking.
  return `(?:(?${negated ? "!" : "="}[${included}]|${complements.map((source) => `[^${source}]`).join("|")})[^])`;
}

export function anchorSource({ at, unicode }) {
  const word = unicode && at === "b" ? `[${CATEGORY_SOURCES.unicode.w}]` : "";
  if (at === "b") return unicode ? `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))` : "\\b";
  if (at === "B") return `(?!${nonBoundaryMatchesEmptyString ? "" : "^$|"}${anchorSource({ at: "b", unicode })})`;
  return { A: "^", Z: "$", lineStart: "(?<=^|\\n)", lineEnd: "(?=\\n|$)", lastLineEnd: "(?=\\n?$)" }[at];
}
