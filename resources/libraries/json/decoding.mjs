import {
  bool,
  call,
  codePointIndex,
  declareClass,
  Dict,
  int,
  sliceCodePoints,
  textLength,
  toFloat,
  tupleOf,
  typeOf,
  ValueError,
} from "../../runtime/index.mjs";
import { jsonAcceptsFinalUnicodeEscape, jsonReportsTrailingComma } from "../../runtime/versions.mjs";

export class JSONDecodeError extends ValueError {
  __init__(msg, doc, pos) {
    const lines = sliceCodePoints(doc, 0, pos).split("\n");
    Object.assign(this, { msg, doc, pos, lineno: lines.length, colno: textLength(lines.at(-1)) + 1 });
    super.__init__(`${msg}: line ${this.lineno} column ${this.colno} (char ${pos})`);
  }

  __reduce__() {
    return tupleOf(typeOf(this), tupleOf(this.msg, this.doc, this.pos));
  }
}
declareClass(JSONDecodeError, "json.decoder", { __init__: "msg, doc, pos" });

const JSON_WORDS = { null: null, true: true, false: false, NaN: NaN, Infinity: Infinity, "-Infinity": -Infinity };
const JSON_ESCAPES = { '"': '"', "\\": "\\", "/": "/", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

const UNICODE_ESCAPE_DIGITS = jsonAcceptsFinalUnicodeEscape ? /[\da-f]{4}/iy : /[\da-f]{4}(?!$)/iy;

export class JsonReader {
  constructor(text, position, options) {
    this.text = text;
    this.position = position;
    this.options = options;
  }

  /** @returns {never} */
  fail(message, position = this.position) {
    throw new JSONDecodeError(message, this.text, codePointIndex(this.text, position));
  }

  /** What a sticky RegExp matches here, or undefined. */
  read(regexp) {
    regexp.lastIndex = this.position;
    const found = regexp.exec(this.text)?.[0];
    this.position += found?.length ?? 0;
    return found;
  }

  skipSpace() {
    while (" \t\n\r".includes(this.text[this.position])) this.position++;
  }

  accept(character) {
    this.skipSpace();
    return this.text[this.position] === character && ++this.position > 0;
  }

  string() {
    const start = this.position - 1;
    for (let result = ""; ;) {
      result += this.read(bool(this.options.strict ?? true) ? /[^"\\\0-\x1f]*/y : /[^"\\]*/y);
      const mark = this.text[this.position++] ?? this.fail("Unterminated string starting at", start);
      if (mark === '"') return result;
      if (mark !== "\\") this.fail("Invalid control character at", this.position - 1);
      const letter = this.text[this.position++] ?? this.fail("Unterminated string starting at", start);
      if (letter !== "u") result += JSON_ESCAPES[letter] ?? this.fail("Invalid \\escape", this.position - 2);
      else
        result += String.fromCharCode(
          parseInt(this.read(UNICODE_ESCAPE_DIGITS) ?? this.fail("Invalid \\uXXXX escape", this.position - 1), 16),
        );
    }
  }

  items(end, readItem) {
    const items = [];
    if (this.accept(end)) return items;
    do {
      const commaPosition = this.position - 1;
      this.skipSpace();
      if (jsonReportsTrailingComma && this.text[this.position] === end) {
        this.fail(`Illegal trailing comma before end of ${end === "]" ? "array" : "object"}`, commaPosition);
      }
      items.push(readItem());
    } while (this.accept(","));
    return this.accept(end) ? items : this.fail("Expecting ',' delimiter");
  }

  pair() {
    const key = this.accept('"') ? this.string() : this.fail("Expecting property name enclosed in double quotes");
    if (!this.accept(":")) this.fail("Expecting ':' delimiter");
    this.skipSpace();
    return tupleOf(key, this.value());
  }

  value() {
    const { array_hook, object_hook, object_pairs_hook, parse_constant, parse_float, parse_int } = this.options;
    const first = this.read(/["[{]/y);
    if (first === '"') return this.string();
    if (first === "[") {
      const items = this.items("]", () => this.value());
      return array_hook ? call(array_hook, items) : items;
    }
    if (first === "{") {
      const pairs = this.items("}", () => this.pair());
      if (object_pairs_hook) return call(object_pairs_hook, pairs);
      return object_hook ? call(object_hook, new Dict(pairs)) : new Dict(pairs);
    }
    const word = this.read(/null|true|false|NaN|-?Infinity/y);
    if (word)
      return parse_constant && typeof JSON_WORDS[word] === "number" ? call(parse_constant, word) : JSON_WORDS[word];
    const number = this.read(/-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?/iy) ?? this.fail("Expecting value");
    if (/[.e]/i.test(number)) return parse_float ? call(parse_float, number) : toFloat(+number);
    return call(parse_int ?? int, number);
  }

  document() {
    this.skipSpace();
    const value = this.value();
    this.skipSpace();
    return this.position < this.text.length ? this.fail("Extra data") : value;
  }
}
