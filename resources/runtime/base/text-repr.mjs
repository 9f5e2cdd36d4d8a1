// `repr` of strings.
import { checkJoinedSurrogates } from "./surrogates.mjs";
import { NEWER_CHARACTERS } from "./unicode-version.mjs";

// `escapes` matches the characters that are not shown as they are.
/** @type {(text: string, escapes: RegExp) => string} */
export function quoted(text, escapes) {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  return quote + text.replace(quote === "'" ? /['\\]/g : /\\/g, "\\$&").replace(escapes, escapeCharacter) + quote;
}

const UNPRINTABLE_CHARACTER = new RegExp(`(?! )[\\p{C}\\p{Z}${NEWER_CHARACTERS}]`, "gu");

/** @type {(text: string) => string} */
export function textRepr(text) {
  checkJoinedSurrogates(text);
  return quoted(text, UNPRINTABLE_CHARACTER);
}

/** @type {(character: string) => string} */
export function escapeCharacter(character) {
  return { "\n": "\\n", "\r": "\\r", "\t": "\\t" }[character] ?? escapeCode(character.codePointAt(0) ?? 0);
}

/** @type {(code: number) => string} */
export function escapeCode(code) {
  const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
  return `\\${letter}${code.toString(16).padStart(width, "0")}`;
}
