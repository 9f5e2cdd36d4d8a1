// Python's built-in exceptions, as plain errors.
import { Keywords, takeKeywords } from "./keywords.mjs";
import { formatItems, formatPlainRepr, formatPlainStr } from "./plain-values.mjs";
import { showsImportDetails } from "../versions.mjs";

/** @type {{ error: any }} The exception that is being handled. */
export const currentException = { error: null };

// What exceptions do with their arguments. The object model, where it is linked, replaces each function.
/** @type {Record<"construct" | "repr" | "str" | "tuple" | "typeName", (...args: any[]) => any>} */
export const exceptionHooks = {
  construct: () => undefined, // The instance, if a metaclass or `__new__` creates it.
  repr: formatPlainRepr,
  str: formatPlainStr,
  tuple: (items) => Object.freeze([...items]),
  typeName: (error) => error.constructor.name,
};

const STATE = Symbol("state");

/** @type {(error: any) => any} */
function stateOf(error) {
  if (!error[STATE]) {
    const value = { args: [], context: null, cause: null, handledAtCreation: currentException.error };
    Object.defineProperty(error, STATE, { value });
  }
  return error[STATE];
}

/** Give a caught `error` its `__context__` if no `raise` statement has: the run time throws what it has just made. */
/** @type {(error: any) => any} */
export function settleContext(error) {
  const { handledAtCreation } = stateOf(error);
  if (handledAtCreation !== null) error.__context__ = handledAtCreation;
  return error;
}

/** @type {(error: Error, name: string, value: unknown, enumerable: boolean) => void} */
function defineField(error, name, value, enumerable) {
  Object.defineProperty(error, name, { value, writable: true, enumerable, configurable: true });
}

export class BaseException extends Error {
  /** @param {any[]} args */
  constructor(...args) {
    super();
    const instance = exceptionHooks.construct(new.target, args);
    if (instance !== undefined) return instance;
    if (this.__init__ !== BaseException.prototype.__init__) {
      this.args = args.filter((item) => item !== undefined && !(item instanceof Keywords));
    }
    this.__init__(...args);
  }

  /** @param {any[]} args */
  __init__(...args) {
    if (args.at(-1) instanceof Keywords) {
      throw new TypeError(`${exceptionHooks.typeName(this)}() takes no keyword arguments`);
    }
    this.args = args;
  }

  // These two are for JavaScript. Python code may have attributes of the same names.
  get name() {
    return exceptionHooks.typeName(this);
  }

  set name(value) {
    defineField(this, "name", value, true);
  }

  get message() {
    return exceptionHooks.str(this);
  }

  set message(value) {
    defineField(this, "message", value, true);
  }

  get args() {
    return stateOf(this).args;
  }

  set args(items) {
    stateOf(this).args = exceptionHooks.tuple(items);
  }

  get __cause__() {
    return stateOf(this).cause;
  }

  set __cause__(cause) {
    Object.assign(stateOf(this), { cause, isContextHidden: true });
    if (cause && !Object.hasOwn(this, "cause")) defineField(this, "cause", cause, false);
  }

  get __context__() {
    return stateOf(this).context;
  }

  set __context__(context) {
    Object.assign(stateOf(this), { context, handledAtCreation: null });
  }

  get __suppress_context__() {
    return stateOf(this).isContextHidden ?? false;
  }

  set __suppress_context__(isHidden) {
    stateOf(this).isContextHidden = isHidden;
  }

  get __traceback__() {
    return null;
  }

  set __traceback__(_) {}

  with_traceback() {
    return this;
  }

  /** @param {string} note */
  add_note(note) {
    (this.__notes__ ??= []).push(note);
  }

  __reduce__() {
    const attributes = new Map(Object.entries(this));
    return exceptionHooks.tuple([this.constructor, this.args, ...(attributes.size > 0 ? [attributes] : [])]);
  }

  __str__() {
    return this.args.length === 0 ? "" : exceptionHooks.str(this.args.length === 1 ? this.args[0] : this.args);
  }

  __repr__() {
    return `${exceptionHooks.typeName(this)}(${formatItems(this.args, exceptionHooks.repr)})`;
  }
}

/** Gives a built-in exception the attributes that it has in Python, which `vars` does not list. */
/** @type {(error: Error, fields: Record<string, unknown>) => void} */
function setFields(error, fields) {
  for (const [name, value] of Object.entries(fields)) defineField(error, name, value ?? null, false);
}

export class Exception extends BaseException {}

export class ArithmeticError extends Exception {}

export class FloatingPointError extends ArithmeticError {}

export class OverflowError extends ArithmeticError {}

export class ZeroDivisionError extends ArithmeticError {}

export class AssertionError extends Exception {}

/** Python's `name` of an exception, which is kept apart from JavaScript's unless the program assigns it. */
/** @type {(error: Error) => any} */
export function getPythonName(error) {
  return Object.hasOwn(error, "name") ? error.name : (stateOf(error).name ?? null);
}

export class AttributeError extends Exception {
  /** @param {any[]} args */
  __init__(...args) {
    const { name, obj } = takeKeywords(args);
    super.__init__(...args);
    stateOf(this).name = name;
    setFields(this, { obj });
  }
}

export class BufferError extends Exception {}

export class EOFError extends Exception {}

export class ImportError extends Exception {
  /** @param {any[]} args */
  __init__(...args) {
    const { name, path, name_from } = takeKeywords(args);
    super.__init__(...args);
    stateOf(this).name = name;
    setFields(this, { msg: args[0], path, name_from });
  }

  __repr__() {
    const details = Object.entries(showsImportDetails ? { name: stateOf(this).name, path: this["path"] } : {});
    const shown = details.filter(([, value]) => value != null).map(([key, value]) => `${key}=${exceptionHooks.repr(value)}`);
    return `${exceptionHooks.typeName(this)}(${[...this.args.map((/** @type {unknown} */ item) => exceptionHooks.repr(item)), ...shown].join(", ")})`;
  }
}

export class ModuleNotFoundError extends ImportError {}

export class ImportCycleError extends ImportError {}

export class LookupError extends Exception {}

export class IndexError extends LookupError {}

export class KeyError extends LookupError {
  __str__() {
    return this.args.length === 1 ? exceptionHooks.repr(this.args[0]) : super.__str__();
  }
}

export class MemoryError extends Exception {}

export class NameError extends Exception {
  /** @param {any[]} args */
  __init__(...args) {
    stateOf(this).name = takeKeywords(args).name;
    super.__init__(...args);
  }
}

export class UnboundLocalError extends NameError {}

export class OSError extends Exception {
  /** @param {any[]} args */
  __init__(...args) {
    const [errno, strerror, filename, , filename2] = args.length > 1 ? args : [];
    super.__init__(...(filename === undefined ? args : args.slice(0, 2)));
    setFields(this, { errno, strerror, filename, filename2 });
  }

  __str__() {
    if ((this.errno ?? this.filename ?? null) === null) return super.__str__();
    const names = [this.filename, this.filename2].filter((name) => name !== null).map((name) => exceptionHooks.repr(name));
    return `[Errno ${exceptionHooks.str(this.errno)}] ${exceptionHooks.str(this.strerror)}${names.length > 0 ? `: ${names.join(" -> ")}` : ""}`;
  }
}

export class BlockingIOError extends OSError {}

export class ChildProcessError extends OSError {}

export class ConnectionError extends OSError {}

export class BrokenPipeError extends ConnectionError {}

export class ConnectionAbortedError extends ConnectionError {}

export class ConnectionRefusedError extends ConnectionError {}

export class ConnectionResetError extends ConnectionError {}

export class FileExistsError extends OSError {}

export class FileNotFoundError extends OSError {}

export class InterruptedError extends OSError {}

export class IsADirectoryError extends OSError {}

export class NotADirectoryError extends OSError {}

export class PermissionError extends OSError {}

export class ProcessLookupError extends OSError {}

export class TimeoutError extends OSError {}

export class ReferenceError extends Exception {}

export class RuntimeError extends Exception {}

export class NotImplementedError extends RuntimeError {}

export class PythonFinalizationError extends RuntimeError {}

export class RecursionError extends RuntimeError {}

export class StopAsyncIteration extends Exception {}

export class StopIteration extends Exception {
  /** @param {any[]} args */
  __init__(...args) {
    super.__init__(...args);
    setFields(this, { value: args[0] });
  }
}

export class SyntaxError extends Exception {
  /** @param {any[]} args */
  __init__(...args) {
    super.__init__(...args);
    const [filename, lineno, offset, text] = args[1] ?? [];
    setFields(this, { msg: args[0], filename, lineno, offset, text });
  }
}

export class IndentationError extends SyntaxError {}

export class TabError extends IndentationError {}

export class SystemError extends Exception {}

export class TypeError extends Exception {}

export class ValueError extends Exception {}

export class UnicodeError extends ValueError {}

export class UnicodeDecodeError extends UnicodeError {
  /** @param {any[]} args */
  __init__(...args) {
    super.__init__(...args);
    const [encoding, object, start, end, reason] = args;
    setFields(this, { encoding, object, start, end, reason });
  }

  __str__() {
    const byte = () => `byte 0x${this.object[this.start].toString(16).padStart(2, "0")} in position ${this.start}`;
    const what = this.end === this.start + 1 ? byte() : `bytes in position ${this.start}-${this.end - 1}`;
    return `'${this.encoding}' codec can't decode ${what}: ${this.reason}`;
  }
}

export class UnicodeEncodeError extends UnicodeError {
  /** @param {any[]} args */
  __init__(...args) {
    super.__init__(...args);
    const [encoding, object, start, end, reason] = args;
    setFields(this, { encoding, object, start, end, reason });
  }

  __str__() {
    const code = [...this.object][this.start].codePointAt(0);
    const [mark, width] = code > 0xffff ? ["U", 8] : code > 0xff ? ["u", 4] : ["x", 2];
    const character = `character '\\${mark}${code.toString(16).padStart(width, "0")}' in position ${this.start}`;
    const what = this.end === this.start + 1 ? character : `characters in position ${this.start}-${this.end - 1}`;
    return `'${this.encoding}' codec can't encode ${what}: ${this.reason}`;
  }
}

export class UnicodeTranslateError extends UnicodeError {}

export class Warning extends Exception {}

export class BytesWarning extends Warning {}

export class DeprecationWarning extends Warning {}

export class EncodingWarning extends Warning {}

export class FutureWarning extends Warning {}

export class ImportWarning extends Warning {}

export class PendingDeprecationWarning extends Warning {}

export class ResourceWarning extends Warning {}

export class RuntimeWarning extends Warning {}

export class SyntaxWarning extends Warning {}

export class UnicodeWarning extends Warning {}

export class UserWarning extends Warning {}

export class GeneratorExit extends BaseException {}

export class KeyboardInterrupt extends BaseException {}

export class SystemExit extends BaseException {
  /** @param {any[]} args */
  __init__(...args) {
    super.__init__(...args);
    setFields(this, { code: args.length > 1 ? this.args : args[0] });
  }
}

export { OSError as EnvironmentError, OSError as IOError };
