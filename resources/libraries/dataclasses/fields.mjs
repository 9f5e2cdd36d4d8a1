// A class's annotations may be their source text, so ClassVar, InitVar and KW_ONLY are known by name.
import {
  PyObject,
  TypeError,
  ValueError,
  annotationSources,
  classInfo,
  declareClass,
  getattr,
  isClass,
  lookup,
  readAnnotations,
  repr,
  setMember,
  signature,
  special,
  str,
  tuple,
  typeOf,
  untranslated,
} from "../../runtime/index.mjs";
import { MappingProxyType } from "../types/types.mjs";
import { createReferenceFactory } from "../typing/forms.mjs";

export const MISSING = new (class _MISSING_TYPE extends PyObject {})();
export const KW_ONLY = new (class _KW_ONLY_TYPE extends PyObject {})();
const TYPE = Symbol("type");
export const KIND = Symbol("kind");

export class InitVar extends PyObject {
  static __class_getitem__(type) {
    return Object.assign(new InitVar(), { type });
  }

  __repr__() {
    return `dataclasses.InitVar[${isClass(this.type) ? classInfo(this.type).name : repr(this.type)}]`;
  }
}
declareClass(InitVar, "dataclasses");

export class Field extends PyObject {
  get type() {
    return this[TYPE] === undefined ? untranslated("the type of a dataclass's field") : this[TYPE];
  }

  __set_name__(owner, name) {
    special(this.default, "__set_name__")?.(this.default, owner, name);
  }
}
declareClass(Field, "dataclasses");

/** @param {Record<string, any>} [given] */
export function field({ metadata = null, ...options } = {}) {
  const defaults = {
    default: MISSING,
    default_factory: MISSING,
    init: true,
    repr: true,
    hash: null,
    compare: true,
    kw_only: MISSING,
    doc: null,
  };
  const made = Object.assign(new Field(), { name: null }, defaults, options, {
    metadata: MappingProxyType(metadata ?? new Map()),
  });
  if (made.default !== MISSING && made.default_factory !== MISSING) {
    throw new ValueError("cannot specify both default and default_factory");
  }
  return made;
}
signature(field, "*, default=, default_factory=, init=, repr=, hash=, compare=, metadata=, kw_only=, doc=");

function kindOf(annotation) {
  if (annotation === KW_ONLY || annotation === InitVar) return annotation === InitVar ? "InitVar" : "KW_ONLY";
  return /^(?:ForwardRef\()?["'\s]*(?:\w+\.)?(ClassVar|InitVar|KW_ONLY)\b/.exec(str(annotation))?.[1] ?? "field";
}

function collectInheritedFields(cls) {
  const bases = classInfo(cls).mro.slice(1).reverse();
  return new Map(bases.flatMap((base) => [...(lookup(base, "__dataclass_fields__") ?? [])]));
}

function readOwnAnnotations(cls) {
  return readAnnotations(classInfo(cls).members, createReferenceFactory(cls)) ?? new Map();
}

/** Gives `made` its type, unless `annotations` has only the source text. */
function setFieldType(made, annotations) {
  const annotation = annotations.get(made.name);
  if (annotationSources.has(annotations) || typeof annotation !== "string") made[TYPE] = annotation;
}

/** Every field of `cls` by name, given the `descriptions` of its own fields that the translator wrote. */
export function createFields(cls, descriptions) {
  const all = collectInheritedFields(cls);
  const annotations = readOwnAnnotations(cls);
  for (const { name, kind = "field", ...options } of descriptions) {
    if (kind === "ClassVar") options.default = getattr(cls, name, MISSING);
    const made = Object.assign(field({ kw_only: false, ...options }), { name, [KIND]: kind });
    setFieldType(made, annotations);
    all.set(name, made);
  }
  return all;
}

/** Every field of a class by name, the inherited ones first. Its own defaults become plain class attributes. */
export function collectFields(cls, keywordOnly) {
  const { members } = classInfo(cls);
  const all = collectInheritedFields(cls);
  const annotations = readOwnAnnotations(cls);
  for (const [name, annotation] of annotations) {
    const kind = kindOf(annotation);
    if (kind === "KW_ONLY") {
      keywordOnly = true;
      continue;
    }
    const given = getattr(cls, name, MISSING);
    const made = Object.assign(given instanceof Field ? given : field({ default: given }), { name, [KIND]: kind });
    setFieldType(made, annotations);
    if (made.kw_only === MISSING) made.kw_only = keywordOnly;
    if (kind === "field" && special(made.default, "__hash__") === null) {
      throw new ValueError(
        `mutable default ${repr(typeOf(made.default))} for field ${name} is not allowed: use default_factory`,
      );
    }
    if (given === made) setMember(cls, name, made.default === MISSING ? undefined : made.default);
    all.set(name, made);
  }
  for (const [name, value] of members) {
    if (value instanceof Field && !annotations.has(name))
      throw new TypeError(`${repr(name)} is a field but has no type annotation`);
  }
  return all;
}

export function is_dataclass(value) {
  return lookup(isClass(value) ? value : typeOf(value), "__dataclass_fields__") !== undefined;
}

export function fields(value) {
  if (!is_dataclass(value)) throw new TypeError("must be called with a dataclass type or instance");
  return tuple([...getattr(value, "__dataclass_fields__").values()].filter((each) => each[KIND] === "field"));
}
