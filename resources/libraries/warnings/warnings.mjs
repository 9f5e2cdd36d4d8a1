// A port has no Python frames, so a warning from `warn` has no file, line or module. What depends on those throws.
import {
  AssertionError,
  bool,
  call,
  callable,
  caller,
  callMethod,
  classInfo,
  classmethod,
  declareClass,
  DeprecationWarning,
  getattr,
  ImportWarning,
  isClass,
  isString,
  issubclass,
  isSubtype,
  lookup,
  noAttribute,
  PendingDeprecationWarning,
  PyObject,
  repr,
  ResourceWarning,
  setattr,
  signature,
  staticmethod,
  str,
  streams,
  superOf,
  tupleOf,
  TypeError,
  typeName,
  typeOf,
  unwrap,
  untranslated,
  UserWarning,
  ValueError,
  Warning,
} from "../../runtime/index.mjs";
import {
  hasAllWarningAction,
  invalidWarningActionIsValueError,
  warningCategoryMessageNamesClass,
  warningMessageHasModule,
  warningMessageHasRepr,
} from "../../runtime/versions.mjs";
import { update_wrapper } from "../functools/wrapping.mjs";
import { listCallers } from "../inspect/frames.mjs";
import { compile } from "../re/re.mjs";

const UNKNOWN_FILE = "<port>";
const warningState = { log: null, seen: new Set() };

const DEFAULT_FILTERS = [DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning].map(
  (category) => tupleOf("ignore", null, category, null, 0),
);
/** @type {any[]} */
export const filters = [...DEFAULT_FILTERS];

export class WarningMessage extends PyObject {
  __init__(message, category, filename, lineno) {
    Object.assign(this, { message, category, file: null, line: null, source: null });
    if (filename !== UNKNOWN_FILE) Object.assign(this, { filename, lineno });
    if (warningMessageHasModule) Object.assign(this, { module: null });
  }

  __getattr__(name) {
    return name === "filename" || name === "lineno" ? untranslated(`the ${name} of a warning`) : noAttribute(this, name);
  }

  __str__() {
    const names = ["message", "category", ...(warningMessageHasModule ? ["module"] : []), "filename", "lineno", "line"];
    const readField = (/** @type {string} */ name) =>
      name === "category" ? classInfo(getattr(this, name)).name : getattr(this, name);
    return `{${names.map((name) => `${name} : ${repr(readField(name))}`).join(", ")}}`;
  }

  __repr__() {
    return warningMessageHasRepr ? `<${typeName(this)} ${str(this)}>` : callMethod(PyObject, "__repr__", this);
  }
}
declareClass(WarningMessage, "warnings");

const FILTER_ACTIONS = [
  "error",
  "ignore",
  "always",
  "default",
  "module",
  "once",
  ...(hasAllWarningAction ? ["all"] : []),
];

function addFilter(filter, append) {
  if (!FILTER_ACTIONS.includes(filter[0])) {
    const Failure = invalidWarningActionIsValueError ? ValueError : AssertionError;
    throw new Failure(`invalid action: ${repr(filter[0])}`);
  }
  filters.splice(bool(append) ? filters.length : 0, 0, filter);
  warningState.seen.clear();
  return null;
}

export function simplefilter(action, category = Warning, lineno = 0, append = false) {
  return addFilter(tupleOf(action, null, category, null, lineno), append);
}
signature(simplefilter, "action, category=, lineno=, append=");

export function filterwarnings(action, message = "", category = Warning, module = "", lineno = 0, append = false) {
  return addFilter(
    tupleOf(action, message ? compile(message, 2) : null, category, module ? compile(module) : null, lineno),
    append,
  );
}
signature(filterwarnings, "action, message=, category=, module=, lineno=, append=");

export function resetwarnings() {
  filters.length = 0;
  return null;
}

export function formatwarning(message, category, filename, lineno) {
  return `${str(filename)}:${str(lineno)}: ${classInfo(category).name}: ${str(message)}\n`;
}

/** @typedef {{ filename: any, lineno: any, module: any, getKey: () => string }} Location */

/** @param {any[]} filter @param {Location} location */
function matchesLocation([, , , modulePattern, line], { filename, lineno, module }) {
  if (!modulePattern && !line) return true;
  if (filename === UNKNOWN_FILE) untranslated("a warning filter by module or line");
  return (!modulePattern || modulePattern.match(module)) && (!line || line === lineno);
}

/** @param {any} message @param {any} category @param {Location} location */
function issueWarning(message, category, location) {
  const { filename, lineno } = location;
  const warning = message instanceof Warning ? message : call(category, message);
  const [text, cls] = [str(warning), typeOf(warning)];
  const applies = (filter) => issubclass(cls, filter[2]) && (!filter[1] || filter[1].match(text)) && matchesLocation(filter, location);
  const filter = filters.find(applies);
  const action = filter?.[0] ?? "default";
  if (action === "error") throw warning;
  if (!warningState.log && (action !== "ignore" || DEFAULT_FILTERS.includes(filter)))
    caller.onWarning?.(typeName(warning), text);
  if (action === "ignore") return null;
  const key = `${typeName(warning)}: ${text} ${action === "default" ? location.getKey() : ""}`;
  if (action !== "always" && action !== "all" && warningState.seen.has(key)) return null;
  warningState.seen.add(key);
  if (warningState.log) warningState.log.push(new WarningMessage(warning, cls, filename, lineno));
  else callMethod(streams.stderr, "write", formatwarning(text, cls, filename, lineno));
  return null;
}

export function warn_explicit(message, category, filename, lineno, module = null) {
  const getKey = () => `${str(filename)}:${str(lineno)}`;
  return issueWarning(message, category, { filename, lineno, module: module ?? str(filename).replace(/\.py$/, ""), getKey });
}
signature(warn_explicit, "message, category, filename, lineno, module=, registry=, module_globals=, source=");

export function warn(message, category = null, stacklevel = 1) {
  if (!(message instanceof Warning) && category !== null && !(isClass(category) && isSubtype(category, Warning))) {
    const namesClass = warningCategoryMessageNamesClass && isClass(category);
    const received = namesClass ? `class '${classInfo(category).name}'` : `'${typeName(category)}'`;
    throw new TypeError(`category must be a Warning subclass, not ${received}`);
  }
  // The default action shows a warning once for each line, and the port's lines stand for the Python's.
  const getKey = () => JSON.stringify(listCallers()[Math.max(stacklevel, 1) - 1]);
  return issueWarning(message, category ?? UserWarning, { filename: UNKNOWN_FILE, lineno: 0, module: null, getKey });
}
signature(warn, "message, category=, stacklevel=, source=, *, skip_file_prefixes=");

/** How the standard library announces its own removals. */
export function _deprecated(name) {
  return warn(`${repr(name)} is deprecated`, DeprecationWarning);
}
signature(_deprecated, "name, message=, *, remove=");

export class catch_warnings extends PyObject {
  __init__(options = {}) {
    this._options = options;
  }

  __enter__() {
    const { record = false, action = null, category, lineno, append } = this._options;
    this._saved = { filters: [...filters], log: warningState.log };
    warningState.seen.clear();
    if (action !== null) simplefilter(action, category, lineno, append);
    return bool(record) ? (warningState.log = []) : null;
  }

  __exit__() {
    filters.splice(0, Infinity, ...this._saved.filters);
    Object.assign(warningState, { log: this._saved.log, seen: new Set() });
  }
}
declareClass(catch_warnings, "warnings", { __init__: "*, record=, module=, action=, category=, lineno=, append=" });

/** @param {any} cls @param {() => unknown} warnDeprecated */
function deprecateClass(cls, warnDeprecated) {
  const create = getattr(cls, "__new__");
  const isDefault = lookup(cls, "__new__") === lookup(PyObject, "__new__");
  const warnAndCreate = (/** @type {any} */ actual, /** @type {unknown[]} */ ...args) => {
    if (actual === cls) warnDeprecated();
    if (isDefault && args.length > 0 && lookup(actual, "__init__") === lookup(PyObject, "__init__")) {
      throw new TypeError(`${classInfo(actual).name}() takes no arguments`);
    }
    return call(create, actual, ...(isDefault ? [] : args));
  };
  const ownHook = classInfo(cls).members.get("__init_subclass__");
  const warnAndInitialize = (/** @type {any} */ subclass, /** @type {unknown[]} */ ...args) => {
    warnDeprecated();
    if (ownHook) return call(ownHook.__func__, subclass, ...args);
    return callMethod(superOf(cls, subclass), "__init_subclass__", ...args);
  };
  setattr(cls, "__new__", new staticmethod(warnAndCreate));
  setattr(cls, "__init_subclass__", new classmethod(warnAndInitialize));
  return cls;
}

export class deprecated extends PyObject {
  /** @param {unknown} message @param {{ category?: unknown, stacklevel?: unknown }} options */
  __init__(message, { category = DeprecationWarning, stacklevel = 1 } = {}) {
    if (!isString(unwrap(message))) {
      throw new TypeError(`Expected an object of type str for 'message', not '${typeName(message)}'`);
    }
    this.message = message;
    this.category = category;
    this.stacklevel = stacklevel;
  }

  /** @param {unknown} target */
  __call__(target) {
    const { message, category } = this;
    if (category !== null && !callable(target)) {
      throw new TypeError(
        `@deprecated decorator with non-None category must be applied to a class or callable, not ${repr(target)}`,
      );
    }
    setattr(target, "__deprecated__", message);
    if (category === null) return target;
    if (isClass(target)) return deprecateClass(target, () => warn(message, category));
    return update_wrapper(
      (/** @type {unknown[]} */ ...args) => warn(message, category) ?? call(target, ...args),
      target,
    );
  }
}
declareClass(deprecated, "warnings", { __init__: "message, /, *, category=, stacklevel=", __call__: "arg, /" });
