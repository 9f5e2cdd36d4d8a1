import {
  allocate,
  call,
  callable,
  classInfo,
  declareClass,
  Dict,
  genericAlias,
  getattr,
  guardRepr,
  hasKeywords,
  keywords,
  lookup,
  MethodType,
  PyObject,
  repr,
  setattr,
  takeKeywords,
  tuple,
  tupleOf,
  TypeError,
  typeName,
  typeOf,
  vars,
} from "../../runtime/index.mjs";
import { partialIsMethodDescriptor, partialReprIsQualified } from "../../runtime/versions.mjs";

const BOUND = Symbol("bound");

class PlaceholderType {
  __repr__() {
    return "Placeholder";
  }

  __reduce__() {
    return "Placeholder";
  }
}
declareClass(PlaceholderType, "functools", {}, { name: "_PlaceholderType" });

export const Placeholder = new PlaceholderType();

// Replaces each Placeholder in `bound` with the next of `args`, as far as they last, and appends the rest.
/** @param {readonly unknown[]} bound @param {unknown[]} args */
function fillPlaceholders(bound, args) {
  let index = 0;
  const filled = bound.map((value) => (value === Placeholder && index < args.length ? args[index++] : value));
  return [...filled, ...args.slice(index)];
}

/** @param {unknown} func */
function isFlattenable(func) {
  return (
    func instanceof partial && lookup(typeOf(func), "__call__") === lookup(partial, "__call__") && !vars(func).size
  );
}

export class partial extends PyObject {
  /** @param {unknown} cls @param {any[]} args */
  static __new__(cls, ...args) {
    const named = new Dict(Object.entries(takeKeywords(args)));
    if (args.length === 0) throw new TypeError("type 'partial' takes at least one argument");
    const [func, ...positional] = args;
    if (!callable(func)) throw new TypeError("the first argument must be callable");
    if (positional.at(-1) === Placeholder) throw new TypeError("trailing Placeholders are not allowed");
    if ([...named.values()].includes(Placeholder)) {
      throw new TypeError("Placeholder cannot be passed as a keyword argument");
    }
    const inner = isFlattenable(func) ? func[BOUND] : { func, args: [], keywords: [] };
    const bound = {
      func: inner.func,
      args: tuple(fillPlaceholders(inner.args, positional)),
      keywords: new Dict([...inner.keywords, ...named]),
    };
    return Object.assign(allocate(cls), { [BOUND]: bound });
  }

  get func() {
    return this[BOUND].func;
  }

  get args() {
    return this[BOUND].args;
  }

  get keywords() {
    return this[BOUND].keywords;
  }

  /** @param {unknown[]} args */
  __call__(...args) {
    const bound = this[BOUND];
    if (bound.keywords.size > 0) args.push(keywords({ ...Object.fromEntries(bound.keywords), ...takeKeywords(args) }));
    if (!bound.args.includes(Placeholder)) return call(bound.func, ...bound.args, ...args);
    const placeholderCount = bound.args.filter((/** @type {unknown} */ value) => value === Placeholder).length;
    const positionalCount = args.length - Number(hasKeywords(args));
    if (positionalCount < placeholderCount) {
      throw new TypeError(
        `missing positional arguments in 'partial' call; expected at least ${placeholderCount}, got ${positionalCount}`,
      );
    }
    return call(bound.func, ...fillPlaceholders(bound.args, args));
  }

  /** @param {unknown} instance */
  __get__(instance) {
    return instance === null || !partialIsMethodDescriptor ? this : MethodType(this, instance);
  }

  __repr__() {
    const named = () => Array.from(this.keywords, ([name, value]) => `${name}=${repr(value)}`);
    const cls = typeOf(this);
    const isQualified = cls === partial || partialReprIsQualified;
    const name = isQualified ? `${getattr(cls, "__module__")}.${classInfo(cls).qualname}` : typeName(this);
    const positional = () => [this.func, ...this.args].map((item) => repr(item));
    return guardRepr(this, "...", () => `${name}(${[...positional(), ...named()].join(", ")})`);
  }

  __reduce__() {
    return tupleOf(
      typeOf(this),
      tupleOf(this.func),
      tupleOf(this.func, this.args, this.keywords, new Dict(vars(this))),
    );
  }

  /** @param {unknown[]} state */
  __setstate__([func, args, named, attributes]) {
    this[BOUND] = { func, args, keywords: named ?? new Dict() };
    setattr(this, "__dict__", attributes ?? new Dict());
  }

  /** @param {unknown} item */
  static __class_getitem__(item) {
    return genericAlias(partial, item);
  }
}
declareClass(partial, "functools");
