// Only the "C" locale, in which Python starts.
import {
  compareText,
  defineClass,
  Dict,
  eq,
  Exception,
  repr,
  signature,
  textArgument,
  tupleOf,
  untranslated,
} from "../../runtime/index.mjs";
import { preferredEncodingName } from "../../runtime/versions.mjs";

const LocaleError = defineClass("Error", [Exception], () => {}, { module: "locale" });
export { LocaleError as Error };

export const LC_CTYPE = 0;
export const LC_NUMERIC = 1;
export const LC_TIME = 2;
export const LC_COLLATE = 3;
export const LC_MONETARY = 4;
export const LC_MESSAGES = 5;
export const LC_ALL = 6;
export const CHAR_MAX = 127;

export function setlocale(category, name = null) {
  return [null, "C", "POSIX"].includes(name) || eq(name, tupleOf(null, null))
    ? "C"
    : untranslated(`the locale ${repr(name)}`);
}
signature(setlocale, "category, locale=");

export function getlocale(category = LC_CTYPE) {
  return category === LC_CTYPE ? untranslated("the locale of the environment") : tupleOf(null, null);
}
signature(getlocale, "category=");

export function getpreferredencoding() {
  return preferredEncodingName;
}
signature(getpreferredencoding, "do_setlocale=");

export const getencoding = () => "UTF-8";

export function localeconv() {
  const each = (names, value) => names.split(" ").map((name) => [name, value]);
  return new Dict([
    ...each("int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep", ""),
    ["mon_grouping", []],
    ...each("positive_sign negative_sign", ""),
    ...each(
      "int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space p_sign_posn n_sign_posn",
      CHAR_MAX,
    ),
    ["decimal_point", "."],
    ["thousands_sep", ""],
    ["grouping", []],
  ]);
}

export const strxfrm = (text) => textArgument(text);
export const strcoll = (a, b) => Math.sign(compareText(textArgument(a), textArgument(b)));
