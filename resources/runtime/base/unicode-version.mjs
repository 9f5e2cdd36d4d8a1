// JavaScript's Unicode tables have characters that are unassigned for an older interpreter. These functions hide them.
import { untranslated } from "./untranslated.mjs";
import {
  charactersNewInUnicode14,
  charactersNewInUnicode15,
  charactersNewInUnicode15_1,
  charactersNewInUnicode16,
  charactersNewInUnicode17,
  hasLatestUnicode,
} from "../versions.mjs";

/** The characters that the interpreter lacks, as the inside of a RegExp class. */
export const NEWER_CHARACTERS = [
  charactersNewInUnicode14,
  charactersNewInUnicode15,
  charactersNewInUnicode15_1,
  charactersNewInUnicode16,
  charactersNewInUnicode17,
]
  .join(" ")
  .replace(/\w+/g, "\\u{$&}")
  .replaceAll(" ", "");

const NEWER_CHARACTER = new RegExp(`([${NEWER_CHARACTERS}])`, "gu");

/** @param {string} text */
function hasNewerCharacter(text) {
  return !hasLatestUnicode && text.search(NEWER_CHARACTER) >= 0;
}

/** Return `text` with an unassigned code point in place of each newer character, for a test of character classes. */
/** @type {(text: string) => string} */
export function maskNewerCharacters(text) {
  return hasNewerCharacter(text) ? text.replace(NEWER_CHARACTER, "\uffff") : text;
}

/** Return `convert(text)`, with the newer characters left unchanged. */
/** @type {(text: string, convert: (part: string, index: number) => string) => string} */
export function convertKnownCharacters(text, convert) {
  if (hasLatestUnicode) return convert(text, 0);
  const convertPart = (/** @type {string} */ part, index = 0) => {
    const result = convert(part, index);
    if (hasNewerCharacter(result)) untranslated(`the case of ${JSON.stringify(part)}, which a later Unicode changed`);
    return result;
  };
  if (!hasNewerCharacter(text)) return convertPart(text);
  const parts = text.split(NEWER_CHARACTER);
  return parts.map((part, index) => (index % 2 === 0 ? convertPart(part, index) : part)).join("");
}

/** @type {Map<string, string>} */
const knownClassSources = new Map();

/** Return the inside of a RegExp class for those characters of the class `source` that the interpreter has. */
/** @type {(source: string) => string} */
export function restrictToKnownCharacters(source) {
  if (hasLatestUnicode) return source;
  if (!knownClassSources.has(source)) {
    const member = new RegExp(`[[${source}]--[${NEWER_CHARACTERS}]]+`, "gv");
    const escapeCodePoint = (/** @type {string} */ text) => `\\u{${text.codePointAt(0)?.toString(16)}}`;
    let ranges = "";
    for (let start = 0; start < 0x40000; start += 0x400) { // No letter or digit lies beyond plane 3.
      const block = String.fromCodePoint(...Array.from({ length: 0x400 }, (_, index) => start + index));
      for (const [run] of block.matchAll(member)) {
        ranges += `${escapeCodePoint(run)}-${escapeCodePoint(run.slice(start < 0x10000 ? -1 : -2))}`;
      }
    }
    knownClassSources.set(source, ranges);
  }
  return /** @type {string} */ (knownClassSources.get(source));
}
