import {
  add,
  at,
  AttributeError,
  bitAnd,
  bitOr,
  call,
  callMethod,
  classInfo,
  classmethod,
  defineClass,
  dictGet,
  dictSet,
  dir,
  eq,
  format,
  getattr,
  hash,
  int,
  isDict,
  isinstance,
  isInt,
  isSubtype,
  isTuple,
  keywords,
  lookup,
  NameError,
  property,
  PyObject,
  repr,
  setMember,
  signature,
  sorted,
  storeAttribute,
  str,
  superOf,
  takeKeywords,
  toArray,
  tupleOf,
  type,
  TypeError,
  typeName,
  typeOf,
  untranslated,
  unwrap,
  ValueError,
} from "../../runtime/index.mjs";
import {
  enumAutoFollowsLargestValue,
  enumAutoRequiresNumbers,
  enumCallTakesTuple,
  enumContainsValues,
  enumEmptyCallMessage,
  enumFormatsAsDataType,
  enumHasLegacyFlags,
  enumHasOrdinaryAttributeErrors,
  enumMetaclassName,
  enumRejectsLookupWithoutMembers,
  enumShowsDataclassFields,
  flagContainsCombinations,
  flagDirListsAliases,
  flagMasksNegativeMembers,
} from "../../runtime/versions.mjs";
import { DynamicClassAttribute, MappingProxyType } from "../types/types.mjs";
import { DEFINITION, EnumDict } from "./namespace.mjs";

function isEnumClass(cls) {
  return isSubtype(typeOf(cls), EnumType);
}

function isFlagClass(cls) {
  return lookup(cls, "_numeric_repr_") !== undefined;
}

/** The base that holds the members' data, such as int, else `object`. */
function dataTypeOf(cls) {
  const holdsData = (base) => {
    const { kind, members } = classInfo(base);
    return kind === "factory" || members.has("__new__") || members.has("__dataclass_fields__");
  };
  const mixins = classInfo(cls).mro.filter((base) => !isEnumClass(base));
  const holder = mixins.find(holdsData);
  return holder === PyObject ? holder : mixins.find((base) => isSubtype(base, holder));
}

export function findMember(cls, value) {
  try {
    return dictGet(lookup(cls, "_value2member_map_"), value);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return [...lookup(cls, "_member_map_").values()].find((each) => eq(each._value_, value));
  }
}

/** A new member, not yet known to its class. */
export function createMember(cls, name, value) {
  const dataType = lookup(cls, "_member_type_");
  const given = isTuple(value) && dataType !== typeOf(tupleOf()) ? [...value] : [value];
  const create = getattr(cls, "__new_member__", null);
  const item = create
    ? call(create, cls, ...given)
    : callMethod(dataType, "__new__", cls, ...(dataType === PyObject ? [] : given));
  if (!Object.hasOwn(item, "_value_")) item._value_ = dataType === PyObject ? value : call(dataType, ...given);
  Object.assign(item, { _name_: name, __objclass__: cls });
  callMethod(item, "__init__", ...(lookup(cls, "__init__") === lookup(PyObject, "__init__") ? [] : given));
  return item;
}

/** @param {unknown} cls @param {string} name @param {unknown} item */
function bindMemberName(cls, name, item) {
  lookup(cls, "_member_map_").set(name, item);
  if (!(lookup(cls, name) instanceof DynamicClassAttribute)) setMember(cls, name, item);
}

function addMember(cls, name, value) {
  const names = lookup(cls, "_member_names_");
  const created = createMember(cls, name, value);
  const item = findMember(cls, created._value_) ?? created;
  // Of flags, only the single bits are listed.
  const isListed = !isFlagClass(cls) || enumHasLegacyFlags || /^10*$/.test(item._value_.toString(2));
  if (item === created && isListed) names.push(name);
  bindMemberName(cls, name, item);
  try {
    dictSet(lookup(cls, "_value2member_map_"), item._value_, item);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error; // An unhashable value is found by a search.
  }
}

const FLAG_OPERATORS = ["__or__", "__ror__", "__and__", "__rand__", "__xor__", "__rxor__", "__invert__"];

/** A value as its member's data type shows it. */
export function describeValue(self) {
  const dataType = lookup(typeOf(self), "_member_type_");
  if (enumShowsDataclassFields && lookup(dataType, "__dataclass_params__")?.repr) {
    const fields = [...lookup(dataType, "__dataclass_fields__")].filter(([, field]) => field.repr);
    return fields.map(([name]) => `${name}=${repr(getattr(self, name))}`).join(", ");
  }
  return dataType === PyObject ? repr(self._value_) : call(lookup(dataType, "__repr__"), self._value_);
}

/** A data type's operators and its way to show itself give way to the enum's, unless the enum asks for them. */
function settleDisplay(cls, bases, dataType) {
  const { members } = classInfo(cls);
  if (!enumFormatsAsDataType && bases.some((base) => isEnumClass(base) && classInfo(base).name === "ReprEnum")) {
    if (!members.has("__format__")) setMember(cls, "__format__", lookup(dataType, "__format__"));
    const shown = lookup(dataType, "__str__") === lookup(PyObject, "__str__") ? "__repr__" : "__str__";
    if (!members.has("__str__")) setMember(cls, "__str__", lookup(dataType, shown));
  }
  const flagBase = bases.find(isFlagClass);
  for (const name of flagBase && dataType !== PyObject ? FLAG_OPERATORS : []) {
    if (!members.has(name)) setMember(cls, name, lookup(flagBase, name));
  }
  for (const name of ["__repr__", "__str__", "__format__"]) {
    const isForeign = [dataType, PyObject].some((base) => lookup(base, name) === lookup(cls, name));
    if (!members.has(name) && isForeign) setMember(cls, name, lookup(bases.at(-1) ?? PyObject, name));
  }
}

function createEnum(meta, name, bases, namespace, { boundary = null, ...named }) {
  const { values, ignored } = namespace[DEFINITION];
  const members = new Map([...namespace].filter(([key]) => !values.has(key) && !ignored.includes(key)));
  if (members.has("__new__")) members.set("__new_member__", members.get("__new__"));
  members.delete("__new__");
  members.set("_member_names_", []).set("_member_map_", new Map()).set("_value2member_map_", new Map());
  if (boundary !== null) members.set("_boundary_", boundary);
  const rest = Object.keys(named).length > 0 ? [keywords(named)] : [];
  const cls = callMethod(superOf(EnumType, meta), "__new__", meta, name, bases, members, ...rest);
  setMember(cls, "_member_type_", dataTypeOf(cls));
  settleDisplay(cls, bases, dataTypeOf(cls));
  if (flagMasksNegativeMembers && isFlagClass(cls)) maskNegativeFlags(values);
  for (const [key, value] of values) addMember(cls, key, value);
  return cls;
}

// Limits each negative value, such as that of `ALL = -1`, to the bits of the other flags.
/** @param {Map<string, any>} values */
function maskNegativeFlags(values) {
  const integers = [...values].filter(([, value]) => isInt(unwrap(value)));
  const mask = integers.reduce((bits, [, value]) => (unwrap(value) < 0 ? bits : bitOr(bits, unwrap(value))), 0);
  for (const [name, value] of integers) if (unwrap(value) < 0) values.set(name, bitAnd(mask, value));
}

/** @param {any} cls @param {unknown} value */
function containsValue(cls, value) {
  if (isinstance(value, cls)) return true;
  if (!flagContainsCombinations || !isFlagClass(cls)) return findMember(cls, value) !== undefined;
  try {
    return isinstance(callMethod(cls, "_missing_", value), cls);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    return findMember(cls, value) !== undefined;
  }
}

// Calling an enum looks up a value or, if it has no members, creates a subclass.
/** @param {any} cls @param {unknown} value @param {unknown} [names] @param {any[]} rest */
function callEnum(cls, value, names = undefined, ...rest) {
  const options = takeKeywords(rest);
  const hasMembers = lookup(cls, "_member_map_").size > 0;
  if (hasMembers && enumCallTakesTuple && names !== undefined) return lookUpValue(cls, tupleOf(value, names, ...rest));
  if (names !== undefined && names !== null) return enumFromNames(cls, value, names, options);
  if (!hasMembers && enumRejectsLookupWithoutMembers) throw new TypeError(enumEmptyCallMessage(repr(cls)));
  return lookUpValue(cls, value);
}

/** @param {unknown} _name @param {unknown} start @param {unknown} _count @param {unknown[]} values */
function generateNextValue(_name, start, _count, values) {
  if (values.length === 0) return start;
  const ordered = enumAutoFollowsLargestValue ? tryTypedOperation(() => sorted(values)) : values;
  if (enumAutoRequiresNumbers && ordered === undefined) throw new TypeError("unable to sort non-numeric values");
  for (const value of (ordered ?? values).toReversed()) {
    const next = tryTypedOperation(() => add(value, 1));
    if (next !== undefined) return next;
    if (enumAutoRequiresNumbers) throw new TypeError(`unable to increment ${repr(value)}`);
  }
  return start;
}

// Returns undefined if `operation` raises a TypeError.
/** @param {() => any} operation */
function tryTypedOperation(operation) {
  try {
    return operation();
  } catch (error) {
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}

function lookUpValue(cls, value) {
  const found = typeOf(value) === cls ? value : (findMember(cls, value) ?? callMethod(cls, "_missing_", value));
  if (isinstance(found, cls) || (found !== null && lookup(cls, "_boundary_")?._name_ === "EJECT")) return found;
  if (found === null) throw new ValueError(`${repr(value)} is not a valid ${classInfo(cls).qualname}`);
  throw new TypeError(
    `error in ${classInfo(cls).name}._missing_: returned ${repr(found)} instead of None or a valid member`,
  );
}

/** @param {unknown} name @param {readonly unknown[]} bases */
function checkExtensible(name, bases) {
  const closed = bases.find((base) => isEnumClass(base) && listMembers(base).length > 0);
  if (closed) throw new TypeError(`<enum ${repr(name)}> cannot extend ${repr(closed)}`);
}

/** The functional form, as in `Enum("Color", "RED GREEN")`. */
function enumFromNames(
  cls,
  name,
  names,
  { module = null, qualname = null, type: mixin = null, start = 1, boundary = null },
) {
  checkExtensible(name, [cls]);
  const items = typeof names === "string" ? (names.match(/[^\s,]+/g) ?? []) : toArray(names);
  const values = [];
  const fill = (body) => {
    for (const item of items) {
      if (typeof item !== "string") body[at(item, 0)] = at(item, 1);
      else if (isDict(names)) body[item] = at(names, item);
      else
        values.push((body[item] = callMethod(cls, "_generate_next_value_", item, start, values.length, [...values])));
    }
  };
  const details = { module: module ?? "__main__", qualname: qualname ?? name, keywords: { boundary } };
  return defineClass(name, mixin === null ? [cls] : [mixin, cls], fill, details);
}

export const listMembers = (cls) => lookup(cls, "_member_names_").map((name) => lookup(cls, "_member_map_").get(name));

export const EnumType = defineClass(
  enumMetaclassName,
  [type],
  (body) => {
    body.__prepare__ = new classmethod((_, name, bases) => {
      checkExtensible(name, bases);
      const generate = bases.length > 0 ? lookup(bases.at(-1), "_generate_next_value_") : null;
      const namespace = call(EnumDict, name);
      namespace[DEFINITION].generate = generate;
      return namespace;
    });
    body.__new__ = signature(
      (meta, name, bases, namespace, named = {}) => createEnum(meta, name, bases, namespace, named),
      "metacls, cls, bases, classdict, **kwds",
    );
    body.__call__ = signature(callEnum, "cls, value, names=, *values, module=, qualname=, type=, start=, boundary=");
    body.__bool__ = () => true;
    body.__len__ = (cls) => listMembers(cls).length;
    body.__iter__ = (cls) => listMembers(cls).values();
    body.__reversed__ = (cls) => listMembers(cls).reverse().values();
    body.__getitem__ = (cls, name) => at(lookup(cls, "_member_map_"), name);
    body.__dir__ = (cls) => {
      const dataType = lookup(cls, "_member_type_");
      const usual = [
        "__class__",
        "__contains__",
        "__doc__",
        "__getitem__",
        "__iter__",
        "__len__",
        "__members__",
        "__module__",
        "__name__",
        "__qualname__",
        "__init_subclass__",
      ];
      const listsAliases = flagDirListsAliases && isFlagClass(cls);
      const names = listsAliases ? lookup(cls, "_member_map_").keys() : lookup(cls, "_member_names_");
      return [...new Set([...usual, ...names, ...(dataType === PyObject ? [] : dir(dataType))])];
    };
    body.__members__ = new property((cls) => MappingProxyType(lookup(cls, "_member_map_")));
    body.__repr__ = (cls) =>
      `<${isFlagClass(cls) && !enumHasLegacyFlags ? "flag" : "enum"} ${repr(classInfo(cls).name)}>`;
    body.__contains__ = (cls, item) => {
      if (enumContainsValues) return containsValue(cls, item);
      if (isEnumClass(typeOf(item))) return isinstance(item, cls) && lookup(cls, "_member_map_").has(item._name_);
      throw new TypeError(`unsupported operand type(s) for 'in': '${typeName(item)}' and '${typeName(cls)}'`);
    };
    body.__getattr__ = (cls, name) => {
      if (lookup(cls, "_member_map_")?.has(name)) return lookup(cls, "_member_map_").get(name);
      if (!enumHasOrdinaryAttributeErrors) throw new AttributeError(name);
      const isMemberAttribute = lookup(cls, name) instanceof DynamicClassAttribute;
      const subject = isMemberAttribute ? repr(cls) : `type object '${classInfo(cls).name}'`;
      throw new AttributeError(`${subject} has no attribute ${repr(name)}`);
    };
    body.__setattr__ = (cls, name, value) => {
      if (lookup(cls, "_member_map_").has(name)) throw new AttributeError(`cannot reassign member ${repr(name)}`);
      return storeAttribute(cls, name, value);
    };
    body.__delattr__ = (cls, name) => {
      if (!lookup(cls, "_member_map_").has(name)) return storeAttribute(cls, name, undefined);
      throw new AttributeError(`${repr(classInfo(cls).name)} cannot delete member ${repr(name)}.`);
    };
  },
  { module: "enum" },
);

// Whether `cls` mixes in a data type and inherits `__str__` from one of this module's classes.
/** @param {unknown} cls */
function usesDataTypeFormat(cls) {
  const definesStr = (/** @type {unknown} */ base) =>
    getattr(base, "__module__") === "enum" && lookup(base, "__str__") === lookup(cls, "__str__");
  return lookup(cls, "_member_type_") !== PyObject && classInfo(cls).mro.some(definesStr);
}

function memberAttribute(name, get) {
  return new DynamicClassAttribute(get, () => {
    throw new AttributeError(`<enum 'Enum'> cannot set attribute '${name}'`);
  });
}

export const Enum = defineClass(
  "Enum",
  [],
  (body) => {
    body.name = memberAttribute("name", (self) => self._name_);
    body.value = memberAttribute("value", (self) => self._value_);
    body._generate_next_value_ = generateNextValue;
    body._add_alias_ = (/** @type {unknown} */ self, /** @type {string} */ name) => {
      const bound = lookup(typeOf(self), "_member_map_").get(name) ?? self;
      if (bound !== self) throw new NameError(`${repr(name)} is already bound: ${repr(bound)}`);
      bindMemberName(typeOf(self), name, self);
    };
    body._add_value_alias_ = (/** @type {unknown} */ self, /** @type {unknown} */ value) => {
      const bound = findMember(typeOf(self), value) ?? self;
      if (bound !== self) throw new ValueError(`${repr(value)} is already bound: ${repr(bound)}`);
      if (tryTypedOperation(() => hash(value)) === undefined)
        untranslated("an unhashable value alias of an enum member");
      dictSet(lookup(typeOf(self), "_value2member_map_"), value, self);
    };
    body._missing_ = new classmethod(() => null);
    body.__repr__ = (self) => `<${typeName(self)}.${self._name_}: ${describeValue(self)}>`;
    body.__str__ = (self) => `${typeName(self)}.${self._name_}`;
    body.__format__ = (self, spec) => {
      const formatsValue = enumFormatsAsDataType && usesDataTypeFormat(typeOf(self));
      return format(formatsValue ? self._value_ : str(self), spec);
    };
    body.__hash__ = (self) => hash(self._name_);
    body.__copy__ = body.__deepcopy__ = (self) => self;
    body.__reduce_ex__ = (self) => tupleOf(typeOf(self), tupleOf(self._value_));
  },
  { module: "enum", keywords: { metaclass: EnumType } },
);

export const ReprEnum = defineClass("ReprEnum", [Enum], () => {}, { module: "enum" });
export const IntEnum = defineClass("IntEnum", [int, ReprEnum], () => {}, { module: "enum" });
export const StrEnum = defineClass(
  "StrEnum",
  [str, ReprEnum],
  (body) => {
    body._generate_next_value_ = (name) => name.toLowerCase();
    body.__new__ = (cls, ...values) => {
      if (typeof unwrap(values[0]) !== "string") throw new TypeError(`${repr(values[0])} is not a string`);
      return callMethod(str, "__new__", cls, ...values);
    };
  },
  { module: "enum" },
);
