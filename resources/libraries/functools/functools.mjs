import {
  bool,
  call,
  callMethod,
  declareClass,
  eq,
  ge,
  genericAlias,
  getattr,
  gt,
  hasattr,
  iterate,
  le,
  lookup,
  lt,
  markBuiltin,
  NotImplemented,
  PyObject,
  richCompare,
  setattr,
  signature,
  TypeError,
  typeName,
  typeOf,
  ValueError,
  vars,
} from "../../runtime/index.mjs";
import { cachedPropertyCopiesModule, emptyReduceMessage, reduceParameters } from "../../runtime/versions.mjs";
import { cache, lru_cache } from "./caching.mjs";
import { partial, Placeholder } from "./partial.mjs";
import { WRAPPER_ASSIGNMENTS, WRAPPER_UPDATES, update_wrapper } from "./wrapping.mjs";

export { WRAPPER_ASSIGNMENTS, WRAPPER_UPDATES, cache, lru_cache, partial, Placeholder, update_wrapper };

export function reduce(combine, items, initial) {
  let result = initial;
  for (const item of iterate(items)) result = result === undefined ? item : call(combine, result, item);
  if (result === undefined) throw new TypeError(emptyReduceMessage);
  return result;
}
signature(reduce, reduceParameters);
markBuiltin(reduce);

export function wraps(wrapped, assigned, updated) {
  return (wrapper) => update_wrapper(wrapper, wrapped, assigned, updated);
}
signature(wraps, "wrapped, assigned=, updated=");

class KeyWrapper {
  #compare;

  constructor(compare, value) {
    this.#compare = compare;
    this.obj = value;
  }

  #order(other) {
    if (!(other instanceof KeyWrapper)) throw new TypeError("other argument must be K instance");
    return call(this.#compare, this.obj, other.obj);
  }

  __lt__(other) {
    return lt(this.#order(other), 0);
  }

  __le__(other) {
    return le(this.#order(other), 0);
  }

  __gt__(other) {
    return gt(this.#order(other), 0);
  }

  __ge__(other) {
    return ge(this.#order(other), 0);
  }

  __eq__(other) {
    return eq(this.#order(other), 0);
  }
}
declareClass(KeyWrapper, "functools");

export function cmp_to_key(compare) {
  const key = signature((value) => new KeyWrapper(compare, value), "obj");
  markBuiltin(key);
  return key;
}
signature(cmp_to_key, "mycmp");
markBuiltin(cmp_to_key);

/** An ordering method worked out from the class's own method `root`. */
function derivedOrder(root, name) {
  const isSameWay = root[2] === name[2];
  const isSameStrictness = root[3] === name[3];
  const derived = (self, other) => {
    const answer = callMethod(typeOf(self), root, self, other);
    if (answer === NotImplemented) return answer;
    if (!isSameWay && !isSameStrictness) return !bool(answer);
    const holds = isSameWay ? answer : !bool(answer);
    const isStrict = name[3] === "t";
    return bool(holds) === isStrict ? richCompare(isStrict ? "__ne__" : "__eq__", self, other) : holds;
  };
  return signature(derived, "self, other", { name });
}

export function total_ordering(cls) {
  const names = ["__lt__", "__le__", "__gt__", "__ge__"];
  const missing = names.filter((name) => lookup(cls, name) === lookup(PyObject, name));
  const root = names.find((name) => !missing.includes(name));
  if (!root) throw new ValueError("must define at least one ordering operation: < > <= >=");
  for (const name of missing) setattr(cls, name, derivedOrder(root, name));
  return cls;
}

export class cached_property extends PyObject {
  __init__(func) {
    Object.assign(this, { func, attrname: null, __doc__: getattr(func, "__doc__", null) });
    if (cachedPropertyCopiesModule) setattr(this, "__module__", getattr(func, "__module__", "builtins"));
  }

  __set_name__(owner, name) {
    this.attrname ??= name;
  }

  __get__(instance) {
    if (instance === null) return this;
    if (this.attrname === null)
      throw new TypeError("Cannot use cached_property instance without calling __set_name__ on it.");
    if (!hasattr(instance, "__dict__")) {
      throw new TypeError(
        `No '__dict__' attribute on '${typeName(instance)}' instance to cache '${this.attrname}' property.`,
      );
    }
    const attributes = vars(instance);
    if (!attributes.has(this.attrname)) attributes.set(this.attrname, call(this.func, instance));
    return attributes.get(this.attrname);
  }

  static __class_getitem__(item) {
    return genericAlias(cached_property, item);
  }
}
declareClass(cached_property, "functools");
