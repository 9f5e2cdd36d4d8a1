// Annotations of functions and classes, evaluated when they are first read.
import { AttributeError, NameError, NotImplementedError } from "../base/errors.mjs";
import { caught } from "../base/handling.mjs";
import { call } from "./calls.mjs";
import { classInfo } from "./class-info.mjs";
import { dict } from "../index.mjs";

/** @typedef {Map<string, () => any>} StringThunks */
/** @typedef {{entries: [string, string, () => any][], strings: StringThunks}} AnnotationSource */
/** @typedef {(text: string, thunk: () => any) => any} ReferenceFactory */

/** The source of each `__annotate__` function, and of each dict that holds evaluated annotations rather than text. */
/** @type {WeakMap<object, AnnotationSource>} */
export const annotationSources = new WeakMap();

/** @type {{createReference: ReferenceFactory | null}} */
const evaluation = { createReference: null };

/** `entries` has the name, text and thunk of each annotation, and `strings` a thunk for each string inside one. */
/** @type {(entries: AnnotationSource["entries"], strings: [string, () => any][]) => (format: any) => Map<string, any>} */
export function createAnnotate(entries, strings) {
  /** @param {any} format */
  function __annotate__(format) {
    if (format > 2) throw new NotImplementedError();
    return evaluateAnnotations(__annotate__);
  }
  annotationSources.set(__annotate__, { entries, strings: new Map(strings) });
  return __annotate__;
}

/** Calls an `__annotate__` function. With `createReference`, an undefined name gives its result instead of NameError. */
/** @type {(annotate: any, createReference?: ReferenceFactory | null) => Map<string, any>} */
export function evaluateAnnotations(annotate, createReference = null) {
  const source = annotationSources.get(annotate);
  if (source === undefined) return dict(call(annotate, 1));
  const previous = evaluation.createReference;
  evaluation.createReference = createReference;
  try {
    const annotations = new Map(source.entries.map(([name, , thunk]) => [name, thunk()]));
    annotationSources.set(annotations, source);
    return annotations;
  } finally {
    evaluation.createReference = previous;
  }
}

/** Evaluates a variable that JavaScript may not have initialised, or has declared with `var`. */
/** @type {(text: string, thunk: () => any) => any} */
export function evaluateThunk(text, thunk) {
  let name = text;
  try {
    const value = thunk();
    if (value !== undefined) return value;
  } catch (error) {
    if (!(error instanceof ReferenceError) || !(caught(error) instanceof NameError)) throw error;
    name = /'(.*)'/.exec(error.message)?.[1] ?? text;
  }
  throw new NameError(`name '${name}' is not defined`);
}

/** Evaluates a part of an annotation that may name something not yet defined. */
/** @type {ReferenceFactory} */
export function evaluateForward(text, thunk) {
  try {
    return evaluateThunk(text, thunk);
  } catch (error) {
    if (evaluation.createReference === null || !(error instanceof NameError)) throw error;
    return evaluation.createReference(text, thunk);
  }
}

/** The annotations in a class's namespace, or undefined if it has none. */
/** @type {(members: Map<string, any>, createReference?: ReferenceFactory | null) => Map<string, any> | undefined} */
export function readAnnotations(members, createReference = null) {
  const annotate = members.get("__annotate_func__") ?? members.get("__annotate__");
  const stored = members.get("__annotations__") ?? members.get("__annotations_cache__");
  return stored ?? (annotate ? evaluateAnnotations(annotate, createReference) : undefined);
}

/** `cls.__annotations__`. */
/** @param {any} cls */
export function getClassAnnotations(cls) {
  const { members, kind, name } = classInfo(cls);
  if (kind === "factory") throw new AttributeError(`type object '${name}' has no attribute '__annotations__'`);
  const annotations = readAnnotations(members) ?? new Map();
  if (!members.has("__annotations__")) members.set("__annotations_cache__", annotations);
  return annotations;
}
