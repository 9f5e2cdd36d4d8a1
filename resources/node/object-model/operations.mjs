// What each recorded operation means on the object model: the same as in Python. Functions, constructors and methods are
// called as a JavaScript caller would, and the port's run time does what such a caller cannot express.
import { Missing } from "../names.mjs";
import { listMroNames } from "./exceptions.mjs";
import { PublicCall } from "./public-calls.mjs";

export class ObjectModelOperations {
  hasObjectModel = true;

  constructor(python, names, builder) {
    this.python = python;
    this.names = names;
    this.builder = builder;
  }

  prepare(call, on, args, keywords, expectedParts) {
    const { python, names } = this;
    const { op, name } = call;
    names.helpers.sys?.argv?.splice(0, Infinity, ...(call.argv ?? [""]));
    if (call.input) python.parts().streams.stdin = undefined;
    if (call.random) this.builder.library("random:setstate", Object.freeze([3, Object.freeze(call.random), null]));
    if (on === undefined) {
      const value = op === "get" ? () => names.global(call.on[2], name) : names.original(call.on[2], name, call.home);
      if (op === "get") return this.readGlobal(value, call);
      const exported = names.offered(call.on[2], name, call.home);
      if (this.isPlainFunction(exported) && (exported.exact ?? exported) === value)
        return this.callExport(exported, call, args, keywords, expectedParts);
      return this.invoke(() => value, call, args, keywords);
    }
    if (op === "is") return () => listMroNames(python, on).includes(name);
    if (op === "define") return () => null;
    if (op === "copy") return this.invoke(() => names.library(`copy:${name}`), {}, [on], {});
    if (op === "next") return () => this.advance(on, call, args);
    if (call.via) return this.inherited(call, on, args, keywords);
    if (name === "__dict__") return () => this.publicFields(on);
    if (op === "get" && call.on[1] === "enum" && typeof on === "string") return this.readStringMember(call, on);
    if (op === "get") return () => names.attribute(on, name);
    if (op === "set") return () => python.setattr(on, names.spelling(on, name), args[0]);
    if (op === "delete") return () => python.delattr(on, names.spelling(on, name));
    const offered = call.keywords ? this.offeredMember(call, on, args, keywords) : this.callMember(call, on, args);
    if (offered) return offered;
    return this.invoke(() => (op === "new" || name === "__call__" ? on : names.member(on, name)), call, args, keywords);
  }

  isPlainFunction(value) {
    return typeof value === "function" && this.python.classInfo(this.python.typeOf(value)).name === "function";
  }

  callExport(exported, call, args, keywords, expectedParts) {
    const [exact, publicCall] = [exported.exact ?? exported, new PublicCall(this.builder, exported)];
    const given = [...args, ...Object.values(keywords)];
    const invokePlaced = (...placed) => {
      const last = placed.at(-1);
      const isDict = last?.constructor === Object && given.includes(last);
      return publicCall.invoke(placed, isDict && this.takesOptions(exact, last, placed.length - 1));
    };
    let invoke = () => invokePlaced(...args);
    if (call.keywords && exported.offers === exact && this.takesOptions(exact, keywords, args.length)) {
      invoke = () => invokePlaced(...args, { ...keywords });
    } else if (call.keywords || "signature" in call) {
      // Python's rules place the keywords, and refuse arguments that do not fit.
      const isWrapped = exported !== exact && call.signature !== undefined && !expectedParts.raised;
      invoke = this.invoke(() => (isWrapped ? invokePlaced : exact), call, args, keywords);
    }
    return () => {
      try {
        return publicCall.restoreTypes(invoke() ?? null, expectedParts.result);
      } finally {
        given.forEach((value, index) => publicCall.restoreTypes(value, expectedParts.arguments[2][index]));
      }
    };
  }

  // `new Class(...)` or `object.method(...)`, unless only Python's rules can make the call.
  callMember({ op, name, signature }, on, args) {
    const { python } = this;
    const cls = op === "new" ? on : python.typeOf(on);
    const isOwnClass = python.isClass(cls) && python.classInfo(cls).kind !== "factory";
    if (!isOwnClass || signature !== undefined || args.at(-1)?.constructor === Object) return undefined;
    if (op === "new") return () => new on(...args);
    if (op !== "call" || name.startsWith("_") || python.isClass(on)) return undefined;
    const key = this.names.spelling(on, name);
    const owner = python.classInfo(cls).mro.find((base) => python.classInfo(base).members.has(key));
    const isBuiltIn = owner && python.classInfo(owner).kind === "factory"; // Such as `append` in a subclass of list.
    const isMethod = this.isPlainFunction(python.lookup(cls, key)) && !isBuiltIn;
    const isReachable = isMethod && !Object.hasOwn(on, key) && !python.classInfo(cls).reserved.has(key);
    const isIntercepted =
      python.lookup(cls, "__getattribute__") !== python.lookup(python.parts().PyObject, "__getattribute__");
    return isReachable && !isIntercepted ? () => on[key](...args) ?? null : undefined;
  }

  takesOptions(target, keywords, position) {
    return Boolean(this.python.readAsOptions(target, keywords, position));
  }

  // Keywords go in an options object wherever the port offers JavaScript callers that.
  offeredMember({ op, name }, on, args, keywords) {
    const { python } = this;
    if (op !== "new" && (op !== "call" || typeof on !== "object" || on === null)) return undefined;
    const [cls, key] = op === "new" ? [on, "__init__"] : [python.typeOf(on), name];
    if (!python.isClass(cls) || !Object.hasOwn(cls.prototype?.[key] ?? {}, "offers")) return undefined;
    if (!this.takesOptions(python.lookup(cls, key), keywords, args.length + 1)) return undefined;
    const isHidden = op === "new" ? cls.prototype instanceof Error : on[key] !== cls.prototype[key];
    if (isHidden || python.lookup(cls, key) !== cls.prototype[key].offers) return undefined;
    const given = [...args, { ...keywords }];
    return () => (op === "new" ? new on(...given) : (on[key](...given) ?? null));
  }

  // The `name` or the `value` of a member of a StrEnum that is its strings.
  readStringMember({ name, on: [, , , extra] }, member) {
    const members = this.names.resolve(extra.class);
    return () => (name === "name" ? Object.keys(members).find((key) => members[key] === member) : member);
  }

  readGlobal(read, call) {
    try {
      const value = read();
      return () => value;
    } catch (error) {
      if (!(error instanceof Missing) || !call.internal) throw error;
      return () => this.python.getattr(null, call.name); // Python had no such name either, or the outcomes differ.
    }
  }

  // The member of a base class, as after `super()`.
  inherited(call, on, args, keywords) {
    const { python } = this;
    const member = this.names.stored(this.builder.build(call.via), call.name);
    if (member === undefined) throw new Missing("is not defined");
    if (call.op !== "call") return () => python.call(python.getattr(member, `__${call.op}__`), on, ...args);
    const isClassMethod = python.classInfo(python.typeOf(member)).name === "classmethod";
    const bound = () =>
      isClassMethod ? python.bind(member, undefined, on) : python.bind(member, on, python.typeOf(on));
    return this.invoke(bound, call, args, keywords);
  }

  // A function that the port itself never calls with keywords may have no signature, and gets the recorded one.
  invoke(find, call, args, keywords) {
    const { python } = this;
    const given = call.keywords ? [...args, python.keywords(keywords)] : args;
    return () => {
      const target = find();
      if (call.signature === undefined || this.placesKeywords(target)) return python.call(target, ...given);
      const placing = python.signature((...placed) => python.call(target, ...placed), call.signature, {
        name: call.name,
      });
      return python.call(placing, ...given);
    };
  }

  placesKeywords(target) {
    const { python } = this;
    const { boundMethods, declarations, PyObject } = python.parts();
    if (boundMethods.has(target)) return this.placesKeywords(boundMethods.get(target).callable);
    const cls = python.typeOf(target);
    if (python.isClass(target)) {
      if (Object.hasOwn(declarations.get(target)?.parameters ?? {}, "constructor")) return true;
      const initialise = python.lookup(target, "__init__");
      return initialise === python.lookup(PyObject, "__init__") || this.placesKeywords(initialise);
    }
    if (python.classInfo(cls).name === "function") return python.signatureOf(target) !== undefined;
    const method = python.classInfo(cls).kind === "factory" ? undefined : python.lookup(cls, "__call__");
    return !method || this.placesKeywords(method);
  }

  advance(iterator, { name, async: isAsync }, args) {
    const { python } = this;
    const pair = (done, value) => Object.freeze([done, value ?? null]);
    if (isAsync && name === "close") return this.builder.method(iterator, "aclose").then(() => pair(true));
    if (isAsync) return iterator.next().then(({ done, value }) => pair(done, value));
    try {
      return pair(
        name === "close",
        name === "next" ? python.next(iterator) : this.builder.method(iterator, name, ...args),
      );
    } catch (error) {
      if (error instanceof python.parts().StopIteration) return pair(true, python.getattr(error, "value"));
      throw error;
    }
  }

  publicFields(owner) {
    const fields = [...this.python.vars(owner)].filter(([name]) => !name.startsWith("_"));
    return this.builder.library("types:SimpleNamespace", this.python.keywords(Object.fromEntries(fields)));
  }

  // What the tests stored in a module, class or object, without running any code of SOURCE's.
  store(call, on, [value]) {
    const { names } = this;
    if (on === undefined) return names.patch(call.on[2], call.name, value, call.restores);
    if (call.on[1] === "library") return names.patchLibrary(call.on[2], call.name, value, call.restores);
    if (this.python.isClass(on) || call.on[1] === "named")
      value = names.patchMember(on, call.name, value, call.restores);
    return this.builder.counterparts.store(on, names.spelling(on, call.name), value);
  }
}
