// What patterns and replacement templates share: tokens, escapes and errors that name a position.
import {
  ascii,
  call,
  callMethod,
  defineClass,
  Exception,
  int,
  namedCharacters,
  repr,
  signature,
  superOf,
  toArray,
  untranslated,
  ValueError,
} from "../../runtime/index.mjs";
import { patternErrorName, requiresAsciiGroupReferences } from "../../runtime/versions.mjs";

export const PatternError = defineClass(
  patternErrorName,
  [Exception],
  (body) => {
    body.__init__ = signature(function (self, msg, pattern = null, pos = null) {
      Object.assign(self, { msg, pattern, pos, lineno: null, colno: null });
      if (pattern !== null && pos !== null) {
        const newlines = toArray(pattern).flatMap((item, i) => (item === "\n" || item === 10 ? [i] : []));
        const before = newlines.filter((i) => i < pos);
        [self.lineno, self.colno] = [before.length + 1, pos - (before.at(-1) ?? -1)];
        msg += ` at position ${pos}${newlines.length ? ` (line ${self.lineno}, column ${self.colno})` : ""}`;
      }
      return callMethod(superOf(PatternError, self), "__init__", msg);
    }, "self, msg, pattern=, pos=");
  },
  { module: "re" },
);

export const SIMPLE_ESCAPES = { a: 7, b: 8, f: 12, n: 10, r: 13, t: 9, v: 11, "\\": 92 };
export const isDigit = (token) => /^[0-9]$/.test(token);
export const isOctal = (token) => /^[0-7]$/.test(token);
export const isLetter = (token) => /^\p{L}$/u.test(token);
export const isIdentifier = (name) => /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(name);

/** A token is one character, or a backslash and the character after it. */
export class Reader {
  constructor(pattern, text) {
    this.pattern = pattern;
    this.isBytes = pattern instanceof Uint8Array;
    this.characters = [...text];
    this.seek(0);
  }

  fail(message, position = this.position) {
    if (this.isBytes) message = message.replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
    throw position === null ? call(PatternError, message) : call(PatternError, message, this.pattern, position);
  }

  seek(position) {
    this.position = position;
    this.next = this.characters[position];
    if (this.next === "\\") this.next += this.characters[position + 1] ?? this.fail("bad escape (end of pattern)");
  }

  take() {
    const token = this.next;
    if (token !== undefined) this.seek(this.position + (token[0] === "\\" ? 2 : 1));
    return token;
  }

  accept(token) {
    return this.next === token && this.take() !== undefined;
  }

  takeWhile(test, most = Infinity) {
    let text = "";
    while (text.length < most && test(this.next)) text += this.take();
    return text;
  }

  takeUntil(end, what) {
    const start = this.position;
    const text = this.takeWhile((token) => token !== undefined && token !== end);
    if (!text) this.fail(`missing ${what}`);
    if (!this.accept(end)) this.fail(`missing ${end}, unterminated name`, start);
    return text;
  }

  /** @param {string} name @param {number} position */
  checkGroupName(name, position) {
    const isForbidden = requiresAsciiGroupReferences && this.isBytes && /[^\0-\x7f]/.test(name);
    if (isForbidden) this.fail(`bad character in group name ${ascii(name)}`, position);
    if (!isIdentifier(name)) this.fail(`bad character in group name ${repr(name)}`, position);
  }

  /** @param {string} name @param {number} position */
  groupNumber(name, position) {
    if (requiresAsciiGroupReferences && !/^[0-9]+$/.test(name)) this.checkGroupName(name, position);
    try {
      if (int(name) >= 0) return int(name);
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
    }
    return this.fail(`bad character in group name ${repr(name)}`, position);
  }

  /** Return the index of the group called `name`, or undefined if there is none. */
  /** @param {Map<string, number>} names @param {string} name @param {number} position */
  findNamedGroup(names, name, position) {
    this.checkGroupName(name, position);
    return names.get(name);
  }

  /** Whether the digit just read starts three octal digits, which are a character and not a group's number. */
  octalFollows(digit) {
    return isOctal(digit) && isOctal(this.next) && isOctal(this.characters[this.position + 1]);
  }

  /** The character meant by the escape that begins with `token`. */
  code(token, start) {
    const letter = token.slice(1);
    if (letter in SIMPLE_ESCAPES) return SIMPLE_ESCAPES[letter];
    const width = (this.isBytes ? { x: 2 } : { x: 2, u: 4, U: 8 })[letter];
    if (width) {
      const digits = this.takeWhile((digit) => /^[0-9a-f]$/i.test(digit), width);
      if (digits.length < width) this.fail(`incomplete escape ${token}${digits}`, start);
      if (parseInt(digits, 16) > 0x10ffff) this.fail(`bad escape ${token}${digits}`, start);
      return parseInt(digits, 16);
    }
    if (isOctal(letter)) {
      const digits = letter + this.takeWhile(isOctal, 2);
      if (parseInt(digits, 8) > 255) this.fail(`octal escape value \\${digits} outside of range 0-0o377`, start);
      return parseInt(digits, 8);
    }
    if (letter === "N" && !this.isBytes) {
      if (!this.accept("{")) this.fail("missing {");
      const name = this.takeUntil("}", "character name");
      if (!namedCharacters.has(name)) untranslated(`\\N{${name}} in a pattern that is put together at run time`);
      return namedCharacters.get(name) ?? this.fail(`undefined character name ${repr(name)}`, start);
    }
    if (/[a-zA-Z0-9]/.test(letter)) this.fail(`bad escape ${token}`, start);
    return letter.codePointAt(0);
  }
}
