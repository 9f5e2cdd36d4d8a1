// Finding what a port with the object model has for a name of SOURCE's or of a library's.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { camel, Missing, Unreplayable } from "../names.mjs";

const exactly = (value) => (typeof value === "function" && Object.hasOwn(value, "exact") ? value.exact : value);

export class ObjectModelNames {
  modules = new Map();
  bindings = new Map();
  originals = new Map(); // What each name held before the tests patched it, by its owner.

  constructor(names, helpers, helpersPath) {
    this.names = names;
    this.helpers = helpers;
    this.helpersPath = helpersPath;
    this.python = helpers.python;
  }

  // Loads the translated library modules that the recording names.
  async load(modules) {
    for (const module of modules) {
      const path = join(dirname(this.helpersPath), "py-modules", `${module}.mjs`);
      if (existsSync(path)) this.modules.set(module, await import(pathToFileURL(path).href));
    }
  }

  libraryMember(module, name) {
    const owners = [
      this.modules.get(module),
      this.helpers[module.replaceAll(".", "_")],
      module === "builtins" && this.helpers,
    ];
    const owner = owners.find((each) => each && (name === "" || name in each));
    if (owner) return name === "" ? this.python.asModule(module, owner) : exactly(owner[name]);
    throw new Unreplayable(
      `the port has no ${module}.${name}, which the tests use; translate it with these tests`.replace("builtins.", ""),
    );
  }

  library(qualified) {
    const [module, path] = qualified.split(":");
    const [first, ...rest] = path.split(".");
    return rest.reduce((owner, name) => this.python.getattr(owner, name), this.libraryMember(module, first));
  }

  moduleValue(module) {
    const file = this.names.loader.files[this.names.homes[module]];
    if (!file?.exports) throw new Missing("is not defined");
    return this.python.asModule(module, file.exports);
  }

  // The name as Python spells it comes first, exported or not.
  binding(module, name, home) {
    const file = this.names.loader.files[this.names.homes[module]];
    const key = `${module}:${name}`;
    if (!this.bindings.has(key)) this.bindings.set(key, file?.reach && this.names.declared(file, name, true));
    const declared = this.bindings.get(key);
    if (declared && name.startsWith("_")) return declared;
    try {
      return this.names.binding(module, name, home);
    } catch (error) {
      if (error.hidden) return error.hidden;
      throw error;
    }
  }

  global(module, name, home) {
    const patched = this.originals.get(module)?.get(name);
    const value = patched?.added ? patched.now : exactly(this.binding(module, name, home).get());
    if (value === undefined) throw new Missing("is not defined");
    return value;
  }

  // The function as JavaScript callers get it.
  offered(module, name, home) {
    return this.originals.get(module)?.has(name) ? undefined : this.binding(module, name, home).get();
  }

  // A recording names SOURCE's own function even while a patch hides it.
  original(module, name, home) {
    return exactly(this.originals.get(module)?.get(name)?.before) ?? this.global(module, name, home);
  }

  resolve(qualified) {
    const [module, path] = qualified.split(":");
    const [first, ...rest] = path.split(".");
    const last = (owner, name) => {
      const stored = this.stored(owner, name);
      // A descriptor that is an object is meant itself, and a static or class method's function.
      const isWrapped = /^(static|class)method$/.test(this.python.classInfo(this.python.typeOf(stored ?? null)).name);
      return isWrapped ? this.python.getattr(stored, "__func__") : (stored ?? this.member(owner, name));
    };
    return rest.reduce(last, this.original(module, first));
  }

  // With --camel-case the port has another spelling.
  spelling(owner, name) {
    const other = camel(name);
    if (other === name) return name;
    const cls = this.python.isClass(owner) ? owner : this.python.typeOf(owner);
    const has = (key) => Object.hasOwn(Object(owner), key) || this.python.lookup(cls, key) !== undefined;
    return !has(name) && has(other) ? other : name;
  }

  attribute(owner, name) {
    return this.python.getattr(owner, this.spelling(owner, name));
  }

  field(owner, name) {
    const own = Object.getOwnPropertyDescriptor(owner, camel(name))?.value;
    return own === undefined ? this.python.getattr(owner, name, ["<absent>"]) : own;
  }

  stored(cls, name) {
    return this.originals.get(cls)?.get(name)?.before ?? this.python.lookup(cls, this.spelling(cls, name));
  }

  member(owner, name) {
    const before = this.originals.get(owner)?.get(name)?.before;
    return before && this.python.isClass(owner) ?
        this.python.bind(before, undefined, owner)
      : this.attribute(owner, name);
  }

  // Notes a patch or its undoing, and returns what to store.
  remember(owner, name, read, value, restores) {
    if (!this.originals.has(owner)) this.originals.set(owner, new Map());
    const patches = this.originals.get(owner);
    if (!patches.has(name)) patches.set(name, { before: read() });
    const patch = Object.assign(patches.get(name), { now: value });
    if (restores) patches.delete(name);
    return restores ? patch.before : value;
  }

  patch(module, name, value, restores) {
    let binding;
    try {
      binding = this.binding(module, name);
    } catch (error) {
      if (!(error instanceof Missing)) throw error;
    }
    const stored = this.remember(module, name, () => binding?.get(), value, restores);
    if (binding) binding.set(stored);
    else if (!restores) this.originals.get(module).get(name).added = true;
  }

  patchMember(owner, name, value, restores) {
    const { python } = this;
    const read = () =>
      python.isClass(owner) ? python.classInfo(owner).members.get(name) : python.vars(owner).get(name);
    return this.remember(owner, name, read, value, restores);
  }

  // The port's code must reach the library through the object that the helper module exports.
  patchLibrary(qualified, name, value, restores) {
    const module = qualified.slice(0, -1);
    const owner =
      module === "sys" && name === "stdin" ?
        this.python.parts().streams
      : (this.helpers[module.replaceAll(".", "_")] ?? {});
    const stored = this.remember(owner, name, () => owner[name], value, restores);
    if (!Reflect.set(owner, name, stored))
      throw new Unreplayable(`the tests patch ${module}.${name}, which the port cannot`);
  }
}
