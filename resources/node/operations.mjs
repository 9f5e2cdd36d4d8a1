// What each recorded operation means on the port. Each returns a function that does it, or throws Missing.
import { isObject, ownFields } from "./canonical.mjs";
import { camel, getBindingKey, Missing, Unreplayable } from "./names.mjs";
import { AbsentClass, Shapes, unwrapResult } from "./shapes.mjs";
import { place } from "./signature.mjs";
import { formatLibraryValue } from "./values/text.mjs";

// The members that ports use for special methods, besides the method's own name with or without underscores.
const SPECIAL = {
  len: ["length", "size"],
  iter: [Symbol.iterator],
  aiter: [Symbol.asyncIterator],
  reversed: ["reverse"],
  getitem: ["get", "at"],
  setitem: ["set", "put"],
  delitem: ["delete", "deleteItem", "remove"],
  contains: ["has", "includes"],
  eq: ["equals", "isEqual"],
  ne: ["notEquals"],
  lt: ["lessThan"],
  le: ["lessThanOrEqual"],
  gt: ["greaterThan"],
  ge: ["greaterThanOrEqual"],
  str: ["toString"],
  repr: ["inspect", Symbol.for("nodejs.util.inspect.custom"), "toString"],
  format: ["toString"],
  bool: ["toBoolean", "isTruthy"],
  int: ["toInt", "valueOf"],
  float: ["toFloat", "toNumber", "valueOf"],
  add: ["plus"],
  sub: ["subtract", "minus"],
  mul: ["multiply", "times"],
  rmul: ["mul", "multiply", "times"],
  radd: ["add", "plus"],
  truediv: ["div", "divide"],
  neg: ["negate"],
  pow: ["power"],
  exit: [Symbol.dispose, "close"],
  copy: ["clone"],
  deepcopy: ["clone"],
};
// Methods that give all items at once, for a class that is not iterable.
const LISTING_METHODS = ["toArray", "toList", "all"];
const ORDERS = { lt: (n) => n < 0, le: (n) => n <= 0, gt: (n) => n > 0, ge: (n) => n >= 0, eq: (n) => n === 0 };

const CLOSED = { done: true, value: null };

// A step of an iterator as it is recorded, which is a tuple.
const packStep = ({ done, value }) => Object.freeze([Boolean(done), value]);

const hasOwnMeaning = (owner, key) => key in Object(owner) && owner[key] !== Object.prototype[key];

// Found without running a getter.
function isMethod(owner, key) {
  for (let level = Object(owner); level; level = Object.getPrototypeOf(level)) {
    const found = Object.getOwnPropertyDescriptor(level, key);
    if (found) return typeof found.value === "function";
  }
  return false;
}

// Field by field, as a dataclass compares.
function alike(left, right) {
  if (!isObject(left) || !isObject(right) || left === right) return left === right;
  if (Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false;
  const libraryText = formatLibraryValue(left);
  if (libraryText !== undefined) return libraryText === formatLibraryValue(right);
  const members = (value) => (value instanceof Map || value instanceof Set ? [...value] : ownFields(value));
  const [ours, theirs] = [members(left), members(right)];
  return ours.length === theirs.length && ours.every((member, index) => alike(member, theirs[index]));
}

export class Operations {
  constructor(names, builder, { exhaustedIterators, hasExactTypes }) {
    this.hasExactTypes = hasExactTypes;
    this.exhaustedIterators = new Set(exhaustedIterators);
    this.names = names;
    this.builder = builder;
    this.shapes = new Shapes(names);
    this.supplied = new Set(); // The values of interfaces that were made since the port's code last ran.
    this.iterators = new Map();
    this.originals = new Map(); // What each name held before the tests assigned it.
  }

  // Sets `call.isSupplied` where none of the port's code will run, so that the call does not count as agreeing.
  prepare(call, on, args, keywords, expectedParts = {}) {
    if (call.input) throw new Unreplayable("it reads standard input");
    const binding = this.builder.style;
    if (binding.star === "array" && call.star !== undefined)
      args = [...args.slice(0, call.star), args.slice(call.star)];
    const work = this.resolve(call, on, args, keywords, expectedParts);
    if (!call.isSupplied) this.supplied.clear();
    if (!binding.status_field) return work;
    const unwrap = (result) => unwrapResult(result, binding, expectedParts.result);
    return call.async ? async () => unwrap(await work()) : () => unwrap(work());
  }

  // A method may return `this` for a None that the test does not read.
  isChaining(call, result, receiver) {
    if (this.hasExactTypes) return false;
    const isChaining = result === receiver && call.on[0] === "obj" && call.op === "call" && !call.isRead;
    if (isChaining) this.names.conventions[getBindingKey(call)] = "returns `this` for None";
    return isChaining;
  }

  resolve(call, on, args, keywords, expectedParts) {
    if (on === undefined && call.on[1] === "module") return this.onModule(call, args, keywords);
    const converter = this.names.adapter.values[call.op === "new" ? call.name : call.on[0] === "obj" && call.on[1]];
    const isPlainField = call.op === "get" && !call.property && call.on[3]?.whole && on?.constructor === Object;
    if (isPlainField && expectedParts.result === null && !converter && this.names.key(on, call.name) === undefined) {
      call.isSupplied = this.supplied.has(on);
      return () => undefined; // An optional field of an interface.
    }
    if (call.op === "is" && call.on[3]?.whole && typeof this.names.optional(`:${call.name}`) !== "function") {
      call.isSupplied = true; // An interface has no class to ask about.
      return () => expectedParts.result;
    }
    if (call.op === "new" && (converter || typeof on !== "function"))
      return this.constructRecord(call, on, args, keywords, expectedParts);
    const path = this.builder.style.export;
    if (path && call.op !== "new" && getBindingKey(call) !== call.name)
      return this.substitute(this.shapes.resolveBoundMember(on, path, call.on[0] === "obj"), call, on, args, keywords);
    try {
      if (on instanceof AbsentClass) throw new Missing("is not defined");
      const fields = converter && call.op === "get" && !call.property ? converter.fromPort(on) : on;
      const work = this.resolveMember(call, fields, args, keywords);
      call.isSupplied = this.supplied.has(on) && (call.op !== "call" || Boolean(call.generated));
      return work;
    } catch (error) {
      const other =
        error instanceof Missing && (this.findOtherShape(call, on) ?? this.findListing(call, on, expectedParts));
      if (!other) throw error;
      return this.substitute(other, call, on, args, keywords);
    }
  }

  findOtherShape(call, on) {
    const className = getBindingKey(call).slice(0, -call.name.length - 1);
    const special = /^__(\w+)__$/.exec(call.name)?.[1];
    const isInstance = call.on[0] === "obj";
    if (!className || !(call.op === "call" || (call.op === "get" && call.property))) return undefined;
    const spellings =
      special ? [special, ...(SPECIAL[special] ?? []).filter((name) => typeof name === "string")] : [call.name];
    if (call.property) spellings.push(`get_${call.name}`);
    const parameterCount = call.parameters?.length ?? call.args.length;
    const findFunction = (names) => this.shapes.findFunction(on, className, names, { isInstance, parameterCount });
    const found = findFunction(spellings);
    const comparer = !found && ORDERS[special] && findFunction(["compare"]);
    if (!comparer?.takesReceiver) return found;
    return {
      ...comparer,
      callable: (left, right) => ORDERS[special](comparer.callable.call(comparer.owner, left, right)),
    };
  }

  findListing(call, on, { result }) {
    const key = call.name === "__iter__" && LISTING_METHODS.find((name) => typeof on[name] === "function");
    if (!key) return undefined;
    if (result && !this.exhaustedIterators.has(result[2]))
      throw new Unreplayable(`the test stops iterating early, and the port's \`${key}\` may have no end`);
    return { callable: () => on[key](), takesReceiver: false, convention: `is ${key}` };
  }

  substitute({ callable, owner = undefined, takesReceiver, convention }, call, on, args, keywords) {
    this.names.conventions[getBindingKey(call)] = convention;
    if (!takesReceiver) return this.invoke(callable, owner, call, args, keywords);
    const star = call.star === undefined ? undefined : call.star + 1;
    return this.invoke(
      callable,
      owner,
      { ...call, parameters: ["self", ...(call.parameters ?? [])], star },
      [on, ...args],
      keywords,
    );
  }

  // For a class that the port has no constructor for: its factory, or else the fields that Python's instance has.
  constructRecord(call, on, args, keywords, { result }) {
    const converter = this.names.adapter.values[call.name];
    const innerClass = !converter && isObject(on) && this.names.findOwnMember(on, call.name)?.get();
    if (typeof innerClass === "function") {
      this.names.conventions[call.name] = `is ${call.name}.${call.name}`;
      return this.construct(innerClass, call, args, keywords);
    }
    const factory = !converter && this.shapes.findFactory(on, call.name);
    if (factory) return this.substitute(factory, call, on, args, keywords);
    const fields = call.fields ?? (converter && result);
    if (!fields) throw new Missing("is not defined");
    const record = this.builder.buildRecord(call.name, fields[2]);
    this.names.conventions[call.name] = converter ? "is converted by the adapter" : "is a plain object";
    this.supplied.add(record);
    call.isSupplied = true;
    return () => record;
  }

  resolveMember(call, on, args, keywords) {
    if (call.op === "copy") return this.special({ name: `__${call.name}__` }, on, [], {});
    if (call.op === "is") return this.derives(on, call);
    if (call.via) throw new Unreplayable(`it calls the ${call.name} of a base class`);
    if (call.op === "new") return this.construct(on, call, args, keywords);
    if (call.op === "next") return this.next(call, on, args);
    if (call.op !== "call") return this.attribute(call, on, args);
    if (call.name === "__call__" && typeof on === "function") return this.invoke(on, undefined, call, args, keywords);
    if (/^__\w+__$/.test(call.name)) return this.special(call, on, args, keywords);
    return this.invoke(on[this.member(on, call.name)], on, call, args, keywords);
  }

  derives(on, { name, on: [, type] }) {
    const base = this.names.optional(`:${name}`);
    if (typeof base !== "function") throw new Missing("is not defined");
    return () => on === base || (type === "class" ? on.prototype : on) instanceof base;
  }

  // What the tests stored in a module, class or object.
  store(call, on, args) {
    const key = `${call.on[2]} ${call.name}`;
    const operate = (op, given) => this.prepare({ ...call, op }, on, given, {})();
    if (call.restores && !this.originals.has(key)) return;
    if (call.on[0] === "ref" && !this.originals.has(key)) {
      try {
        this.originals.set(key, operate("get", []));
      } catch (error) {
        if (!(error instanceof Missing)) throw error;
        if (on === undefined && !error.hidden && !this.names.optional(`${call.on[2]}:set_${call.name}`)) return;
        this.originals.set(key, error.hidden?.get());
      }
    }
    const value = call.restores ? this.originals.get(key) : args[0];
    if (call.restores) this.originals.delete(key);
    if (call.op === "set" || (call.restores && on === undefined)) operate("set", [value]);
    else if (on !== undefined) delete on[this.names.key(on, call.name)];
  }

  // For a round trip through `pickle`. Without a `clone`, only the calls that use the copy are not compared.
  storeCopy({ on, copy }) {
    try {
      this.builder.handles.set(copy, this.special({ name: "__deepcopy__" }, this.builder.build(on), [], {})());
    } catch (error) {
      if (!(error instanceof Unreplayable)) throw error;
    }
  }

  // As `Mapping.__eq__` does, through the keys and items.
  sameMapping(left, right) {
    const entries = (value) => {
      if (!isObject(value) || value instanceof Map) return value ?? [];
      if (value.constructor === Object) return Object.entries(value);
      const item = (key) => this.special({ name: "__getitem__", parameters: ["key"] }, value, [key], {})();
      return Array.from(this.special({ name: "__iter__" }, value, [], {})(), (key) => [key, item(key)]);
    };
    if (!isObject(right) || Array.isArray(right)) return false;
    const [ours, theirs] = [left, right].map(
      (value) => new Map(Array.from(entries(value), ([key, item]) => [`${key}`, item])),
    );
    return (
      ours.size === theirs.size && [...ours].every(([key, item]) => theirs.has(key) && alike(item, theirs.get(key)))
    );
  }

  member(owner, name) {
    const key = this.names.key(owner, name);
    if (key !== undefined) return key;
    if (
      name.startsWith("_") &&
      isObject(owner) &&
      `${owner.constructor}`.includes(`#${camel(name.replace(/^_+/, ""))}`)
    ) {
      throw new Unreplayable(`the port keeps ${name} private`);
    }
    throw new Missing("is not defined");
  }

  place(callable, call, args, keywords) {
    return place(callable, call, args, keywords, this.builder.style, (name) => this.names.spell(name));
  }

  invoke(callable, receiver, call, args, keywords) {
    if (typeof callable !== "function") throw new Missing("is not a function");
    const placed = this.place(callable, call, args, keywords);
    return () => Reflect.apply(callable, receiver, placed);
  }

  construct(maker, call, args, keywords) {
    if (typeof maker !== "function" || !maker.prototype) return this.invoke(maker, undefined, call, args, keywords);
    const placed = this.place(maker, call, args, keywords);
    return () => new maker(...placed);
  }

  onModule(call, args, keywords) {
    const module = call.on[2];
    if (call.op === "call") {
      const { owner, get } = this.names.binding(module, call.name, call.home);
      return this.invoke(get(), owner?.[Symbol.toStringTag] === "Module" ? undefined : owner, call, args, keywords);
    }
    try {
      const binding = this.names.binding(module, call.name);
      return call.op === "get" ? binding.get : () => binding.set(args[0]);
    } catch (error) {
      // An ES module's variables cannot be assigned from outside, so ports hide them behind functions.
      const accessor = this.names.optional(`${module}:${call.op}_${call.name}`);
      if (typeof accessor === "function") return () => accessor(...args);
      if (call.op === "set" && error.hidden) return () => error.hidden.set(args[0]);
      throw error;
    }
  }

  attribute(call, on, args) {
    const { op, name } = call;
    if (name === "__dict__") return () => on;
    if (name === "value" && call.on[1] === "enum" && !isObject(on)) return () => on;
    let owner = on;
    if (this.names.key(on, name) === undefined) {
      const accessor = this.names.key(on, `${op}_${name}`);
      if (accessor !== undefined) return () => on[accessor](...args);
      if (this.names.key(on?.constructor, name) !== undefined && op === "get") owner = on.constructor;
      else if (op === "set" && !call.property) return () => void (on[this.names.spell(name)] = args[0]);
    }
    const key = this.member(owner, name);
    if (call.property && !call.givesFunction && isMethod(owner, key)) {
      const setter = op === "set" && this.names.key(on, `set_${name}`);
      return () => owner[setter || key](...args);
    }
    if (op === "get") return () => owner[key];
    return op === "set" ? () => void (owner[key] = args[0]) : () => void delete owner[key];
  }

  special(call, on, args, keywords) {
    const name = call.name.slice(2, -2);
    if (call.absent) return () => (typeof on.get === "function" ? on.get(args[0]) : on[args[0]]);
    const own = this.names.key(on, call.name);
    const key = own ?? SPECIAL[name]?.find((other) => hasOwnMeaning(on, other));
    if (name === "next" && key !== undefined) return () => item(on[key]());
    if (key !== undefined) {
      return typeof on[key] === "function" ? this.invoke(on[key], on, call, args, keywords) : () => on[key];
    }
    const comparer = ORDERS[name] && ["compareTo", "compare"].find((other) => typeof on[other] === "function");
    if (comparer) return () => ORDERS[name](on[comparer](args[0]));
    if (name === "ne") {
      const equals = this.special({ ...call, name: "__eq__" }, on, args, keywords);
      return () => !equals();
    }
    if (call.mapping) return () => this.sameMapping(on, args[0]);
    if (name.endsWith("copy")) throw new Unreplayable("the port has no `clone` for the copy that the tests make");
    if (name === "eq" && call.generated) return () => alike(on, args[0]);
    const size = name === "bool" && SPECIAL.len.find((other) => typeof on[other] === "number");
    if (size) return () => on[size] > 0;
    if (name === "iter" && "next" in on) return () => on;
    if (name === "enter" && Symbol.dispose in on) return () => on;
    if (name === "getitem" && args[0] in on) return () => on[args[0]];
    throw new Missing("is not defined");
  }

  next(call, on, args) {
    const handle = call.on[2];
    if (call.name === "throw") throw new Unreplayable("the tests throw an exception into a generator");
    return () => {
      if (call.anew || !this.iterators.has(handle)) {
        this.iterators.set(handle, on[Symbol.asyncIterator]?.() ?? on[Symbol.iterator]?.() ?? on);
      }
      const iterator = this.iterators.get(handle);
      if (call.name === "close") {
        const closing = iterator.return?.();
        return call.async ? Promise.resolve(closing).then(() => packStep(CLOSED)) : packStep(CLOSED);
      }
      const step = iterator.next(...args);
      return call.async ? Promise.resolve(step).then(packStep) : packStep(step);
    };
  }
}

// What `__next__` would do with the answer of a JavaScript iterator.
function item(step) {
  if (!isObject(step) || !("done" in step)) return step;
  if (step.done) throw new Error("StopIteration");
  return step.value;
}
