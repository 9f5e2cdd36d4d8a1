import {
  AssertionError,
  AttributeError,
  GenericAlias,
  NotImplementedError,
  TypeError,
  UnionType,
  bytes,
  call,
  declareClass,
  defineClass,
  dict,
  frozenset,
  keywords,
  list,
  matches,
  print,
  repr,
  set,
  setattr,
  signature,
  str,
  streams,
  tuple,
  tupleOf,
  type,
  typeName,
} from "../../runtime/index.mjs";
import { NamedTuple, Protocol, TypedDict, is_typeddict, runtime_checkable, supportsProtocol } from "./classes.mjs";
import {
  Alias,
  AnnotatedAlias,
  ForwardRef,
  Generic,
  SpecialForm,
  TypingObject,
  Union,
  Unpack,
  asType,
  getArguments,
  unionAlias,
} from "./forms.mjs";
import { TypeVar } from "./variables.mjs";
import { marksFinal } from "../../runtime/versions.mjs";

export { ForwardRef, Generic, NamedTuple, Protocol, TypeVar, TypedDict, Union, is_typeddict, runtime_checkable };
export { Unpack };
export { NoExtraItems, get_protocol_members, is_protocol } from "./classes.mjs";
export { get_type_hints } from "./hints.mjs";
export { NoDefault, ParamSpec, ParamSpecArgs, ParamSpecKwargs, TypeAliasType, TypeVarTuple } from "./variables.mjs";
export { createTypeAlias as _create_type_alias, createTypeParameter as _create_type_parameter } from "./variables.mjs";
export { Alias as _GenericAlias, SpecialForm as _SpecialForm, str as Text };

export const TYPE_CHECKING = false;
export const AnyStr = new TypeVar("AnyStr", bytes, str);
export const Optional = new SpecialForm("Optional", ([type]) => unionAlias([type, null]));
export const Literal = new SpecialForm("Literal", (values) => new Alias(Literal, "Literal", values));
export const Annotated = new SpecialForm("Annotated", ([type, ...rest]) => new AnnotatedAlias(asType(type), rest));
export const Any = new SpecialForm("Any");
export const ClassVar = new SpecialForm("ClassVar");
export const Concatenate = new SpecialForm("Concatenate");
export const Final = new SpecialForm("Final");
export const LiteralString = new SpecialForm("LiteralString");
export const Never = new SpecialForm("Never");
export const NoReturn = new SpecialForm("NoReturn");
export const NotRequired = new SpecialForm("NotRequired");
export const ReadOnly = new SpecialForm("ReadOnly");
export const Required = new SpecialForm("Required");
export const Self = new SpecialForm("Self");
export const TypeAlias = new SpecialForm("TypeAlias");
export const TypeGuard = new SpecialForm("TypeGuard");
export const TypeIs = new SpecialForm("TypeIs");
export const TypeForm = new SpecialForm("TypeForm");

export const Dict = new Alias(dict, "Dict");
export const FrozenSet = new Alias(frozenset, "FrozenSet");
export const List = new Alias(list, "List");
const SetAlias = new Alias(set, "Set");
export { SetAlias as Set };
export const Tuple = new Alias(tuple, "Tuple");
export const Type = new Alias(type, "Type");

export const SupportsAbs = supportsProtocol("SupportsAbs", "__abs__");
export const SupportsBytes = supportsProtocol("SupportsBytes", "__bytes__");
export const SupportsComplex = supportsProtocol("SupportsComplex", "__complex__");
export const SupportsFloat = supportsProtocol("SupportsFloat", "__float__");
export const SupportsIndex = supportsProtocol("SupportsIndex", "__index__");
export const SupportsInt = supportsProtocol("SupportsInt", "__int__");
export const SupportsRound = supportsProtocol("SupportsRound", "__round__");

export const IO = defineClass("IO", [Generic], () => {}, { module: "typing" });
export const BinaryIO = defineClass("BinaryIO", [IO], () => {}, { module: "typing" });
export const TextIO = defineClass("TextIO", [IO], () => {}, { module: "typing" });

export class NewType extends TypingObject {
  __init__(name, supertype) {
    Object.assign(this, { __name__: name, __qualname__: name, __supertype__: supertype });
  }

  __call__(value) {
    return value;
  }
}
declareClass(NewType, "typing", { __init__: "name, tp" });

export function cast(type, value) {
  return value;
}
signature(cast, "typ, val");

export function overload() {
  return () => {
    throw new NotImplementedError("You should not call an overloaded function.");
  };
}

function unchanged(value) {
  return value;
}
export { unchanged as assert_type, unchanged as disjoint_base, unchanged as no_type_check };

/** Sets the attribute `name` to True, where `target` can have attributes. */
function setMarker(target, name) {
  try {
    setattr(target, name, true);
  } catch (error) {
    if (!matches(error, tupleOf(AttributeError, TypeError))) throw error;
  }
  return target;
}

export function final(target) {
  return marksFinal ? setMarker(target, "__final__") : target;
}

export function override(method) {
  return setMarker(method, "__override__");
}

export function reveal_type(value) {
  call(print, `Runtime type is ${repr(typeName(value))}`, keywords({ file: streams.stderr }));
  return value;
}
signature(reveal_type, "obj, /");

export function dataclass_transform(..._options) {
  return unchanged;
}

export function assert_never(value) {
  throw new AssertionError(`Expected code to be unreachable, but got: ${repr(value)}`);
}

export function get_origin(type) {
  if (type instanceof AnnotatedAlias) return Annotated;
  if (type instanceof Alias || type instanceof GenericAlias) return type.__origin__;
  return type instanceof UnionType ? UnionType : type === Generic ? Generic : null;
}

export function get_args(type) {
  return get_origin(type) && type.__args__ ? getArguments(type) : tupleOf();
}
