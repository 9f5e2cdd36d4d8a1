// A high surrogate before a low one is two characters in Python, and in JavaScript the same string as one character.
import { untranslated } from "./untranslated.mjs";

/** @type {{ previousCode: number, pairs: Set<string> }} `pairs` are those that consecutive calls of `chr` made. */
const surrogateState = { previousCode: 0, pairs: new Set() };

/** @type {(code: number) => void} */
export function noteCharacterCode(code) {
  if (code >> 10 === 0x37 && surrogateState.previousCode >> 10 === 0x36) {
    surrogateState.pairs.add(String.fromCharCode(surrogateState.previousCode, code));
  }
  surrogateState.previousCode = code;
}

/** Throw if `text`, whose characters are about to be counted or encoded, may have two surrogates that became one. */
/** @type {(text: string) => void} */
export function checkJoinedSurrogates(text) {
  for (const pair of surrogateState.pairs) {
    if (text.includes(pair)) untranslated("a string in which a high surrogate from chr() precedes a low one");
  }
}

/** Encoding `text` as UTF-16 with `surrogatepass` joins its surrogates in Python too. */
/** @type {(text: string) => void} */
export function forgetJoinedSurrogates(text) {
  for (const pair of surrogateState.pairs) if (text.includes(pair)) surrogateState.pairs.delete(pair);
}
