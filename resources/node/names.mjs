// Finding the port's counterpart of a Python name.
import { basename, dirname } from "node:path";
import { Adapter } from "./adapter.mjs";
import { isObject } from "./canonical.mjs";

export class Missing extends Error {
  hidden; // The variable, if the port has it and does not export it.
}
// The call cannot be made on the port, through no fault of the port's.
export class Unreplayable extends Error {}

// JavaScript gives these members a meaning, so the built-in translator appends `$` to them.
const RESERVED_NAMES = new Set(["constructor", "__proto__", "stack"]);

export const plain = (name) => name.replace(/[_#$]/g, "").toLowerCase() || name;
export const camel = (name) => name.replace(/(?<=[a-z\d])_(.)/g, (_, letter) => letter.toUpperCase());

// As `get_binding_key` in manifest.py.
export function getBindingKey({ op, on, name }) {
  if (on?.[0] === "obj") return `${on[1]}.${name}`;
  return on?.[1] === "class" && op !== "new" ? `${on[2].replace(/.*[:.]/, "")}.${name}` : name;
}

// The best spelling of `name` among `candidates`: itself, its camelCase, then any that differs in case and underscores.
function closest(name, candidates) {
  const alike = candidates.filter((candidate) => plain(candidate) === plain(name));
  const differ = (pattern, other) => pattern.test(other) !== pattern.test(name);
  const rank = (other) =>
    other === name ? 0
    : other === camel(name) ? 1
    : 2 + Number(differ(/^_/, other)) + 2 * Number(differ(/^_*[A-Z]/, other));
  return alike.sort((first, second) => rank(first) - rank(second));
}

export class Names {
  constructor(loader, job) {
    this.loader = loader;
    this.homes = job.homes;
    this.entry = loader.files[job.entry];
    this.chosen = new Map(Object.entries(job.names));
    this.found = new Map();
    this.respelledKeys = new Map();
    this.bindings = Object.assign(Object.create(null), job.bindings);
    const { topLevel, members, ambiguous, sole } = job.pythonNames;
    this.topLevel = new Set(topLevel.map(plain));
    this.members = new Set(members.map(plain));
    this.ambiguous = ambiguous; // For a name that several modules define, the files that may have its port.
    this.sole = sole; // Those for which an anonymous default export may stand.
    this.adapter = new Adapter();
    this.conventions = Object.create(null); // The port's shape where it is not Python's, by Python name.
  }

  async loadAdapter(path) {
    if (path) await this.adapter.load(path, (name) => this.findExport(name));
  }

  isDefinedInPython(name) {
    return this.topLevel.has(plain(name));
  }

  // From any of the port's files.
  findExport(name) {
    return this.loader.loaded
      .map((file) => this.exported(file, name))
      .find(Boolean)
      ?.get();
  }

  // From the package's entry if it has one, so that an internal helper stands for nothing.
  findPublicExport(name) {
    return this.entry?.reach ? this.exported(this.entry, name)?.get() : this.findExport(name);
  }

  // "Outer.inner", in the port's own spelling.
  resolvePath(path) {
    const [first, ...rest] = path.split(".");
    let [owner, value] = [undefined, this.findExport(first)];
    for (const name of rest) [owner, value] = [value, value?.[name]];
    if (value === undefined) throw new Missing(`is bound to ${path}, which is not exported`);
    return { owner, get: () => value, set() {} };
  }

  // The key for a field or an option: camelCase, unless the port has only Python's spelling.
  spell(name) {
    const isUsed = (word) => this.loader.loaded.some((file) => this.listWords(file).has(word));
    return this.chosen.get(name) ?? (isUsed(name) && !isUsed(camel(name)) ? name : camel(name));
  }

  // The port's spelling of a dict's key: itself, unless the port's text has only a camelCase form of it.
  respellKey(key) {
    if (typeof key !== "string" || camel(key) === key) return key;
    return this.respelledKeys.getOrInsertComputed(key, () => {
      const words = this.loader.loaded.flatMap((file) => [...this.listWords(file)]);
      return closest(key, words).find((word) => word === key || /^[a-z][^_]*[A-Z][^_]*$/.test(word)) ?? key;
    });
  }

  // The string in the port's text that spells `name` in any case.
  findStringLiteral(name) {
    const pattern = new RegExp(`["'](${RegExp.escape(name).replaceAll("_", "[-_]?")})["']`, "i");
    return this.loader.loaded.map((file) => pattern.exec(file.text)?.[1]).find(Boolean);
  }

  listWords(file) {
    return (file.words ??= new Set(file.text.match(/[\p{ID_Start}_$][\p{ID_Continue}$]*/gu)));
  }

  // The key under which an object has the member, or undefined.
  key(owner, name) {
    if (owner === null || owner === undefined) return undefined;
    name = this.chosen.get(name) ?? name;
    const inherited = (key) => Object(owner)[key] === Object.prototype[key];
    if (RESERVED_NAMES.has(name) && `${name}$` in Object(owner)) return `${name}$`;
    for (const key of [name, camel(name)]) {
      if (key in Object(owner) && !(key in Object.prototype && inherited(key))) return key;
    }
    const all = [];
    for (let level = Object(owner); level && level !== Object.prototype; level = Object.getPrototypeOf(level)) {
      all.push(...Object.getOwnPropertyNames(level));
    }
    // A private helper such as `_iter` is no special method.
    if (/^__\w+__$/.test(name)) return closest(name, all).find((key) => !/^[_#]/.test(key) || key.endsWith("_"));
    const mangled = /^_[^_].*?(__.*[^_])$/.exec(name); // Python's `__size` in `Box` is `_Box__size` from outside.
    return closest(name, all)[0] ?? (mangled ? this.key(owner, mangled[1]) : undefined);
  }

  // A top-level name of a Python module, as something with `get` and `set`.
  // `home` is the module that defines it, if the tests had it from another.
  binding(module, name, home = module) {
    const id = `${module}:${name}`;
    if (!this.found.has(id)) this.found.set(id, this.search(module, name, home));
    const binding = this.found.get(id);
    if (binding instanceof Missing) throw binding;
    return binding;
  }

  search(module, pythonName, home) {
    const moduleName = home.replace(/.*\./, "");
    const path = (this.bindings[`${moduleName}.${pythonName}`] ?? this.bindings[pythonName])?.export;
    if (pythonName in this.adapter.exports) return { get: () => this.adapter.exports[pythonName], set() {} };
    if (path) return this.resolvePath(path);
    const name = this.chosen.get(pythonName) ?? pythonName;
    const rank = (file) => 2 * Number(file.index === this.homes[module]) + Number(file.index === this.homes[home]);
    const allowed = this.ambiguous[`${home}:${pythonName}`];
    const isAllowed = (file) =>
      !allowed || allowed.includes(file.index) || (module !== home && file.index === this.homes[module]);
    const files = this.loader.loaded.filter(isAllowed);
    const inNamespace = allowed && this.findOwnMember(this.findExport(moduleName), name);
    if (inNamespace) return inNamespace;
    let hidden;
    for (const file of files.sort((a, b) => rank(b) - rank(a))) {
      const [exported, declared] = [this.exported(file, name), this.declared(file, name)];
      // `_Utc` is not `Utc` where the port has both.
      if (name.startsWith("_") && declared?.word === name && !(name in Object(file.exports))) return declared;
      if (exported) {
        return { ...exported, set: (value) => [declared?.set(value), file.commonjs && exported.set(value)] };
      }
      if (declared && (!file.hasExports || pythonName.startsWith("_"))) return declared;
      hidden ??= declared;
    }
    const other =
      module && (this.findAnonymous(files, module, name, home) ?? (!allowed && this.findStatic(pythonName, name)));
    return other || Object.assign(new Missing(hidden ? "is not exported" : "is not defined"), { hidden });
  }

  findOwnMember(owner, name) {
    const keys = isObject(owner) && !Array.isArray(owner) ? Object.getOwnPropertyNames(owner) : [];
    const isIntrinsic = (key) =>
      typeof owner === "function" && ["length", "name", "prototype", "arguments", "caller"].includes(key);
    const [key] = closest(
      name,
      keys.filter((candidate) => !isIntrinsic(candidate)),
    );
    return key === undefined ? undefined : { owner, get: () => owner[key], set: (value) => (owner[key] = value) };
  }

  exported(file, name) {
    const main = file.commonjs ? file.exports : file.exports.default;
    const named = [main, main?.default].find(
      (value) => typeof value === "function" && plain(value.name) === plain(name),
    );
    const member = [file.exports, main].map((owner) => this.findOwnMember(owner, name)).find(Boolean);
    return member ?? (named && { get: () => named, set() {} });
  }

  // A default export with no name stands for the one function of its module, or for the one that names its file.
  findAnonymous(files, module, name, home) {
    const isSole = [module, home].some((owner) => this.sole.includes(`${owner}:${name}`));
    for (const file of files) {
      const main = file.commonjs ? file.exports : file.exports.default;
      const stem = basename(file.path)
        .replace(/\.\w+$/, "")
        .replace(/^index$/, basename(dirname(file.path)));
      const isHome =
        this.loader.loaded.length === 1 || [module, home].some((owner) => file.index === this.homes[owner]);
      const isAnonymous = typeof main === "function" && ["", "default"].includes(main.name);
      if (isAnonymous && ((isSole && isHome) || plain(stem.replaceAll("-", "")) === plain(name)))
        return { get: () => main, set() {} };
    }
    return undefined;
  }

  // A function or constant that became a static member of one class, or a member of one exported object.
  findStatic(pythonName, name) {
    if (this.members.has(plain(name))) return undefined;
    const exported = this.loader.loaded.flatMap((file) => Object.entries(Object(file.exports)));
    const matches = exported
      .map(([key, owner]) => [key, this.findOwnMember(owner, name)])
      .filter(([, member]) => member);
    if (new Set(matches.map(([, member]) => member.get())).size !== 1) return undefined;
    this.conventions[pythonName] = `is a member of ${matches[0][0]}`;
    return matches[0][1];
  }

  declared(file, name, exactly = false) {
    for (const word of exactly ? [name] : closest(name, [...this.listWords(file)])) {
      try {
        const value = file.reach(word);
        if (word in globalThis && value === globalThis[word]) continue;
        return { word, get: () => file.reach(word), set: (given) => file.reach(`${word} = value`, given) };
      } catch {
        continue; // A local name, a property or a keyword.
      }
    }
    return undefined;
  }

  // "module:Outer.Inner". With `anywhere`, a name that is not exported will do.
  resolve(qualified, anywhere = false) {
    const [module, path] = qualified.split(":");
    const [first, ...rest] = path.split(".");
    let value;
    try {
      value = this.binding(module, first).get();
    } catch (error) {
      if (!anywhere || !error.hidden) throw error;
      value = error.hidden.get();
    }
    for (const name of rest) {
      const key = this.key(value, name);
      value = key === undefined ? this.binding(module, name).get() : value[key];
    }
    return value;
  }

  optional(qualified) {
    try {
      return this.resolve(qualified, true);
    } catch (error) {
      if (error instanceof Missing) return undefined;
      throw error;
    }
  }
}
