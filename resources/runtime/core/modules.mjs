// Modules as values. Most imports need none of this, since they are resolved when the port is written.
import { AttributeError, ImportError, ModuleNotFoundError, ValueError } from "../base/errors.mjs";
import { keywords } from "../base/keywords.mjs";
import { untranslated } from "../base/untranslated.mjs";
import { repr } from "../index.mjs";
import { noAttribute, ownProperty } from "./attributes.mjs";
import { call } from "./calls.mjs";
import { classInfo, forwardMissing } from "./class-info.mjs";
import { PyObject } from "./classes.mjs";
import { declareClass, notesOf } from "./registry.mjs";
import { PropertyDict } from "./object-dicts.mjs";

const EXPORTS = Symbol("exports");

/** Undefined also for a variable whose statement has not run yet. */
function exportOf(module, name) {
  try {
    const value = Object.hasOwn(module[EXPORTS] ?? {}, name) ? module[EXPORTS][name] : undefined;
    if (value?.[Symbol.toStringTag] === "Module") return asModule(`${module.__name__}.${name}`, value);
    return typeof value === "function" && Object.hasOwn(value, "exact") ? value.exact : value;
  } catch (error) {
    if (error instanceof ReferenceError) return undefined;
    throw error;
  }
}

export class ModuleType extends PyObject {
  __init__(name, doc = null) {
    this.__name__ = name;
    this.__doc__ = doc;
  }

  get __dict__() {
    return new ModuleDict(this);
  }

  __getattr__(name) {
    const [value, fallback] = [exportOf(this, name), exportOf(this, "__getattr__")];
    if (value !== undefined) return value;
    if (fallback) return call(fallback, name);
    throw new AttributeError(`module '${this.__name__}' has no attribute '${name}'`);
  }

  __setattr__(name, value) {
    const exported = this[EXPORTS];
    if (!exported || !(name in exported)) Object.defineProperty(this, name, ownProperty(value));
    else if (exported[`set_${name}`]) exported[`set_${name}`](value);
    else untranslated(`assigning ${this.__name__}.${name} by a computed name`);
  }

  __delattr__(name) {
    if (!this.__dict__.has(name)) noAttribute(this, name);
    this.__dict__.delete(name);
  }

  __dir__() {
    return [...this.__dict__.keys()];
  }

  __repr__() {
    return `<module ${repr(this.__name__)}>`;
  }
}
declareClass(ModuleType, "builtins", { __init__: "name, doc=" }, { name: "module" });
forwardMissing(ModuleType);

class ModuleDict extends PropertyDict {
  #module;

  constructor(module) {
    super(module, classInfo(ModuleType));
    this.#module = module;
  }

  #exported(name) {
    return typeof name === "string" && !name.includes("$") ? exportOf(this.#module, name) : undefined;
  }

  has(name) {
    return super.has(name) || this.#exported(name) !== undefined;
  }

  get(name) {
    return super.has(name) ? this.#module[name] : this.#exported(name);
  }

  set(name, value) {
    this.#module.__setattr__(name, value);
    return this;
  }

  /** @returns {any} */
  delete(name) {
    if (this.#exported(name) !== undefined) untranslated(`deleting ${this.#module.__name__}.${name} by a computed name`);
    return super.delete(name);
  }

  /** @returns {ArrayIterator<any>} */
  keys() {
    const exported = Reflect.ownKeys(this.#module[EXPORTS] ?? {}).filter((name) => this.has(name));
    return [...new Set([...super.keys(), ...exported])].values();
  }
}

/** `sys.modules`. */
export const loadedModules = new Map();

/**
 * The Python module whose members a JavaScript module exports. `lacking` are the others, as in "f() x", which throw
 * unless `translated` has them.
 */
export function asModule(name, exported, lacking = "", translated = {}) {
  if (!loadedModules.has(name)) {
    const module = new ModuleType(name);
    for (const [, each, isFunction] of lacking.matchAll(/(\w+)(\(\))?/g)) {
      const refuse = () => untranslated(`${name}.${each}`);
      notesOf(refuse).isUnsupported = true;
      Object.defineProperty(module, each, isFunction ? ownProperty(refuse) : { get: refuse, configurable: true });
    }
    Object.defineProperty(module, EXPORTS, { value: exported });
    loadedModules.set(name, module);
  }
  for (const key in translated) Object.defineProperty(loadedModules.get(name), key, ownProperty(translated[key]));
  return loadedModules.get(name);
}

/** `check` raises ModuleNotFoundError for a name where Python would. A port that cannot know has none. */
export const absentModules = { check: null };

/** An import by a computed name. It finds the modules whose names the package spells out somewhere. */
export function importModule(name) {
  if (name === "") throw new ValueError("Empty module name");
  const module = loadedModules.get(name);
  if (module === undefined) {
    absentModules.check?.(name);
    untranslated(`importing ${name} by a computed name`);
  }
  if (module === null) missingModule(name, `import of ${name} halted; None in sys.modules`);
  module[EXPORTS]?.$load?.();
  return module;
}

/** `__spec__`. */
export function moduleSpec(name, parent) {
  return Object.assign(new ModuleSpec(), { name, parent });
}

class ModuleSpec {}

export function missingMember(module, name) {
  throw new AttributeError(`module '${module}' has no attribute '${name}'`);
}

export function failImport(module, name) {
  throw new ImportError(`cannot import name '${name}' from '${module}'`, keywords({ name: module }));
}

export function missingModule(name, message = `No module named ${repr(name)}`) {
  throw new ModuleNotFoundError(message, keywords({ name }));
}
