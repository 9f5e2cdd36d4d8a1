// The dialects of `csv`: their validation and their registry.
import {
  bool,
  call,
  declareClass,
  defineClass,
  Exception,
  getattr,
  hasattr,
  isString,
  PyObject,
  signature,
  textArgument,
  textLength,
  TypeError,
  typeName,
  isSmallInt,
  ValueError,
} from "../../runtime/index.mjs";
import {
  csvAcceptsEmptyCharacters,
  csvCharacterLengthMessage,
  csvCharacterTypeMessage,
  csvHighestQuotingMode,
  csvKeywordMessage,
  csvOptionTypeMessage,
  csvRejectsAmbiguousDialects,
} from "../../runtime/versions.mjs";

export const CsvError = defineClass("Error", [Exception], () => {}, { module: "_csv" });

export const QUOTE_MINIMAL = 0;
export const QUOTE_ALL = 1;
export const QUOTE_NONNUMERIC = 2;
export const QUOTE_NONE = 3;
export const QUOTE_STRINGS = 4;
export const QUOTE_NOTNULL = 5;

const DIALECT_DEFAULTS = {
  delimiter: ",",
  quotechar: '"',
  escapechar: null,
  doublequote: true,
  skipinitialspace: false,
  lineterminator: "\r\n",
  quoting: undefined,
  strict: false,
};
const registeredDialects = new Map();

/** @param {string} message @returns {never} */
export function refuse(message) {
  throw call(CsvError, message);
}

const CHARACTER_OPTIONS = ["delimiter", "escapechar", "quotechar"];

/** @param {string} name @param {unknown} value */
function readCharacterOption(name, value) {
  const isOptional = name !== "delimiter";
  if (isOptional && (value === null || (value === "" && csvAcceptsEmptyCharacters))) return null;
  const alternative = isOptional ? " or None" : "";
  if (!isString(value)) throw new TypeError(csvCharacterTypeMessage(name, alternative, typeName(value)));
  if (textLength(value) !== 1) throw new TypeError(csvCharacterLengthMessage(name, alternative, textLength(value)));
  return value;
}

/** @param {Record<string, any>} dialect */
function rejectAmbiguousCharacters(dialect) {
  const names = CHARACTER_OPTIONS.filter((name) => dialect[name] !== null);
  for (const name of names) {
    const isSkippedSpace = dialect[name] === " " && name !== "delimiter" && dialect.skipinitialspace;
    if (isSkippedSpace || "\r\n".includes(dialect[name])) throw new ValueError(`bad ${name} value`);
    if (dialect.lineterminator.includes(dialect[name])) throw new ValueError(`bad ${name} or lineterminator value`);
  }
  for (const name of names) {
    const duplicate = names.findLast((other) => dialect[other] === dialect[name]);
    if (duplicate !== name) throw new ValueError(`bad ${name} or ${duplicate} value`);
  }
}

/** @param {Record<string, any>} dialect */
function validateDialect(dialect) {
  for (const name of CHARACTER_OPTIONS) dialect[name] = readCharacterOption(name, dialect[name]);
  const { lineterminator, quotechar, quoting = quotechar === null ? QUOTE_NONE : QUOTE_MINIMAL } = dialect;
  if (!isString(lineterminator)) {
    throw new TypeError(csvOptionTypeMessage("lineterminator", "a string", typeName(lineterminator)));
  }
  if (!isSmallInt(quoting)) throw new TypeError(csvOptionTypeMessage("quoting", "an integer", typeName(quoting)));
  if (quoting < 0 || quoting > csvHighestQuotingMode) throw new TypeError('bad "quoting" value');
  if (quotechar === null && quoting !== QUOTE_NONE) throw new TypeError("quotechar must be set if quoting enabled");
  dialect.quoting = quoting;
  if (csvRejectsAmbiguousDialects) rejectAmbiguousCharacters(dialect);
}

export class Dialect extends PyObject {
  /** @param {unknown} given @param {Record<string, unknown>} options */
  __init__(given = null, options = {}) {
    const base = isString(given) ? get_dialect(given) : given;
    const unknown = Object.keys(options).find((name) => !(name in DIALECT_DEFAULTS));
    if (unknown) throw new TypeError(csvKeywordMessage(unknown));
    for (const [name, usual] of Object.entries(DIALECT_DEFAULTS)) {
      const value = name in options ? options[name] : hasattr(base, name) ? getattr(base, name) : usual;
      this[name] = typeof usual === "boolean" ? bool(value) : value;
    }
    validateDialect(this);
  }
}
declareClass(Dialect, "_csv", { __init__: "dialect=, **fmtparams" });

/** @param {unknown} name @param {unknown} dialect @param {Record<string, unknown>} options */
export function register_dialect(name, dialect, options) {
  registeredDialects.set(textArgument(name), new Dialect(dialect, options));
  return null;
}
signature(register_dialect, "name, dialect=, /, **fmtparams");

// "excel" and its kin are registered by statements of `csv` that a port may not keep.
/** @type {Record<string, Record<string, unknown>>} */
const STANDARD_DIALECTS = { excel: {}, "excel-tab": { delimiter: "\t" }, unix: { lineterminator: "\n", quoting: 1 } };

/** @param {string} name */
export function get_dialect(name) {
  return (
    registeredDialects.get(name) ??
    (Object.hasOwn(STANDARD_DIALECTS, name) ? new Dialect(null, STANDARD_DIALECTS[name]) : refuse("unknown dialect"))
  );
}

/** @param {unknown} name */
export const unregister_dialect = (name) => (registeredDialects.delete(name) ? null : refuse("unknown dialect"));
export const list_dialects = () => [...new Set([...Object.keys(STANDARD_DIALECTS), ...registeredDialects.keys()])];
