// Reading annotations: `typing.get_type_hints`, and what `annotationlib` and `inspect` offer.
import {
  annotationSources,
  bool,
  callable,
  caught,
  classInfo,
  evaluateAnnotations,
  evaluateThunk,
  GenericAlias,
  getattr,
  isClass,
  isList,
  NameError,
  NoneType,
  readAnnotations,
  repr,
  signature,
  tuple,
  TypeError,
  UnionType,
  untranslated,
} from "../../runtime/index.mjs";
import { Alias, ForwardRef, THUNK, createReferenceFactory, unionAlias } from "./forms.mjs";

export const FORWARDREF_FORMAT = 3;
export const STRING_FORMAT = 4;

/** The dict of an `__annotate__` function in one of `annotationlib.Format`. */
/** @type {(annotate: any, format: any, owner: any) => Map<string, any>} */
export function callAnnotate(annotate, format, owner) {
  if (format < FORWARDREF_FORMAT) return evaluateAnnotations(annotate);
  const { entries } = annotationSources.get(annotate) ?? untranslated("this format of a handwritten __annotate__");
  if (format < STRING_FORMAT) return evaluateAnnotations(annotate, createReferenceFactory(owner));
  return new Map(entries.map(([name, text]) => [name, text]));
}

/** The annotations of `owner` itself. The result is shared, so that its source can be looked up. */
/** @type {(owner: any, format?: any) => Map<string, any>} */
export function getOwnAnnotations(owner, format = 1) {
  if (isClass(owner)) {
    const { members } = classInfo(owner);
    const annotate = members.has("__annotations__") ? null : members.get("__annotate_func__");
    return annotate ? callAnnotate(annotate, format, owner) : (readAnnotations(members) ?? new Map());
  }
  const annotate = format >= FORWARDREF_FORMAT ? getattr(owner, "__annotate__", null) : null;
  const annotations = annotate ? callAnnotate(annotate, format, owner) : getattr(owner, "__annotations__", null);
  if (annotations === null && !callable(owner)) throw new TypeError(`${repr(owner)} does not have annotations`);
  return annotations ?? new Map();
}

/** Evaluates `text`, a string in `annotations`, with the thunk that the translator wrote for it. */
/** @type {(annotations: Map<string, any>, text: string) => any} */
export function evaluateString(annotations, text) {
  const thunk = annotationSources.get(annotations)?.strings.get(text);
  return evaluateThunk(text, thunk ?? untranslated(`evaluating the annotation ${repr(text)}`));
}

/** @type {(annotations: Map<string, any>, type: any, keepsExtras: boolean) => any} */
function resolveHint(annotations, type, keepsExtras) {
  /** @param {any} inner */
  const resolve = (inner) => resolveHint(annotations, inner, keepsExtras);
  if (typeof type === "string") return resolve(evaluateString(annotations, type) ?? NoneType);
  if (type instanceof ForwardRef) return resolve(THUNK in type ? type.evaluate() : type.__forward_arg__);
  if (isList(type)) return type.map(resolve);
  if (type instanceof UnionType) return unionAlias(type.__args__.map(resolve));
  if (type instanceof GenericAlias) return new GenericAlias(type.__origin__, tuple(type.__args__.map(resolve)));
  const { _name: name, __args__: [first, ...rest] = [] } = type instanceof Alias ? /** @type {any} */ (type) : {};
  if (first === undefined || name === "Literal") return type;
  if (!keepsExtras && ["Annotated", "Required", "NotRequired", "ReadOnly"].includes(name)) return resolve(first);
  return type.copy_with([first, ...rest].map(resolve));
}

/** @type {(target: any, globals?: any, locals?: any, keepsExtras?: any, options?: {format?: any}) => Map<string, any>} */
export function get_type_hints(target, globals = null, locals = null, keepsExtras = false, { format = 1 } = {}) {
  if (format >= STRING_FORMAT) untranslated("the format of typing.get_type_hints");
  if (format >= FORWARDREF_FORMAT) {
    try {
      return get_type_hints(target, globals, locals, keepsExtras);
    } catch (error) {
      if (caught(error) instanceof NameError) untranslated("an unresolved name in typing.get_type_hints");
      throw error;
    }
  }
  const hints = new Map();
  for (const owner of isClass(target) ? classInfo(target).mro.toReversed() : [target]) {
    const annotations = getOwnAnnotations(owner);
    for (const [name, type] of annotations) {
      const hint = resolveHint(annotations, type ?? NoneType, bool(keepsExtras));
      const isShadowable = (globals !== null || locals !== null) && repr(hint) !== repr(type ?? NoneType);
      hints.set(name, isShadowable ? untranslated("the namespaces of typing.get_type_hints") : hint);
    }
  }
  return hints;
}
signature(get_type_hints, "obj, globalns=, localns=, include_extras=, *, format=");
