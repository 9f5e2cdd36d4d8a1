// Reading the values of a port that has Python's object model. Each must have the type that it has in Python.
import { types } from "node:util";
import { isObject } from "../canonical.mjs";
import { ExactObserver, ExactSnapshot } from "../exact-types.mjs";
import { Missing } from "../names.mjs";
import { CONTENTS } from "../observer.mjs";

/**
 * @import { Value } from "../comparator.mjs"
 * @import { FieldOwner, Observer } from "../observer.mjs"
 */

class ObjectModelSnapshot extends ExactSnapshot {
  /**
   * @param {any} python The run time's protocol.
   * @param {object} limits
   */
  constructor(python, limits) {
    super(limits);
    this.python = python;
  }

  /** @type {(value: unknown) => string} */
  getTypeName(value) {
    return this.python.classInfo(this.python.typeOf(value)).name;
  }

  /** @type {(container: any) => [string, any[]?]} */
  getContents(container) {
    const type = this.getTypeName(container);
    const value = type === "dict" ? this.python.mapOf(container) : container;
    if (Array.isArray(value)) return ["seq", Array.from({ length: value.length }, (_, index) => value[index])];
    if (types.isMap(value) && value.constructor === Map) {
      /** @type {unknown[]} */
      const members = [];
      value.forEach((item, key) => members.push(key, item)); // A view of an object has its own `forEach`.
      return ["map", members];
    }
    if (types.isMap(value) || types.isSet(value)) return super.getContents(value, Infinity);
    return /^(deque|o?dict_(keys|values|items))$/.test(type) ? ["seq", [...this.python.iterate(value)]] : ["opaque"];
  }

  /** @type {(value: any) => Value} */
  encodeBytes(value) {
    const content = Buffer.from(types.isUint8Array(value) ? value : [...this.python.iterate(value)]);
    return ["bytes", this.getTypeName(value), content.toString("hex")];
  }

  /** @type {(value: any) => Value} */
  encode(value) {
    const isBytes = isObject(value) && /^(bytes|bytearray)$/.test(this.getTypeName(value));
    return isBytes ? this.encodeBytes(value) : super.encode(value);
  }
}

export class ObjectModelObserver extends ExactObserver {
  /** @type {string | undefined} */
  #test;
  /** @type {Map<string, string>} The port's hash for each of Python's in the current test, and the reverse. */
  #hashes = new Map();
  #isObservingShared = false;

  /** @param {any} builder */
  constructor(builder) {
    super(builder, (limits) => new ObjectModelSnapshot(builder.python, limits));
    this.python = builder.python;
  }

  /** @type {Observer["begin"]} */
  begin(call, argumentCollections) {
    super.begin(call, argumentCollections);
    if (call.test !== undefined && call.test !== this.#test) [this.#test, this.#hashes] = [call.test, new Map()];
  }

  /** @type {Observer["observeShared"]} */
  observeShared(expected) {
    this.#isObservingShared = true;
    try {
      return super.observeShared(expected);
    } finally {
      this.#isObservingShared = false;
    }
  }

  /** @type {Observer["observeConverted"]} The counterpart of a file is a stream in memory. */
  observeConverted(actual, expected) {
    const handle = expected[3]?.library && expected[2][1];
    return this.builder.definitions.has(handle) && this.handles.get(handle) === actual ? expected : undefined;
  }

  /** @type {Observer["hasType"]} */
  hasType(actual, [, type]) {
    const actualType = this.snapshot.getTypeName(actual);
    return actualType === type || (type === "Namespace" && actualType === "SimpleNamespace");
  }

  /** @type {Observer["isReusable"]} A weak cache may keep an object that Python has freed. */
  isReusable(actual, [kind, , , extra = {}]) {
    const isImmutable = kind === "obj" ? this.python.unwrap(actual) !== actual : extra.id === undefined;
    return isImmutable || !this.identities.isLive(actual);
  }

  /** @type {Observer["identify"]} */
  identify(actual, expected, handle) {
    // Each read of an object's `__dict__` gives a new view of it.
    const isView = expected[1] === "dict" && types.isMap(actual) && Object.hasOwn(actual, "constructor");
    if (isView && this.handles.has(handle)) return undefined;
    // `pickle` calls methods of objects deep inside SOURCE's own, for which the recording could only describe a copy.
    if (this.#isObservingShared && this.builder.definitions.get(handle)?.class?.[1] === "class")
      this.identities.bind(handle, actual);
    else if (this.builder.isKnown(handle)) this.builder.known(handle);
    return super.identify(actual, expected, handle);
  }

  /** @type {Observer["isReferenced"]} */
  isReferenced(actual, [, type, payload, extra = {}]) {
    const { python, builder } = this;
    if (type === "hash") return payload === null || this.#isHashedAlike(`${actual}`, payload);
    if (type === "pattern") {
      if (this.snapshot.getTypeName(actual) !== "Pattern") return false;
      const pattern = python.getattr(actual, "pattern");
      const text = extra.bytes ? Buffer.from(pattern).toString("latin1") : pattern;
      return text === payload && python.getattr(actual, "flags") === extra.flags;
    }
    if (type === "enum" && extra.type && !this.isReferenced(python.typeOf(actual), extra.type)) return false;
    if (typeof payload === "string" || builder.isKnown(payload)) {
      try {
        const counterpart = builder.reference(type, payload, extra);
        const isAbsentModule = type === "module" && counterpart === undefined;
        return actual === counterpart || isAbsentModule || this.#isSameMethod(actual, counterpart);
      } catch (error) {
        if (error instanceof Missing) return false;
        throw error;
      }
    }
    const hasMethod = (/** @type {string} */ name) => isObject(actual) && python.lookup(python.typeOf(actual), name);
    const hasKind =
      type === "type" ? python.isClass(actual) && python.classInfo(actual).name === extra.name
      : type === "function" ? typeof actual === "function" || hasMethod("__call__")
      : type === "iterator" ? (isObject(actual) && typeof actual.next === "function") || hasMethod("__next__")
      : isObject(actual) && (extra.repr === undefined || python.repr(actual) === extra.repr);
    if (hasKind && payload) this.identities.bind(payload, actual);
    return Boolean(hasKind);
  }

  /** @type {(actual: string, expected: string) => boolean} The numbers may differ, but the same objects share one. */
  #isHashedAlike(actual, expected) {
    if (!this.#hashes.has(expected) && !this.#hashes.has(`port ${actual}`))
      this.#hashes.set(expected, actual).set(`port ${actual}`, expected);
    return this.#hashes.get(expected) === actual;
  }

  /** @type {(actual: unknown, expected: unknown) => boolean} */
  #isSameMethod(actual, expected) {
    const [first, second] = [actual, expected].map((value) => this.python.parts().boundMethods.get(value));
    return Boolean(first && second) && first.self === second.self && first.callable === second.callable;
  }

  /** @type {(actual: any, name: string, expected: Value, owner: FieldOwner) => Value} */
  observeField(actual, name, expected, owner) {
    const { python } = this;
    if (name === "<text>") return python.repr(actual);
    if (name === CONTENTS) return this.#observeInherited(actual, expected);
    const key = python.classInfo(python.typeOf(actual)).reserved.has(name) ? `${name}$` : name;
    const value = Object.hasOwn(actual, key) ? actual[key] : this.names.field(actual, name);
    return this.observeFieldValue(value, name, expected, owner);
  }

  /** @type {(actual: any, expected: Value) => Value} What an instance of a subclass holds as a list or the like. */
  #observeInherited(actual, expected) {
    if (expected?.[0] === "bytes") return /** @type {ObjectModelSnapshot} */ (this.snapshot).encodeBytes(actual);
    if (!Array.isArray(expected) || !Array.isArray(expected[2]))
      return this.observe(this.python.unwrap(actual), expected);
    const isDeque = this.snapshot.getContents(actual, 0)[0] === "opaque";
    this.open.push(expected);
    try {
      return super.observeMembers(isDeque ? [...this.python.iterate(actual)] : actual, expected);
    } finally {
      this.open.pop();
    }
  }

  /** @param {unknown} actual */
  readNamespace(actual) {
    return [...this.python.vars(actual)].flat();
  }

  /** @type {Observer["observeMembers"]} */
  observeMembers(actual, expected) {
    const [kind, type, payload, { codec = undefined } = {}] = expected;
    if (kind === "bytes") return this.encode(actual);
    if (!codec) return super.observeMembers(actual, expected);
    const readPart = (/** @type {string} */ reader) =>
      reader === "*" ? Object.freeze([...this.python.iterate(actual)])
      : reader.endsWith("()") ? this.builder.method(actual, reader.slice(0, -2))
      : this.python.getattr(actual, reader);
    /** @type {string[]} */
    const readers = codec.read;
    return [kind, type, readers.map((reader, index) => this.observe(readPart(reader), payload[index]))];
  }
}
