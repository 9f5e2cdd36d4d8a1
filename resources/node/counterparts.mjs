// The tests' own functions, iterators and objects, as JavaScript's own values. They answer from the recording.
import { splitKeywords } from "./callback-arguments.mjs";
import { defineField } from "./canonical.mjs";
import { camel, plain, Unreplayable } from "./names.mjs";

export class Counterparts {
  constructor(builder) {
    this.builder = builder;
    this.build = (value) => builder.build(value);
  }

  make(handle, definition) {
    if (definition.kind === "object") return this.object(handle, definition);
    const counterpart = this[`${definition.token ? "token" : definition.kind}From`](handle, definition);
    this.builder.handles.set(handle, counterpart);
    return counterpart;
  }

  tokenFrom() {
    return Object.freeze({});
  }

  iteratorFrom(handle) {
    const iterator = {
      [Symbol.iterator]: () => iterator,
      next: () => {
        const [done, value] = this.builder.answer(handle, []) ?? [true];
        return { done, value: done ? undefined : value };
      },
    };
    return iterator;
  }

  functionFrom(handle, { signature, defaults }) {
    const parameters = signature.split(", ").filter((part) => /\w/.test(part));
    return (...portArgs) => {
      const [args, keywords] = splitKeywords(portArgs, parameters, this.builder.listCallbackArguments(handle));
      let position = 0;
      const values = parameters.map((part) => {
        if (part.startsWith("**")) return keywords;
        if (part.startsWith("*")) return args.splice(position);
        const name = part.replace("=", "");
        const given = Object.hasOwn(keywords, name) ? keywords[name] : args[position++];
        delete keywords[name];
        return given === undefined && part.endsWith("=") ? this.build(defaults[name] ?? null) : given;
      });
      return this.builder.answer(handle, values);
    };
  }

  // The prototype for an object with `__getattr__`, such as a mock. It has the attributes that Python read in this call.
  createDynamicPrototype(counterpart, handle, getterHandle) {
    const get = (prototype, key, receiver) => {
      const isRead = ([owner, name]) =>
        owner?.[2]?.[1] === handle && typeof key === "string" && plain(name) === plain(key);
      const read = this.builder.listCallbackArguments(getterHandle).find(isRead);
      return read ? this.builder.answer(getterHandle, [counterpart, read[1]]) : Reflect.get(prototype, key, receiver);
    };
    return new Proxy(Object.getPrototypeOf(counterpart), { get });
  }

  madeFrom(_, { make, args, keywords, then }) {
    const maker = this.build(make);
    if (then.length > 0 || Object.keys(keywords).length > 0)
      throw new Unreplayable(`${make[2]} has no counterpart in JavaScript`);
    return maker(...args.map((item) => this.build(item)));
  }

  classFrom(_, { name }) {
    throw new Unreplayable(`${name} is a class or subclass that the tests define`);
  }

  // The members of one of the tests' classes, with those that it inherits.
  members([, type, handle], name) {
    if (type === "library" && ["builtins:object", "abc:ABC"].includes(handle)) return {};
    if (type === "class") {
      const own = handle.split(":")[1];
      throw new Unreplayable(
        name ?
          `${name} is a subclass that the tests define`
        : `the ${own} that it is given did not come from a recorded call`,
      );
    }
    const definition = this.builder.definitions.get(handle);
    if (!definition) throw new Unreplayable(`the type ${name ?? handle} has no counterpart in JavaScript`);
    const inherited = definition.bases.toReversed().map((base) => this.members(base, name ?? definition.name));
    return Object.assign({}, ...inherited, definition.later, definition.body);
  }

  object(handle, definition) {
    const members = { ...this.members(definition.class), ...definition.fields };
    const made = members.__call__ ? (...args) => this.build(members.__call__)(made, ...args) : {};
    this.builder.handles.set(handle, made);
    for (const [name, value] of Object.entries(members)) {
      const inner = this.builder.definitions.get(value?.[2]);
      const isMethod = inner?.kind === "function" && !(name in definition.fields);
      const get =
        isMethod ?
          () =>
            (...args) =>
              this.build(value)(made, ...args)
        : inner?.make?.[2] === "builtins:property" ? () => this.build(inner.args[0])(made)
        : () => this.build(value);
      const enumerable = name in definition.fields;
      for (const key of new Set([name, camel(name)])) {
        const set = (item) => defineField(made, key, item);
        Object.defineProperty(made, key, { get, set, enumerable: enumerable && key === name, configurable: true });
      }
    }
    if (members.__getattr__)
      Object.setPrototypeOf(made, this.createDynamicPrototype(made, handle, members.__getattr__[2]));
    if (members.__iter__) made[Symbol.iterator] = () => made.__iter__();
    return made;
  }
}
