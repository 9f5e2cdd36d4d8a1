// The values that annotations are made of. They can be subscripted, joined, compared and shown.
import {
  AttributeError,
  Ellipsis,
  IS_FROM_TYPING,
  IS_VARIADIC,
  NoneType,
  NotImplemented,
  PyObject,
  TYPE_EXPRESSION,
  TypeError,
  UnionType,
  call,
  callMethod,
  classInfo,
  classMethod,
  collectTypeVariables,
  createUnion,
  declareClass,
  defineClass,
  eq,
  evaluateThunk,
  fillTypeArguments,
  flattenUnion,
  formatType,
  getattr,
  hash,
  isClass,
  isList,
  isSubtype,
  isinstance,
  issubclass,
  listTypeArguments,
  methods,
  repr,
  set,
  setMember,
  setattr,
  substituteTypeVariables,
  superOf,
  tuple,
  tupleOf,
  typeOf,
  untranslated,
} from "../../runtime/index.mjs";
import { isUnionAClass, showsUnpackAsStar } from "../../runtime/versions.mjs";

export class TypingObject extends PyObject {
  get [TYPE_EXPRESSION]() {
    return "form";
  }

  get [IS_FROM_TYPING]() {
    return true;
  }

  __or__(other) {
    return unionAlias([this, other]);
  }

  __ror__(other) {
    return unionAlias([other, this]);
  }

  __instancecheck__(value) {
    return this.__subclasscheck__(typeOf(value));
  }

  __subclasscheck__(_cls) {
    throw new TypeError(`${repr(this)} cannot be used with isinstance()`);
  }

  __copy__() {
    return this;
  }

  __deepcopy__() {
    return this;
  }
}
declareClass(TypingObject, "typing");

/** What evaluates a ForwardRef that the translator saw. */
export const THUNK = Symbol("thunk");
const DETAILS = Symbol("details");

export class ForwardRef extends TypingObject {
  __init__(text, details = {}) {
    if (typeof text !== "string") throw new TypeError(`Forward reference must be a string -- got ${repr(text)}`);
    Object.assign(this, { __forward_arg__: text, __forward_module__: details.module ?? null, [DETAILS]: details });
  }

  evaluate() {
    return evaluateThunk(this.__forward_arg__, this[THUNK] ?? untranslated(`evaluating ${repr(this)}`));
  }

  __eq__(other) {
    return other instanceof ForwardRef ? repr(other) === repr(this) : NotImplemented;
  }

  __hash__() {
    return hash(this.__forward_arg__);
  }

  __repr__() {
    const shown = (isUnionAClass ? ["module", "is_class", "owner"] : ["module"]).filter((key) => this[DETAILS][key]);
    const details = shown.map((key) => `, ${key}=${repr(this[DETAILS][key])}`);
    return `ForwardRef(${repr(this.__forward_arg__)}${details.join("")})`;
  }
}
declareClass(ForwardRef, isUnionAClass ? "annotationlib" : "typing", {
  __init__: "arg, *, module=, owner=, is_class=, is_argument=",
});

/** Returns the factory of the references that stand for undefined names in the annotations of `owner`. */
export function createReferenceFactory(owner) {
  return (text, thunk) => Object.assign(new ForwardRef(text, { owner, is_class: isClass(owner) }), { [THUNK]: thunk });
}

export function asType(value) {
  return value === null ? NoneType : typeof value === "string" ? new ForwardRef(value) : value;
}

/** `List`, `List[int]`, `Box[T]` or `Union[int, str]`. A bare one has no `__args__`. */
export class Alias extends TypingObject {
  __init__(origin, name, args) {
    Object.assign(this, { __origin__: origin, _name: name }, args && { __args__: tuple(args) });
  }

  get __parameters__() {
    return collectTypeVariables([this]);
  }

  __getitem__(key) {
    const values = listTypeArguments(key).map(asType);
    if (this.__args__) return this.copy_with(substituteTypeVariables(this, values));
    const isCallable = this._name === "Callable" && isList(values[0]);
    return this.copy_with(isCallable ? [...values[0].map(asType), values[1]] : values);
  }

  copy_with(args) {
    if (this.__origin__ === Union) return unionAlias(args);
    return new Alias(this.__origin__, this._name, args);
  }

  __iter__() {
    return [new Alias(Unpack, "Unpack", [this])].values();
  }

  __call__(...args) {
    if (["List", "Dict", "Set", "FrozenSet", "Tuple", "Type"].includes(this._name)) {
      throw new TypeError(`Type ${this._name} cannot be instantiated; use ${this._name.toLowerCase()}() instead`);
    }
    const instance = call(this.__origin__, ...args);
    try {
      setattr(instance, "__orig_class__", this);
    } catch (error) {
      if (!(error instanceof AttributeError)) throw error;
    }
    return instance;
  }

  __getattr__(name) {
    if (name === "__name__") return this._name ?? getattr(this.__origin__, name);
    if (/^__.*__$/.test(name)) throw new AttributeError(name);
    return getattr(this.__origin__, name);
  }

  __mro_entries__(bases) {
    const later = bases.slice(bases.indexOf(this) + 1);
    const isGenericLater = later.some((base) => base instanceof Alias || (isClass(base) && isSubtype(base, Generic)));
    if (this.__origin__ === Generic) return tuple(isGenericLater ? [] : [Generic]);
    return tuple(this._name === null || isGenericLater ? [this.__origin__] : [this.__origin__, Generic]);
  }

  __instancecheck__(value) {
    return this.__origin__ === Union ? isinstance(value, this.__args__) : super.__instancecheck__(value);
  }

  __subclasscheck__(cls) {
    if (this.__origin__ === Union) return issubclass(cls, this.__args__);
    if (!this.__args__) return issubclass(cls, this.__origin__);
    throw new TypeError("Subscripted generics cannot be used with class and instance checks");
  }

  __eq__(other) {
    const isUnion = this.__origin__ === Union;
    if (!(other instanceof Alias ? other.__origin__ === this.__origin__ : isUnion && other instanceof UnionType))
      return NotImplemented;
    return isUnion ? eq(set(this.__args__), set(other.__args__)) : eq(this.__args__ ?? null, other.__args__ ?? null);
  }

  __hash__() {
    return hash(this.__origin__);
  }

  __repr__() {
    const name = this._name === null ? formatType(this.__origin__) : `typing.${this._name}`;
    if (this._name === "Unpack" && showsUnpackAsStar) return `*${repr(this.__args__[0])}`;
    const shown = this.__args__ && getArguments(this).filter((type) => this._name !== "Optional" || type !== NoneType);
    return shown ? `${name}[${shown.map(formatType).join(", ") || "()"}]` : name;
  }
}
declareClass(Alias, "typing", {}, { name: "_GenericAlias" });

/** `Annotated[type, ...metadata]`, whose origin is the type. */
export class AnnotatedAlias extends Alias {
  __init__(type, metadata) {
    const isNested = type instanceof AnnotatedAlias;
    const origin = isNested ? type.__origin__ : type;
    super.__init__(origin, "Annotated", [origin]);
    this.__metadata__ = tuple([...(isNested ? type.__metadata__ : []), ...metadata]);
  }

  copy_with([type]) {
    return new AnnotatedAlias(type, this.__metadata__);
  }

  __mro_entries__() {
    return tupleOf(this.__origin__);
  }

  __eq__(other) {
    return other instanceof AnnotatedAlias ? eq(getArguments(this), getArguments(other)) : NotImplemented;
  }

  __hash__() {
    return super.__hash__();
  }
}
declareClass(AnnotatedAlias, "typing", {}, { name: "_AnnotatedAlias" });

/** `typing.get_args`, which groups the parameter types of a Callable. */
/** @param {any} alias */
export function getArguments(alias) {
  const { _name, __args__ } = alias;
  if (alias instanceof AnnotatedAlias) return tupleOf(alias.__origin__, ...alias.__metadata__);
  const hasParameterList = __args__.length !== 2 || (__args__[0] !== Ellipsis && !__args__[0][IS_VARIADIC]);
  const isGrouped = _name === "Callable" && hasParameterList && __args__[0]._name !== "Concatenate";
  return isGrouped ? tupleOf(__args__.slice(0, -1), __args__.at(-1)) : __args__;
}

export class SpecialForm extends TypingObject {
  __init__(name, subscript = (parameters) => new Alias(this, name, parameters.map(asType))) {
    Object.assign(this, { _name: name, __name__: name, _subscript: subscript });
  }

  __getitem__(parameters) {
    return this._subscript(listTypeArguments(parameters));
  }

  __repr__() {
    return `typing.${this._name}`;
  }
}
declareClass(SpecialForm, "typing", {}, { name: "_SpecialForm" });

export function unionAlias(choices) {
  if (choices.length === 0) throw new TypeError("Cannot take a Union of no types.");
  const types = choices.flatMap((type) => (type instanceof Alias && type.__origin__ === Union ? type.__args__ : [asType(type)]));
  if (isUnionAClass) return createUnion(types);
  const members = flattenUnion(types);
  if (members.length === 1) return members[0];
  return new Alias(Union, members.length === 2 && members.includes(NoneType) ? "Optional" : "Union", members);
}

/** @type {any} */
export const Union = isUnionAClass ? UnionType : new SpecialForm("Union", unionAlias);

export const Unpack = new SpecialForm("Unpack");

methods(UnionType, { __class_getitem__: classMethod((_, key) => unionAlias(listTypeArguments(key))) });

function subscriptGeneric(cls, key) {
  const values = listTypeArguments(key).map(asType);
  const variables = classInfo(cls).members.get("__parameters__") ?? [];
  const isCounted = variables.length > 0 && !variables.some((variable) => variable[IS_VARIADIC]);
  return new Alias(cls, null, isCounted ? fillTypeArguments(cls, variables, values) : values);
}

export const Generic = defineClass(
  "Generic",
  [],
  (body) => {
    body.__slots__ = tupleOf();
    body.__class_getitem__ = subscriptGeneric;
    body.__init_subclass__ = (cls, ...args) => {
      const bases = classInfo(cls).members.get("__orig_bases__") ?? [];
      const declared = bases.find((base) => base.__origin__ === Generic);
      setMember(cls, "__parameters__", collectTypeVariables(declared ? [declared] : bases));
      return callMethod(superOf(Generic, cls), "__init_subclass__", ...args);
    };
  },
  { module: "typing" },
);
