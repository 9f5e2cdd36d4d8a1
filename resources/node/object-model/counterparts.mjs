// What the tests made, built from its definition with the port's own run time. Functions answer from the recording.
import { defineField } from "../canonical.mjs";

// A longer chain of objects is filled in by a loop.
const MAX_NESTING = 40;
const objectMap = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, item]) => [name, change(item)]));

export class ObjectModelCounterparts {
  depth = 0;
  deferred = [];

  constructor(builder) {
    this.builder = builder;
    this.python = builder.python;
    this.build = (value) => builder.build(value);
  }

  make(handle, definition) {
    const keep = (made) => (this.builder.handles.set(handle, made), made);
    this.depth++;
    try {
      const made = this[`${definition.kind}From`](definition, keep, handle);
      while (this.depth === 1 && this.deferred.length > 0) this.deferred.pop()();
      return made;
    } finally {
      this.depth--;
    }
  }

  // As `object.__setattr__` would, but past any property. Undefined removes it.
  store(owner, name, value) {
    const { python } = this;
    if (python.isClass(owner)) return python.setMember(owner, name, value);
    const info = python.classInfo(python.typeOf(owner));
    if (info.kind === "factory")
      return value === undefined ? python.delattr(owner, name) : python.setattr(owner, name, value);
    const key = info.reserved.has(name) ? `${name}$` : name;
    if (value === undefined) return delete owner[key];
    return defineField(owner, key, value);
  }

  storeAll(owner, fields) {
    for (const [name, value] of Object.entries(fields)) this.store(owner, name, this.build(value));
  }

  tokenFrom(_, keep) {
    return keep(this.python.call(this.python.parts().PyObject));
  }

  iteratorFrom(_, keep, handle) {
    const { builder } = this;
    function* steps() {
      for (;;) {
        const [done, value] = builder.answer(handle, []) ?? [true, null];
        if (done) return value;
        yield value;
      }
    }
    return keep(steps());
  }

  arguments({ args, keywords }) {
    const named = Object.keys(keywords).length > 0 ? [this.python.keywords(objectMap(keywords, this.build))] : [];
    return [...args.map(this.build), ...named];
  }

  madeFrom(definition, keep) {
    const made = this.python.call(this.build(definition.make), ...this.arguments(definition));
    for (const [name, args] of definition.then) this.builder.method(made, name, ...args.map(this.build));
    return keep(made);
  }

  functionFrom(definition, keep, handle) {
    const { python, builder } = this;
    const { name, qualname, module, doc, signature, generator } = definition;
    const defaults = objectMap(definition.defaults, this.build);
    const hashes = name === "__hash__";
    const respond = (args) => {
      if (hashes && builder.hashes.has(args[0])) return builder.hashes.get(args[0]);
      const { names, star, keywordOnly, doubleStar } = python.signatureOf(made);
      const named = star ? python.takeKeywords(args) : (args[names.length] ?? {});
      const options = new Map(Object.entries(named));
      const filled = (key, value) => (value === undefined ? defaults[key] : value);
      const values = names.map((key, at) => filled(key, args[at]));
      if (star) values.push(Object.freeze(args.slice(names.length)));
      for (const { name: key } of keywordOnly) {
        values.push(filled(key, options.get(key)));
        options.delete(key);
      }
      const answer = builder.answer(handle, doubleStar ? [...values, options] : values);
      if (hashes && answer !== null) builder.hashes.set(args[0], answer);
      return answer;
    };
    function* lazily(args) {
      return yield* respond(args) ?? [];
    }
    const invoke = (...args) => (generator ? lazily(args) : respond(args));
    const made = definition.coroutine ? async (...args) => invoke(...args) : invoke;
    Object.defineProperty(made, "name", { value: name });
    python.signature(made, signature, { name, qualname, module, doc, defaults });
    keep(made);
    for (const [key, value] of Object.entries(definition.fields)) python.setattr(made, key, this.build(value));
    return made;
  }

  classFrom(definition, keep) {
    const { python } = this;
    const { name, module, qualname, body, later = {}, dataclass } = definition;
    const keywords = { ...objectMap(definition.keywords, this.build) };
    if (definition.metaclass[2] !== "builtins:type") keywords.metaclass = this.build(definition.metaclass);
    const fill = (namespace) => void Object.assign(namespace, objectMap(body, this.build));
    const made = keep(python.defineClass(name, definition.bases.map(this.build), fill, { module, qualname, keywords }));
    if (dataclass) {
      python.setMember(made, "__annotations__", new Map(dataclass.map((field) => [field, "object"])));
      this.builder.library("dataclasses:dataclass", made, python.keywords({ init: false, repr: false, eq: false }));
    }
    this.storeAll(made, later);
    return made;
  }

  objectFrom(definition, keep) {
    const { python, builder } = this;
    const cls = this.build(definition.class);
    const [kind, , members] = definition.contents ?? [];
    const made = keep(this.blank(cls, definition));
    const fill = () => {
      this.storeAll(made, definition.fields);
      if (members && !this.isFrozenKind(cls)) builder.fill(made, kind, members.map(this.build));
    };
    if (definition.storage) {
      python.setMember(cls, "__dict__", null); // So that the object's own comes first.
      Object.defineProperty(made, "__dict__", { value: this.build(definition.storage) });
    }
    if (definition.args) python.setattr(made, "args", this.build(definition.args));
    if (this.depth < MAX_NESTING) fill();
    else this.deferred.push(fill);
    return made;
  }

  isFrozenKind(cls) {
    const { classInfo } = this.python;
    return classInfo(cls).mro.some(
      (base) => classInfo(base).kind === "factory" && /^(tuple|frozenset|frozendict)$/.test(classInfo(base).name),
    );
  }

  blank(cls, { args, value, contents, parts, made: recipe }) {
    const { python, builder } = this;
    const create = (base, ...given) => python.call(python.getattr(base, "__new__"), cls, ...given);
    if (args && python.classInfo(cls).members.get("__module__") === "builtins")
      return python.call(cls, ...this.build(args));
    if (value !== undefined) return python.adopt(cls, this.build(value));
    if (contents && this.isFrozenKind(cls)) {
      const members = contents[2].map(this.build);
      if (contents[0] !== "map") return python.createInstance(cls, [members]);
      return create(builder.names.library("builtins:frozendict"), builder.fill(new Map(), "map", members));
    }
    if (parts)
      return create(
        builder.names.library(parts[3].codec.class),
        ...builder.argumentsOf(parts[3].codec, parts[2].map(this.build)),
      );
    if (!recipe) return python.createInstance(cls, []);
    const base = this.build(recipe.make);
    const made = create(base, ...this.arguments(recipe));
    python.call(python.getattr(base, "__init__"), made, ...this.arguments(recipe));
    for (const [name, given] of recipe.then) python.call(python.getattr(base, name), made, ...given.map(this.build));
    return made;
  }
}
