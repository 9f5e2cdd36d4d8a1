// Type variables, and the aliases that `type` statements create.
import {
  GenericAlias,
  IS_VARIADIC,
  PyObject,
  TYPE_EXPRESSION,
  TypeError,
  declareClass,
  evaluateThunk,
  joinTypes,
  takeKeywords,
  tuple,
} from "../../runtime/index.mjs";
import { Alias, TypingObject, Unpack, asType } from "./forms.mjs";

/** Holds the thunk of each lazily evaluated attribute, and then its value. */
const LAZY = Symbol("lazy");

/** @type {(owner: any, key: string, otherwise: any) => any} */
function readLazy(owner, key, otherwise) {
  const { thunks, values } = owner[LAZY];
  if (!(key in values)) values[key] = key in thunks ? evaluateThunk(owner.__name__, thunks[key]) : otherwise;
  return values[key];
}

class NoDefaultType extends PyObject {
  __repr__() {
    return "typing.NoDefault";
  }
}
declareClass(NoDefaultType, "builtins");

export const NoDefault = new NoDefaultType();

class TypeParameter extends TypingObject {
  /** @param {any[]} args */
  __init__(...args) {
    const { bound = null, covariant = false, contravariant = false, infer_variance = false, ...rest } = takeKeywords(args);
    const [name, ...constraints] = args;
    if (constraints.length === 1) throw new TypeError("A single constraint is not allowed");
    const values = { ...rest, bound: bound === null ? null : asType(bound), constraints: tuple(constraints.map(asType)) };
    Object.assign(this, { __name__: name, [LAZY]: { thunks: {}, values }, __infer_variance__: infer_variance });
    Object.assign(this, { __covariant__: covariant, __contravariant__: contravariant });
  }

  get [TYPE_EXPRESSION]() {
    return "variable";
  }

  get __bound__() {
    return readLazy(this, "bound", null);
  }

  get __default__() {
    return readLazy(this, "default", NoDefault);
  }

  has_default() {
    return this.__default__ !== NoDefault;
  }

  /** @this {any} */
  __repr__() {
    const prefix = this.__covariant__ ? "+" : this.__contravariant__ ? "-" : "~";
    return this.__infer_variance__ ? this.__name__ : prefix + this.__name__;
  }
}
declareClass(TypeParameter, "typing", {
  __init__: "name, *constraints, bound=, covariant=, contravariant=, default=, infer_variance=",
});

export class TypeVar extends TypeParameter {
  get __constraints__() {
    return readLazy(this, "constraints", tuple());
  }
}
declareClass(TypeVar, "typing");

class ParamSpecPart extends TypingObject {
  /** @param {any[]} args */
  __init__(...args) {
    this.__origin__ = args[0];
  }

  /** @param {any} other */
  __eq__(other) {
    return other?.constructor === this.constructor && other.__origin__ === this.__origin__;
  }

  __repr__() {
    return `${this.__origin__.__name__}.${this instanceof ParamSpecArgs ? "args" : "kwargs"}`;
  }
}

export class ParamSpecArgs extends ParamSpecPart {}
declareClass(ParamSpecArgs, "typing");

export class ParamSpecKwargs extends ParamSpecPart {}
declareClass(ParamSpecKwargs, "typing");

export class ParamSpec extends TypeParameter {
  get [IS_VARIADIC]() {
    return true;
  }

  get args() {
    return new ParamSpecArgs(this);
  }

  get kwargs() {
    return new ParamSpecKwargs(this);
  }
}
declareClass(ParamSpec, "typing");

export class TypeVarTuple extends TypeParameter {
  get [IS_VARIADIC]() {
    return true;
  }

  __iter__() {
    return [new Alias(Unpack, "Unpack", [this])].values();
  }

  /** @this {any} */
  __repr__() {
    return this.__name__;
  }
}
declareClass(TypeVarTuple, "typing");

/** `thunks` may evaluate the `bound`, `constraints` and `default` of a parameter in square brackets. */
/** @type {(kind: any, name: string, thunks: Record<string, () => any>) => any} */
export function createTypeParameter(kind, name, thunks) {
  return Object.assign(new kind(name), { [LAZY]: { thunks, values: {} }, __infer_variance__: true });
}

export class TypeAliasType extends PyObject {
  /** @param {any[]} args */
  __init__(...args) {
    const [name, value, { type_params = [], qualname = name } = {}] = args;
    Object.assign(this, { __name__: name, __qualname__: qualname, __type_params__: tuple(type_params) });
    Object.assign(this, { [LAZY]: { thunks: {}, values: { value } } });
  }

  get [TYPE_EXPRESSION]() {
    return "alias";
  }

  get __value__() {
    return readLazy(this, "value", null);
  }

  get __parameters__() {
    const parameters = /** @type {any} */ (this).__type_params__;
    return tuple(parameters.map((/** @type {any} */ item) => (item instanceof TypeVarTuple ? item.__iter__().next().value : item)));
  }

  /** @type {(this: any, key: any) => any} */
  __getitem__(key) {
    if (this.__type_params__.length === 0) throw new TypeError("Only generic type aliases are subscriptable");
    return new GenericAlias(this, key);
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

  /** @this {any} */
  __repr__() {
    return this.__name__;
  }
}
declareClass(TypeAliasType, "typing", { __init__: "name, value, *, type_params=, qualname=" }, { final: true });

/** @type {(name: string, qualname: string, module: any, parameters: any[], thunk: () => any) => any} */
export function createTypeAlias(name, qualname, module, parameters, thunk) {
  const alias = new TypeAliasType(name, null, { type_params: parameters, qualname });
  Object.defineProperty(alias, "__module__", { value: module });
  return Object.assign(alias, { [LAZY]: { thunks: { value: thunk }, values: {} } });
}
