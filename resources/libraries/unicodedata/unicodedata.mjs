// The tables are the user's interpreter's, so they are of its version of Unicode and not of Node's.
import {
  KeyError,
  TypeError,
  ValueError,
  convertKnownCharacters,
  declareClass,
  isString,
  textArgument,
  textLength,
  toFloat,
  typeName,
  unwrap,
} from "../../runtime/index.mjs";
import { characterLengthMessage } from "../../runtime/versions.mjs";
import { bisect_right } from "../bisect/bisect.mjs";
import { iter_graphemes } from "./graphemes.mjs";
import { characterNames } from "./names.mjs";
import {
  bidirectional_runs,
  block_runs,
  category_runs,
  combining_runs,
  decimal_values,
  decomposition_runs,
  digit_values,
  east_asian_width_runs,
  extended_pictographic_runs,
  grapheme_cluster_break_runs,
  indic_conjunct_break_runs,
  isxidcontinue_runs,
  isxidstart_runs,
  mirrored_runs,
  numeric_values,
  old_bidirectional_runs,
  old_category_runs,
  unidata_version,
} from "./tables.mjs";

export { iter_graphemes, unidata_version };

function codeOf(character, caller) {
  const text = unwrap(character);
  if (isString(text) && textLength(text) === 1) return text.codePointAt(0);
  const argument = ["decimal", "digit", "numeric", "name"].includes(caller) ? "argument 1" : "argument";
  if (isString(text)) throw new TypeError(characterLengthMessage(caller, argument, textLength(text)));
  throw new TypeError(`${caller}() ${argument} must be a unicode character, not ${typeName(character)}`);
}

/** @type {(runs: any[], code: number) => any} */
const inRuns = ([starts, values], code) => values[bisect_right(starts, code) - 1];

export const category = (character) => inRuns(category_runs, codeOf(character, "category"));
export const combining = (character) => inRuns(combining_runs, codeOf(character, "combining"));
export const bidirectional = (character) => inRuns(bidirectional_runs, codeOf(character, "bidirectional"));
export const east_asian_width = (character) => inRuns(east_asian_width_runs, codeOf(character, "east_asian_width"));
export const mirrored = (character) => inRuns(mirrored_runs, codeOf(character, "mirrored"));
export const decomposition = (character) => inRuns(decomposition_runs, codeOf(character, "decomposition"));
/** @param {unknown} character */
export const block = (character) => inRuns(block_runs, codeOf(character, "block"));
/** @param {unknown} character */
export const grapheme_cluster_break = (character) =>
  inRuns(grapheme_cluster_break_runs, codeOf(character, "grapheme_cluster_break"));
/** @param {unknown} character */
export const indic_conjunct_break = (character) =>
  inRuns(indic_conjunct_break_runs, codeOf(character, "indic_conjunct_break"));
/** @param {unknown} character */
export const extended_pictographic = (character) =>
  inRuns(extended_pictographic_runs, codeOf(character, "extended_pictographic"));
/** @param {unknown} character */
export const isxidstart = (character) => inRuns(isxidstart_runs, codeOf(character, "isxidstart"));
/** @param {unknown} character */
export const isxidcontinue = (character) => inRuns(isxidcontinue_runs, codeOf(character, "isxidcontinue"));

function orDefault(found, otherwise, complaint) {
  if (found === undefined && otherwise === undefined) throw new ValueError(complaint);
  return found ?? otherwise;
}

export const decimal = (character, otherwise) =>
  orDefault(decimal_values[codeOf(character, "decimal")], otherwise, "not a decimal");
export const digit = (character, otherwise) =>
  orDefault(digit_values[codeOf(character, "digit")], otherwise, "not a digit");

export function numeric(character, otherwise) {
  const value = numeric_values[codeOf(character, "numeric")];
  return orDefault(value === undefined ? value : toFloat(value), otherwise, "not a numeric character");
}

export function name(character, otherwise) {
  const code = codeOf(character, "name");
  const isIdeograph = /\p{Unified_Ideograph}/u.test(character) && category(character) === "Lo";
  const byCode = isIdeograph ? `CJK UNIFIED IDEOGRAPH-${code.toString(16).toUpperCase()}` : undefined;
  return orDefault(characterNames[code] ?? byCode, otherwise, "no such name");
}

export function lookup(given) {
  const wanted = textArgument(given).toUpperCase();
  const ideograph = /^CJK UNIFIED IDEOGRAPH-([\dA-F]{4,5})$/.exec(wanted);
  const found = ideograph
    ? `0x${ideograph[1]}`
    : Object.keys(characterNames).find((key) => characterNames[key] === wanted);
  const code = Number(found);
  if (found === undefined || name(String.fromCodePoint(code), null) === null)
    throw new KeyError(`undefined character name '${given}'`);
  return String.fromCodePoint(code);
}

export function normalize(form, text) {
  if (!["NFC", "NFD", "NFKC", "NFKD"].includes(form)) throw new ValueError("invalid normalization form");
  return convertKnownCharacters(textArgument(text, "normalize() argument 2"), (part) => part.normalize(form));
}

export const is_normalized = (form, text) => normalize(form, text) === unwrap(text);

/** Unicode 3.2, as far as international domain names need it. */
class OldDatabase {
  unidata_version = "3.2.0";

  category(character) {
    return inRuns(old_category_runs, codeOf(character, "category"));
  }

  bidirectional(character) {
    return inRuns(old_bidirectional_runs, codeOf(character, "bidirectional"));
  }

  /** Characters that came later stay as they are. */
  normalize(form, text) {
    let [done, known] = ["", ""];
    for (const character of textArgument(text)) {
      if (this.category(character) !== "Cn") known += character;
      else [done, known] = [done + normalize(form, known) + character, ""];
    }
    return done + normalize(form, known);
  }
}
declareClass(OldDatabase, "unicodedata", {}, { name: "UCD" });

export const ucd_3_2_0 = new OldDatabase();
