// The compiled part of `csv`: the reader and the writer.
import {
  call,
  declareClass,
  float,
  getattr,
  hasattr,
  isIterable,
  isReal,
  isString,
  iterate,
  signature,
  special,
  stepsOf,
  StopIteration,
  str,
  toArray,
  toSize,
  TypeError,
  typeName,
  unwrap,
} from "../../runtime/index.mjs";
import {
  csvEscapesEscapeCharacter,
  csvReadsUnquotedEmptyAsNone,
  csvRejectsAmbiguousDialects,
  csvRejectsNul,
} from "../../runtime/versions.mjs";
import {
  CsvError,
  Dialect,
  get_dialect,
  list_dialects,
  register_dialect,
  unregister_dialect,
  QUOTE_ALL,
  QUOTE_MINIMAL,
  QUOTE_NONE,
  QUOTE_NONNUMERIC,
  QUOTE_NOTNULL,
  QUOTE_STRINGS,
  refuse,
} from "./dialects.mjs";
import { quotesAnyNewline, strayNewlineMessage } from "./facts.mjs";

export { CsvError as Error, Dialect, get_dialect, list_dialects, register_dialect, unregister_dialect };
export { QUOTE_ALL, QUOTE_MINIMAL, QUOTE_NONE, QUOTE_NONNUMERIC, QUOTE_NOTNULL, QUOTE_STRINGS };

export const __version__ = "1.0";
export const __doc__ = "CSV parsing and writing.";

const registered = { fieldLimit: 131072 };

export function field_size_limit(limit = registered.fieldLimit) {
  const former = registered.fieldLimit;
  registered.fieldLimit = toSize(limit);
  return former;
}

/** One record, read a character at a time. The end of each line comes as null. */
class RecordParser {
  fields = [];
  field = "";
  isQuoted = false;
  startsWithEscape = false;
  state = "record";

  constructor(dialect) {
    this.dialect = dialect;
    this.quote = dialect.quoting === QUOTE_NONE ? undefined : dialect.quotechar;
    this.escape = dialect.escapechar ?? undefined;
  }

  add(character, state) {
    if (this.field.length >= registered.fieldLimit) refuse(`field larger than field limit (${registered.fieldLimit})`);
    this.field += character;
    return state;
  }

  endField(state) {
    this.fields.push(this.isQuoted ? this.field : this.convertUnquotedField());
    Object.assign(this, { field: "", isQuoted: false, startsWithEscape: false });
    return state;
  }

  convertUnquotedField() {
    const { quoting } = this.dialect;
    if (!csvReadsUnquotedEmptyAsNone) {
      return quoting === QUOTE_NONNUMERIC && this.field && !this.startsWithEscape ? float(this.field) : this.field;
    }
    if (this.field === "") return quoting === QUOTE_STRINGS || quoting === QUOTE_NOTNULL ? null : "";
    return quoting === QUOTE_NONNUMERIC || quoting === QUOTE_STRINGS ? float(this.field) : this.field;
  }

  nextState(state, character) {
    const afterLine = character === null ? "record" : character === "\n" || character === "\r" ? "newline" : undefined;
    const endsField = afterLine ?? (character === this.dialect.delimiter ? "start" : undefined);
    switch (state) {
      case "record":
        return afterLine ?? this.nextState("start", character);
      case "start":
        this.isQuoted = character === this.quote;
        if (this.isQuoted) return "quoted";
        if (character === " " && this.dialect.skipinitialspace) return state;
        this.startsWithEscape = character === this.escape;
        return this.nextState("plain", character);
      case "continued":
      case "plain":
        if (state === "continued" && character === null) return state;
        return endsField
          ? this.endField(endsField)
          : character === this.escape
            ? "escaped"
            : this.add(character, state);
      case "escaped":
        return this.add(character ?? "\n", afterLine === "newline" ? "continued" : "plain");
      case "quoted":
        if (character === this.escape) return "escaped in quotes";
        return character === this.quote
          ? this.dialect.doublequote
            ? "after quote"
            : "plain"
          : this.add(character ?? "", state);
      case "escaped in quotes":
        return this.add(character ?? "\n", "quoted");
      case "after quote":
        if (character === this.quote) return this.add(character, "quoted");
        if (endsField) return this.endField(endsField);
        return this.dialect.strict
          ? refuse(`'${this.dialect.delimiter}' expected after '${this.dialect.quotechar}'`)
          : this.add(character, "plain");
      default:
        return afterLine ?? refuse(strayNewlineMessage);
    }
  }
}

class Reader {
  #nextLine;

  constructor(lines, dialect) {
    this.#nextLine = stepsOf(lines);
    this.dialect = dialect;
    this.line_num = 0;
  }

  __iter__() {
    return this;
  }

  __next__() {
    const parser = new RecordParser(this.dialect);
    do {
      const line = unwrap(this.#nextLine());
      if (line === undefined) {
        if (!parser.field && parser.state !== "quoted") throw new StopIteration();
        parser.state = this.dialect.strict ? refuse("unexpected end of data") : parser.endField("record");
      } else {
        if (!isString(line))
          refuse(`iterator should return strings, not ${typeName(line)} (the file should be opened in text mode)`);
        this.line_num++;
        if (csvRejectsNul && line.includes("\0")) refuse("line contains NUL");
        for (const character of [...line, null]) parser.state = parser.nextState(parser.state, character);
      }
    } while (parser.state !== "record");
    return parser.fields;
  }
}
declareClass(Reader, "_csv", {}, { name: "reader" });

/** @param {unknown} value @param {number} quoting */
function isQuotedByType(value, quoting) {
  if (quoting === QUOTE_NONNUMERIC) return !isReal(value) && !special(value, "__complex__");
  if (quoting === QUOTE_STRINGS) return isString(unwrap(value));
  return quoting === QUOTE_ALL || (quoting === QUOTE_NOTNULL && value !== null);
}

// Whether an empty field may be written as a pair of quotes. In two modes, that would turn None into a string.
/** @param {unknown} value @param {number} quoting */
function canQuoteEmptyField(value, quoting) {
  const distinguishesNone = csvRejectsAmbiguousDialects && (quoting === QUOTE_STRINGS || quoting === QUOTE_NOTNULL);
  return quoting !== QUOTE_NONE && !(value === null && distinguishesNone);
}

function formatField(value, dialect) {
  const { delimiter, quotechar, escapechar, doublequote, lineterminator, quoting, skipinitialspace } = dialect;
  let isQuoted = isQuotedByType(value, quoting);
  const characters = Array.from(value === null ? "" : str(value), (character) => {
    if (![delimiter, quotechar, escapechar, ...lineterminator, ...(quotesAnyNewline ? "\r\n" : "")].includes(character))
      return character;
    if (
      quoting === QUOTE_NONE ||
      (character === escapechar && csvEscapesEscapeCharacter) ||
      (character === quotechar && !doublequote)
    ) {
      return (escapechar ?? refuse("need to escape, but no escapechar set")) + character;
    }
    isQuoted = true;
    return character === quotechar ? character + character : character;
  });
  if (characters.length === 0 && delimiter === " " && skipinitialspace && csvRejectsAmbiguousDialects) {
    isQuoted = canQuoteEmptyField(value, quoting);
    if (!isQuoted) refuse("empty field must be quoted if delimiter is a space and skipinitialspace is true");
  }
  return isQuoted ? quotechar + characters.join("") + quotechar : characters.join("");
}

class Writer {
  #write;

  constructor(file, dialect) {
    if (!hasattr(file, "write")) throw new TypeError('argument 1 must have a "write" method');
    this.#write = getattr(file, "write");
    this.dialect = dialect;
  }

  writerow(row) {
    if (!isIterable(row)) refuse(`iterable expected, not ${typeName(row)}`);
    const { delimiter, quotechar, quoting, lineterminator } = this.dialect;
    const values = toArray(row);
    const fields = values.map((value) => formatField(value, this.dialect));
    if (fields.length === 1 && fields[0] === "") {
      if (!canQuoteEmptyField(values[0], quoting)) refuse("single empty field record must be quoted");
      fields[0] = quotechar + quotechar;
    }
    return call(this.#write, fields.join(delimiter) + lineterminator);
  }

  writerows(rows) {
    for (const row of iterate(rows)) this.writerow(row);
  }
}
declareClass(Writer, "_csv", {}, { name: "writer" });

export function reader(lines, dialect, options) {
  return new Reader(lines, new Dialect(dialect, options));
}
signature(reader, "iterable, /, dialect=, **fmtparams");

export function writer(file, dialect, options) {
  return new Writer(file, new Dialect(dialect, options));
}
signature(writer, "fileobj, /, dialect=, **fmtparams");
