// The error for Python that has no translation.

/** Stands for Python that has no translation. No `except` catches it, so it cannot turn into a wrong result. */
export class Untranslated extends ReferenceError {
  code = "ERR_UNTRANSLATED";
}

/** @param {string} what @returns {never} */
export function untranslated(what) {
  throw new Untranslated(`This was not translated, for lack of a rule: ${what}`);
}
