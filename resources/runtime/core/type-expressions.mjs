// The values of type expressions that need no import: `int | str` and `list[int]`.
import { TypeError } from "../base/errors.mjs";
import { untranslated } from "../base/untranslated.mjs";
import { at, eq, frozenset, hash, isList, isTuple, repr, tuple } from "../index.mjs";
import { getattr, noAttribute } from "./attributes.mjs";
import { call } from "./calls.mjs";
import { classInfo } from "./class-info.mjs";
import { declareClass, Ellipsis, NotImplemented } from "./registry.mjs";
import { isClass, isinstance, issubclass, NoneType } from "./types.mjs";
import { isUnionAClass, namesAliasesByModule } from "../versions.mjs";

/** Marks the instances of other classes that `|` joins. It is "variable", "alias", "sentinel" or "form". */
export const TYPE_EXPRESSION = Symbol("type expression");

export const IS_FROM_TYPING = Symbol("is from typing");

/** Marks ParamSpec and TypeVarTuple. */
export const IS_VARIADIC = Symbol("is variadic");

/** @param {any} cls */
export function formatClassName(cls) {
  const module = getattr(cls, "__module__");
  return module === "builtins" ? classInfo(cls).qualname : `${module}.${classInfo(cls).qualname}`;
}

/** @type {(value: any) => string} */
export function formatType(value) {
  if (value === Ellipsis) return "...";
  if (isList(value)) return `[${value.map(formatType).join(", ")}]`;
  if (isClass(value)) return formatClassName(value);
  const isAlias = namesAliasesByModule && value?.[TYPE_EXPRESSION] === "alias";
  return isAlias ? `${value.__module__}.${value.__qualname__}` : repr(value);
}

/** The type variables in `types`, each once. */
/** @type {(types: readonly any[]) => any} */
export function collectTypeVariables(types) {
  /** @type {(type: any) => any[]} */
  const collect = (type) => {
    if (type?.[TYPE_EXPRESSION] === "variable") return [type];
    if (Array.isArray(type)) return type.flatMap(collect);
    return type?.[TYPE_EXPRESSION] === "form" ? (type.__args__ ?? []).flatMap(collect) : [];
  };
  return tuple([...new Set(types.flatMap(collect))]);
}

/** The `__args__` of `generic` with its type variables replaced by `values`. */
/** @type {(generic: any, values: any[]) => any[]} */
export function substituteTypeVariables(generic, values) {
  const variables = collectTypeVariables(generic.__args__);
  if (variables.length === 0) throw new TypeError(`${repr(generic)} is not a generic class`);
  if (variables.some((/** @type {any} */ variable) => variable[IS_VARIADIC])) {
    untranslated(`substituting the variadic type variables of ${repr(generic)}`);
  }
  const filled = fillTypeArguments(generic, variables, values);
  /** @type {(type: any) => any} */
  const substitute = (type) => {
    if (variables.includes(type)) return filled[variables.indexOf(type)];
    if (isList(type)) return type.map(substitute);
    const inner = collectTypeVariables([type]);
    return inner.length > 0 ? at(type, tuple(inner.map(substitute))) : type;
  };
  return generic.__args__.map(substitute);
}

/** Appends the defaults of the `variables` that have no value, and checks the count. */
/** @type {(generic: any, variables: readonly any[], values: any[]) => any[]} */
export function fillTypeArguments(generic, variables, values) {
  const omitted = variables.slice(values.length);
  if (values.length <= variables.length && omitted.every((variable) => variable.has_default())) {
    return [...values, ...omitted.map((variable) => variable.__default__)];
  }
  const counts = `actual ${values.length}, expected ${variables.length}`;
  throw new TypeError(`Too ${omitted.length > 0 ? "few" : "many"} arguments for ${repr(generic)}; ${counts}`);
}

/** @type {(key: any) => any[]} */
export function listTypeArguments(key) {
  return isTuple(key) ? [...key] : [key];
}

/** The members of a union of `types`: nested unions flattened, and each member once. */
/** @type {(types: any[]) => any[]} */
export function flattenUnion(types) {
  const members = types.flatMap((type) => (type instanceof UnionType ? type.__args__ : [type ?? NoneType]));
  return members.filter((member, index) => members.findIndex((other) => eq(member, other)) === index);
}

/** `left | right`. */
/** @type {(left: any, right: any) => any} */
export function joinTypes(left, right) {
  /** @param {any} type */
  const isJoinable = (type) => type === null || isClass(type) || type[TYPE_EXPRESSION] !== undefined;
  if (![left, right].every(isJoinable)) return NotImplemented;
  // The classes of `typing` have `__or__` and `__ror__` of their own.
  if ([left, right].some((type) => type?.[IS_FROM_TYPING])) return NotImplemented;
  return createUnion([left, right]);
}

/** @param {any[]} types */
export function createUnion(types) {
  const members = flattenUnion(types);
  return members.length === 1 ? members[0] : new UnionType(members);
}

class TypeExpression {
  /** @type {any} */
  __args__;

  get [TYPE_EXPRESSION]() {
    return "form";
  }

  get __parameters__() {
    return collectTypeVariables(this.__args__);
  }

  /** @param {any} other */
  __or__(other) {
    return joinTypes(this, other);
  }

  /** @param {any} other */
  __ror__(other) {
    return joinTypes(other, this);
  }

  __deepcopy__() {
    return this;
  }
}

export class UnionType extends TypeExpression {
  /** @param {any[]} [members] */
  constructor(members) {
    super();
    if (!isList(members)) throw new TypeError(`cannot create '${formatClassName(UnionType)}' instances`);
    this.__args__ = tuple(members);
  }

  get __origin__() {
    return isUnionAClass ? UnionType : noAttribute(this, "__origin__");
  }

  /** @param {any} key */
  __getitem__(key) {
    return createUnion(substituteTypeVariables(this, listTypeArguments(key)));
  }

  /** @param {any} value */
  __instancecheck__(value) {
    return isinstance(value, this.__args__);
  }

  /** @param {any} cls */
  __subclasscheck__(cls) {
    return issubclass(cls, this.__args__);
  }

  /** @param {any} other */
  __eq__(other) {
    return other instanceof UnionType ? eq(frozenset(this.__args__), frozenset(other.__args__)) : NotImplemented;
  }

  __hash__() {
    return hash(frozenset(this.__args__));
  }

  __repr__() {
    return this.__args__.map((/** @type {any} */ type) => (type === NoneType ? "None" : formatType(type))).join(" | ");
  }
}
declareClass(UnionType, isUnionAClass ? "typing" : "types", {}, { name: isUnionAClass ? "Union" : "UnionType" });

export class GenericAlias extends TypeExpression {
  /**
   * @param {any} origin
   * @param {any} key
   */
  constructor(origin, key) {
    super();
    this.__origin__ = origin;
    this.__args__ = tuple(listTypeArguments(key));
  }

  /** @param {any[]} args */
  __call__(...args) {
    return call(this.__origin__, ...args);
  }

  __mro_entries__() {
    return tuple([this.__origin__]);
  }

  /** @param {any} key */
  __getitem__(key) {
    return new GenericAlias(this.__origin__, tuple(substituteTypeVariables(this, listTypeArguments(key))));
  }

  /** @param {string} name */
  __getattr__(name) {
    return getattr(this.__origin__, name);
  }

  __iter__() {
    return untranslated(`unpacking ${repr(this)}`);
  }

  __instancecheck__() {
    throw new TypeError("isinstance() argument 2 cannot be a parameterized generic");
  }

  __subclasscheck__() {
    throw new TypeError("issubclass() argument 2 cannot be a parameterized generic");
  }

  /** @param {any} other */
  __eq__(other) {
    if (!(other instanceof GenericAlias)) return NotImplemented;
    return eq(this.__origin__, other.__origin__) && eq(this.__args__, other.__args__);
  }

  __hash__() {
    return hash(this.__origin__);
  }

  __repr__() {
    return `${formatType(this.__origin__)}[${this.__args__.map(formatType).join(", ") || "()"}]`;
  }
}
declareClass(GenericAlias, "types");
