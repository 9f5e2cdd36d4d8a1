// The namespace in which an enum's body runs, and the wrappers that decide what becomes a member.
import {
  call,
  classInfo,
  declareClass,
  defineClass,
  dict,
  getattr,
  isClass,
  isTuple,
  property,
  PyObject,
  repr,
  special,
  toArray,
  tupleOf,
  TypeError,
  typeOf,
  ValueError,
} from "../../runtime/index.mjs";
import { enumAllowsReprHooks, enumNamespaceName, enumSkipsNestedClassesAndPartials } from "../../runtime/versions.mjs";

export class auto extends PyObject {
  __init__() {
    this.value = auto;
  }

  __repr__() {
    return "auto(_auto_null)";
  }
}
declareClass(auto, "enum");

export class member extends PyObject {
  /** @param {any} value */
  __init__(value) {
    this.value = value;
  }
}
declareClass(member, "enum");

export class nonmember extends PyObject {
  /** @param {any} value */
  __init__(value) {
    this.value = value;
  }
}
declareClass(nonmember, "enum");

export const DEFINITION = Symbol("definition");
const HOOK_NAMES = [
  "_order_",
  "_missing_",
  "_ignore_",
  "_generate_next_value_",
  "_numeric_repr_",
  "_boundary_",
  "_add_alias_",
  "_add_value_alias_",
];

/** @param {{ name: string, ignored: string[] }} definition @param {string} key @param {unknown} value */
function isMemberDefinition({ name, ignored }, key, value) {
  if (key.startsWith(`_${name}__`)) return false;
  if (/^_[^_](.*[^_])?_$/.test(key)) {
    if (HOOK_NAMES.includes(key) || (enumAllowsReprHooks && key.startsWith("_repr_"))) return false;
    throw new ValueError(`_sunder_ names, such as ${repr(key)}, are reserved for future Enum use`);
  }
  if (/^__.+__$/.test(key) || ignored.includes(key)) return false;
  if (isClass(value) && `.${classInfo(value).qualname}`.endsWith(`.${name}.${classInfo(value).name}`)) {
    return !enumSkipsNestedClassesAndPartials;
  }
  // The class is identified by name, so that a port of an enum does not link `functools`.
  if (classInfo(typeOf(value)).name === "partial" && getattr(typeOf(value), "__module__") === "functools") {
    return !enumSkipsNestedClassesAndPartials;
  }
  return !(value instanceof nonmember) && !["__get__", "__set__", "__delete__"].some((each) => special(value, each));
}

/** The namespace of an enum's body. It gives `auto()` its value at once, so that later lines can use it. */
export const EnumDict = defineClass(
  enumNamespaceName,
  [dict],
  (/** @type {Record<string, unknown>} */ body) => {
    body.member_names = new property((/** @type {any} */ self) => [...self[DEFINITION].values.keys()]);
    body.__init__ = (/** @type {any} */ self, name = null) => {
      self[DEFINITION] = { name, generate: null, values: new Map(), earlier: [], ignored: [] };
    };
    /** @param {any} self @param {string} key @param {any} value */
    body.__setitem__ = (self, key, value) => {
      const definition = self[DEFINITION];
      const { values, earlier, ignored } = definition;
      if (key === "_ignore_")
        ignored.push(...(typeof value === "string" ? value.split(/[\s,]+/).filter(Boolean) : toArray(value)));
      if (values.has(key)) throw new TypeError(`${repr(key)} already defined as ${repr(values.get(key))}`);
      const isMember = isMemberDefinition(definition, key, value);
      if (value instanceof member || value instanceof nonmember) ({ value } = value);
      if (isMember) {
        const generate = self.get("_generate_next_value_") ?? definition.generate;
        const resolve = (/** @type {unknown} */ item) => {
          if (!(item instanceof auto)) return item;
          if (item.value === auto) item.value = call(generate.__func__ ?? generate, key, 1, values.size, [...earlier]);
          earlier.push(item.value);
          return item.value;
        };
        const hasAuto = isTuple(value) && value.some((/** @type {unknown} */ item) => item instanceof auto);
        if (!hasAuto && !(value instanceof auto)) earlier.push(value);
        values.set(key, (value = hasAuto ? tupleOf(...value.map(resolve)) : resolve(value)));
      }
      self.set(key, value);
    };
  },
  { module: "enum" },
);
