import {
  Keywords,
  PyObject,
  TypeError,
  at,
  callMethod,
  declareClass,
  getattr,
  isString,
  repr,
  tuple,
  tupleOf,
  typeName,
  unwrap,
} from "../../runtime/index.mjs";

const GIVEN = Symbol("given");

function checkedArguments(self, args) {
  if (args.length === 0) throw new TypeError(`${typeName(self)} expected 1 argument, got 0`);
  return args;
}

function describeGetter(self) {
  const shown = self[GIVEN].flatMap((item) =>
    item instanceof Keywords ? Object.entries(item).map(([name, value]) => `${name}=${repr(value)}`) : [repr(item)],
  );
  return `operator.${typeName(self)}(${shown.join(", ")})`;
}

export class itemgetter extends PyObject {
  __init__(...keys) {
    this[GIVEN] = checkedArguments(this, keys);
  }

  __call__(value) {
    const keys = this[GIVEN];
    return keys.length === 1 ? at(value, keys[0]) : Object.freeze(keys.map((key) => at(value, key)));
  }

  __repr__() {
    return describeGetter(this);
  }

  __reduce__() {
    return tupleOf(itemgetter, tuple(this[GIVEN]));
  }
}
declareClass(itemgetter, "operator", { __call__: "obj, /" });

export class attrgetter extends PyObject {
  __init__(...paths) {
    this[GIVEN] = checkedArguments(this, paths).map(unwrap);
    if (!this[GIVEN].every(isString)) throw new TypeError("attribute name must be a string");
  }

  __call__(value) {
    const found = this[GIVEN].map((path) => path.split(".").reduce((owner, name) => getattr(owner, name), value));
    return found.length === 1 ? found[0] : Object.freeze(found);
  }

  __repr__() {
    return describeGetter(this);
  }

  __reduce__() {
    return tupleOf(attrgetter, tuple(this[GIVEN]));
  }
}
declareClass(attrgetter, "operator", { __call__: "obj, /" });

export class methodcaller extends PyObject {
  __init__(...args) {
    if (!isString(unwrap(args[0]))) throw new TypeError("method name must be a string");
    this[GIVEN] = args;
  }

  __call__(value) {
    return callMethod(value, ...this[GIVEN]);
  }

  __repr__() {
    return describeGetter(this);
  }
}
declareClass(methodcaller, "operator", { __call__: "obj, /" });
