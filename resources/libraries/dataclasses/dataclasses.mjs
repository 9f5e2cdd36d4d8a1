import {
  FrozenInstanceError,
  NotImplemented,
  PyObject,
  TypeError,
  ValueError,
  bool,
  call,
  callMethod,
  changeFrozenAttribute,
  classInfo,
  defineClass,
  dict,
  eq,
  formatDataclass,
  ge,
  getattr,
  gt,
  hasattr,
  hash,
  isClass,
  isDict,
  isList,
  isTuple,
  keywords,
  le,
  lockFields,
  lookup,
  lt,
  repr,
  richCompare,
  setMember,
  setattr,
  signature,
  storeAttribute,
  toArray,
  tuple,
  tupleOf,
  typeOf,
} from "../../runtime/index.mjs";
import { update_abstractmethods } from "../abc/abc.mjs";
import { deepcopy } from "../copy/copy.mjs";
import { Field, InitVar, KIND, KW_ONLY, MISSING, collectFields, createFields, field, fields, is_dataclass } from "./fields.mjs";
import {
  comparesFieldByField,
  hasDataclassReplace,
  lateRequiredFieldMessage,
  namesCallingModule,
} from "../../runtime/versions.mjs";

export { Field, FrozenInstanceError, InitVar, KW_ONLY, MISSING, field, fields, is_dataclass };

const hasDefault = (each) => each.default !== MISSING || each.default_factory !== MISSING;
const valuesOf = (self, chosen) => Object.freeze(chosen.map(({ name }) => getattr(self, name)));

function initialiser(cls, all, { frozen, slots }) {
  const given = all.filter((each) => bool(each.init));
  const [named, positional] = [true, false].map((flag) => given.filter((each) => bool(each.kw_only) === flag));
  const late = positional.find((each, i) => !hasDefault(each) && positional.slice(0, i).some(hasDefault));
  if (late) {
    const previous = positional[positional.indexOf(late) - 1];
    throw new TypeError(lateRequiredFieldMessage(repr(late.name), repr(previous.name)));
  }
  const store = frozen ? storeAttribute : setattr;
  const places = all.map((each) => positional.indexOf(each));
  const hasPostInit = lookup(cls, "__post_init__") !== undefined;
  const initialise = (self, ...args) => {
    const initVars = [];
    all.forEach((each, i) => {
      let value = places[i] < 0 ? args[positional.length]?.[each.name] : args[places[i]];
      if (value === undefined && each.default_factory !== MISSING) value = call(each.default_factory);
      if (value === undefined && each.init && !hasDefault(each))
        throw new TypeError(`${classInfo(cls).name}.__init__() missing required argument: '${each.name}'`);
      if (value === undefined) value = each.init || slots ? each.default : MISSING;
      if (each[KIND] === "InitVar") initVars.push(value);
      else if (value !== MISSING) store(self, each.name, value);
    });
    if (hasPostInit) callMethod(self, "__post_init__", ...initVars);
    if (frozen) lockFields(self);
  };
  const listed = (chosen) => chosen.map((each) => (hasDefault(each) ? `${each.name}=` : each.name));
  const parameters = ["self", ...listed(positional), ...(named.length > 0 ? ["*", ...listed(named)] : [])];
  const defaults = Object.fromEntries(
    given.filter((each) => each.default !== MISSING).map((each) => [each.name, each.default]),
  );
  return signature(initialise, parameters.join(", "), { owner: cls, name: "__init__", defaults });
}

function comparison(compare, chosen) {
  return (self, other) =>
    typeOf(other) === typeOf(self) ? compare(valuesOf(self, chosen), valuesOf(other, chosen)) : NotImplemented;
}

function createFieldEquality(chosen) {
  return (self, other) => {
    if (self === other) return true;
    if (typeOf(other) !== typeOf(self)) return NotImplemented;
    let result = true;
    for (const { name } of chosen) {
      if (!bool(result)) break;
      result = richCompare("__eq__", getattr(self, name), getattr(other, name));
    }
    return result;
  };
}

function checkFrozenBases(cls, frozen) {
  const bases = classInfo(cls).mro.slice(1).filter(is_dataclass);
  if (bases.length === 0 || bases.some((base) => lookup(base, "__dataclass_params__").frozen) === frozen) return;
  throw new TypeError(
    `cannot inherit ${frozen ? "frozen dataclass from a non-frozen" : "non-frozen dataclass from a frozen"} one`,
  );
}

const DEFAULT_OPTIONS = {
  init: true,
  repr: true,
  eq: true,
  order: false,
  unsafe_hash: false,
  frozen: false,
  match_args: true,
  kw_only: false,
  slots: false,
};

function setMetadata(cls, fieldsByName, options) {
  setMember(cls, "__dataclass_fields__", fieldsByName);
  setMember(cls, "__dataclass_params__", Object.assign(new PyObject(), options));
  if (hasDataclassReplace && !classInfo(cls).members.has("__replace__")) setMember(cls, "__replace__", _replace);
}

/** Gives `method` the attributes by which pprint recognises a generated `__repr__`. */
function markGeneratedRepr(method) {
  const wrapped = (self) => method(self);
  setattr(wrapped, "__qualname__", "__create_fn__.<locals>.__repr__");
  setattr(method, "__wrapped__", wrapped);
  return method;
}

/** Adds the metadata to a class whose methods the translator generated. `descriptions` has its own fields. */
export function _describe(cls, descriptions, { hasOwnRepr = false, ...given } = {}) {
  const options = { ...DEFAULT_OPTIONS, ...given };
  setMetadata(cls, createFields(cls, descriptions), options);
  if (options.repr && !hasOwnRepr) markGeneratedRepr(lookup(cls, "__repr__"));
}

function addMethods(cls, given) {
  const options = { ...DEFAULT_OPTIONS, ...given };
  const info = classInfo(cls);
  const addNew = (name, member) => info.members.has(name) || setMember(cls, name, member);
  const addStrictly = (name, member) => {
    if (info.members.has(name)) throw new TypeError(`Cannot overwrite attribute ${name} in class ${info.name}`);
    setMember(cls, name, member);
  };
  if (options.order && !options.eq) throw new ValueError("eq must be true if order is true");
  checkFrozenBases(cls, options.frozen);
  const all = collectFields(cls, options.kw_only);
  setMetadata(cls, all, options);
  const [real, taken] = [fields(cls), [...all.values()].filter((each) => each[KIND] !== "ClassVar")];
  const [names, compared] = [real.map(({ name }) => name), real.filter((each) => each.compare)];
  const ownHash = info.members.get("__hash__");
  const hasOwnHash = ownHash !== undefined && !(ownHash === null && info.members.has("__eq__"));
  if (options.init) addNew("__init__", initialiser(cls, taken, options));
  if (options.repr) {
    const shown = real.filter((each) => each.repr).map(({ name }) => name);
    addNew("__repr__", markGeneratedRepr((self) => formatDataclass(self, shown)));
  }
  if (options.eq) addNew("__eq__", comparesFieldByField ? createFieldEquality(compared) : comparison(eq, compared));
  for (const [name, compare] of Object.entries(
    options.order ? { __lt__: lt, __le__: le, __gt__: gt, __ge__: ge } : {},
  )) {
    addStrictly(name, comparison(compare, compared));
  }
  if (options.frozen) {
    addStrictly("__setattr__", (self, name, value) => changeFrozenAttribute(cls, names, self, name, value));
    addStrictly("__delattr__", (self, name) => changeFrozenAttribute(cls, names, self, name));
  }
  const hashed = real.filter((each) => each.hash ?? each.compare);
  const hashFields = (self) => hash(valuesOf(self, hashed));
  if (hasOwnHash && options.unsafe_hash) addStrictly("__hash__");
  if (!hasOwnHash && (options.eq || options.unsafe_hash)) {
    setMember(cls, "__hash__", options.frozen || options.unsafe_hash ? hashFields : null);
  }
  if (options.match_args)
    addNew("__match_args__", tuple(taken.filter((each) => each.init && !each.kw_only).map(({ name }) => name)));
  if (options.slots) {
    for (const name of names) setMember(cls, name, undefined);
    info.slots = names;
    setMember(cls, "__slots__", tuple(names));
  }
  return update_abstractmethods(cls);
}

export function dataclass(cls = null, options = {}) {
  return cls === null ? (later) => addMethods(later, options) : addMethods(cls, options);
}
signature(
  dataclass,
  "cls=, /, *, init=, repr=, eq=, order=, unsafe_hash=, frozen=, match_args=, kw_only=, slots=, weakref_slot=",
);

export function make_dataclass(name, items, { bases = [], namespace = null, module = null, decorator = dataclass, ...options } = {}) {
  const fill = (body) => {
    Object.assign(body, Object.fromEntries(namespace ?? []), { __annotations__: new Map() });
    for (const item of toArray(items)) {
      const [key, annotation = "typing.Any", given] = typeof item === "string" ? [item] : toArray(item);
      body.__annotations__.set(key, annotation);
      if (given !== undefined) body[key] = given;
    }
  };
  const cls = defineClass(name, toArray(bases), fill, { module: namesCallingModule ? (module ?? "__main__") : "types" });
  return call(decorator, cls, keywords(options));
}
signature(make_dataclass, "cls_name, fields, *, bases=, namespace=, module=, decorator=, **options");

function checkInstance(value, name) {
  if (isClass(value) || !is_dataclass(value)) throw new TypeError(`${name}() should be called on dataclass instances`);
}

/** Copies a value deeply, with `convert` making something of each dataclass's pairs of name and value. */
function convertDeeply(value, convert) {
  const inner = (item) => convertDeeply(item, convert);
  const cls = typeOf(value);
  if (is_dataclass(cls) && !isClass(value))
    return convert(fields(value).map(({ name }) => tupleOf(name, inner(getattr(value, name)))));
  if (isTuple(value) && hasattr(value, "_fields")) return call(cls, ...toArray(value).map(inner));
  if (isTuple(value) || isList(value)) return call(cls, toArray(value).map(inner));
  return isDict(value) ? call(cls, toArray(callMethod(value, "items")).map(inner)) : deepcopy(value);
}

export function asdict(value, { dict_factory = dict } = {}) {
  checkInstance(value, "asdict");
  return convertDeeply(value, (pairs) => call(dict_factory, pairs));
}
signature(asdict, "obj, *, dict_factory=");

export function astuple(value, { tuple_factory = tuple } = {}) {
  checkInstance(value, "astuple");
  return convertDeeply(value, (pairs) =>
    call(
      tuple_factory,
      pairs.map((pair) => pair[1]),
    ),
  );
}
signature(astuple, "obj, *, tuple_factory=");

export function replace(value, changes = {}) {
  checkInstance(value, "replace");
  const named = { ...changes };
  const ReplaceError = hasDataclassReplace ? TypeError : ValueError;
  for (const [name, each] of getattr(value, "__dataclass_fields__")) {
    if (!each.init && Object.hasOwn(named, name)) {
      throw new ReplaceError(`field ${name} is declared with init=False, it cannot be specified with replace()`);
    }
    if (each[KIND] === "ClassVar" || !each.init || Object.hasOwn(named, name)) continue;
    if (each[KIND] === "InitVar" && each.default === MISSING)
      throw new ReplaceError(`InitVar ${repr(name)} must be specified with replace()`);
    named[name] = getattr(value, name);
  }
  return call(typeOf(value), keywords(named));
}
signature(replace, "obj, /, **changes");

/** The `__replace__` of every dataclass. The replay finds it by this name in a class that the tests define. */
export function _replace(self, changes) {
  return replace(self, changes);
}
signature(_replace, "self, /, **changes");
