// Python's built-in functions, for a port written by hand that the tests hand one to.
import { Unreplayable } from "./names.mjs";

const size = (value) =>
  typeof value === "string" ? [...value].length : (value.length ?? value.size ?? Object.keys(value).length);
const items = (value) =>
  value instanceof Map ? [...value.keys()]
  : Symbol.iterator in Object(value) ? [...value]
  : Object.keys(value);
const text = (value) =>
  ({ true: "True", false: "False", null: "None", undefined: "None" })[typeof value === "string" ? "" : value] ??
  `${value}`;
const best =
  (isBetter) =>
  (first, ...rest) =>
    (Symbol.iterator in Object(first) && typeof rest[0] !== "string" ? items(first) : [first, rest[0]]).reduce(
      (a, b) => (isBetter(b, a) ? b : a),
    );
const lookUp = (owner, key) =>
  owner instanceof Map ? owner.get(key)
  : typeof key === "number" && owner.at ? owner.at(key)
  : owner[key];

function number(value, pattern) {
  if (typeof value === "string" && !pattern.test(value.trim())) throw new RangeError(`invalid literal: '${value}'`);
  return Number(value);
}

const METHODS = {
  lower: (value) => value.toLowerCase(),
  upper: (value) => value.toUpperCase(),
  strip: (value) => value.trim(),
  append: (list, item) => void list.push(item),
  add: (set, item) => void set.add(item),
  get: (dict, key) => lookUp(dict, key) ?? null,
  __getitem__: lookUp,
};

const FUNCTIONS = {
  "builtins:abs": (value) => (value < 0 ? -value : value),
  "builtins:bool": (value) => (typeof value === "object" && value !== null ? size(value) > 0 : Boolean(value)),
  "builtins:float": (value) => number(value, /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i),
  "builtins:int": (value) => Math.trunc(number(value, /^[-+]?\d+$/)),
  "builtins:iter": (value) => items(value).values(),
  "builtins:len": size,
  "builtins:list": (value = []) => items(value),
  "builtins:tuple": (value = []) => items(value),
  "builtins:set": (value = []) => new Set(items(value)),
  "builtins:max": best((a, b) => a > b),
  "builtins:min": best((a, b) => a < b),
  "builtins:str": text,
  "builtins:sum": (value) => items(value).reduce((a, b) => a + b, 0),
  "builtins:map": (work, value) =>
    items(value)
      .map((item) => work(item))
      .values(),
  "builtins:zip": (...all) =>
    all
      .map(items)
      .reduce(
        (a, b) => a.slice(0, b.length).map((row, at) => [...row, b[at]]),
        items(all[0]).map(() => []),
      )
      .values(),
  "builtins:getattr": (owner, name) => {
    if (!Object.hasOwn(METHODS, name)) return owner[name]?.bind(owner) ?? plainFunction(name);
    return (item) => METHODS[name](owner, item);
  },
  "functools:partial":
    (work, ...given) =>
    (...rest) =>
      work(...given, ...rest),
  "types:MethodType":
    (work, owner) =>
    (...args) =>
      work(owner, ...args),
  "math:sqrt": Math.sqrt,
  "operator:add": (a, b) => (Array.isArray(a) ? [...a, ...b] : a + b),
  "operator:sub": (a, b) => a - b,
  "operator:mul": (a, b) => a * b,
  "operator:neg": (a) => -a,
  "operator:lt": (a, b) => a < b,
  "operator:le": (a, b) => a <= b,
  "operator:gt": (a, b) => a > b,
  "operator:ge": (a, b) => a >= b,
  "operator:itemgetter":
    (...keys) =>
    (owner) =>
      keys.length > 1 ? keys.map((key) => lookUp(owner, key)) : lookUp(owner, keys[0]),
  "operator:attrgetter": (name) => (owner) => owner[name],
  ...Object.fromEntries(["lower", "upper", "strip"].map((name) => [`builtins:str.${name}`, METHODS[name]])),
};

export function plainFunction(name) {
  if (Object.hasOwn(FUNCTIONS, name)) return FUNCTIONS[name];
  throw new Unreplayable(`${name.replace(":", ".").replace(/^builtins\.|\.$/, "")} has no counterpart in JavaScript`);
}
