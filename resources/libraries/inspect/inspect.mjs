import {
  AsyncGeneratorType,
  BaseException,
  BuiltinFunctionType,
  FunctionType,
  GeneratorType,
  MethodType,
  ModuleType,
  PyObject,
  ValueError,
  asMethod,
  CoroutineType,
  bool,
  bytes,
  classInfo,
  dict,
  float,
  getattr,
  int,
  isClass,
  list,
  repr,
  set,
  signature,
  signatureOf,
  signatures,
  special,
  str,
  tuple,
  tupleOf,
  type,
  typeName,
  typeOf,
  untranslated,
} from "../../runtime/index.mjs";
import { compiledSignatures } from "./compiled.mjs";

export { currentframe } from "./frames.mjs";
export { get_annotations, get_annotations as _get_annotations } from "../annotationlib/annotationlib.mjs";

function isBuiltinMethod(value) {
  const members = [PyObject, type, BaseException, str, bytes, int, float, list, tuple, dict, set].flatMap((cls) => [
    ...classInfo(cls).members.values(),
  ]);
  return members.some((member) => member === value || member?.__func__ === value);
}

export const isclass = (value) => isClass(value);
export const ismodule = (value) => value instanceof ModuleType;
export const isfunction = (value) => typeOf(value) === FunctionType && !isBuiltinMethod(value);
export const ismethod = (value) => typeOf(value) === MethodType;
export const isbuiltin = (value) => typeOf(value) === BuiltinFunctionType;
export const isroutine = (value) => typeOf(value) === FunctionType || ismethod(value) || isbuiltin(value);
export const isgenerator = (value) => typeOf(value) === GeneratorType;
export const isasyncgen = (value) => typeOf(value) === AsyncGeneratorType;
export const iscoroutine = (value) => value instanceof Promise || typeOf(value) === CoroutineType;
export const isawaitable = (value) => iscoroutine(value) || Boolean(special(value, "__await__"));
export const isabstract = (value) =>
  isClass(value) && bool(classInfo(value).members.get("__abstractmethods__") ?? false);

function isFunctionOfKind(value, kind) {
  if (ismethod(value)) return isFunctionOfKind(getattr(value, "__func__"), kind);
  if (typeName(value) === "partial") return isFunctionOfKind(value.func, kind);
  return isfunction(value) && [value, value.exact, asMethod(value)].some((each) => each?.[Symbol.toStringTag] === kind);
}

export const isgeneratorfunction = (value) => isFunctionOfKind(value, "GeneratorFunction");
export const iscoroutinefunction = (value) => isFunctionOfKind(value, "AsyncFunction");
export const isasyncgenfunction = (value) => isFunctionOfKind(value, "AsyncGeneratorFunction");

/** Whether CPython has this function or class in compiled form. */
export function _is_compiled(value) {
  if (!isClass(value)) return isbuiltin(value);
  return (
    classInfo(value).kind !== "defined" &&
    /^(builtins|itertools|functools|operator)$/.test(getattr(value, "__module__"))
  );
}

/** What a class or one of its bases defines under that name in Python, else None. */
export function _defined_method(cls, name) {
  const owner = classInfo(cls).mro.find((base) => classInfo(base).members.has(name));
  return owner && !_is_compiled(owner) ? getattr(cls, name) : null;
}

function literalValue(text) {
  const words = { None: null, True: true, False: false };
  if (Object.hasOwn(words, text)) return words[text];
  return /^['"]/.test(text)
    ? text.slice(1, -1).replace("\\n", "\n")
    : /^-?\d+$/.test(text)
      ? int(text)
      : text === "()"
        ? tupleOf()
        : float(text);
}

function compiledSignature(target) {
  const text = compiledSignatures[getattr(target, "__name__")] ?? null;
  if (text === null)
    throw new ValueError(`no signature found for builtin ${isClass(target) ? "type " : ""}${repr(target)}`);
  const parts = text.split(", ").map((part) => part.split("="));
  const defaults = Object.fromEntries(
    parts.filter((part) => part.length > 1).map(([name, value]) => [name, literalValue(value)]),
  );
  return signature(() => null, parts.map((part) => (part.length > 1 ? `${part[0]}=` : part[0])).join(", "), {
    defaults,
  });
}

/** Each parameter as its name, its kind's number, and its default if it has one. */
export function _parameters(target) {
  const signed = _is_compiled(target) ? compiledSignature(target) : target;
  const parsed = signatureOf(signed);
  if (!parsed) untranslated(`the signature of ${getattr(target, "__name__")}`);
  const positionalOnly = signatures.get(target)?.hasAddedSlash ? 0 : parsed.positionalOnly;
  const { names, required, star, keywordOnly, doubleStar } = parsed;
  const defaultOf = (name) => {
    const value = signatures.get(signed).defaults?.[name];
    return value === undefined ? untranslated(`the default of the parameter ${name}`) : value;
  };
  const described = (name, kind, isOptional) => (isOptional ? [name, kind, defaultOf(name)] : [name, kind]);
  return [
    ...names.map((name, i) => described(name, i < positionalOnly ? 0 : 1, i >= required)),
    ...(star ? [[star, 2]] : []),
    ...keywordOnly.map((each) => described(each.name, 3, !each.required)),
    ...(doubleStar ? [[doubleStar, 4]] : []),
  ];
}

export const CO_VARARGS = 4;
export const CO_VARKEYWORDS = 8;
export const CO_GENERATOR = 32;
export const CO_COROUTINE = 128;
export const CO_ITERABLE_COROUTINE = 256;
export const CO_ASYNC_GENERATOR = 512;
