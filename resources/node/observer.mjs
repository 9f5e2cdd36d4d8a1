// The port's values in canonical form. Python's value shows which objects get which handles, and which fields to read.
// Whether the two agree is for the comparator to say.
import { types } from "node:util";
import { bytes, isObject, Snapshot, stringify } from "./canonical.mjs";
import { Comparator, IDENTITY, isNumber, listKeys } from "./comparator.mjs";
import { Identities, SEPARATE_IN_PYTHON } from "./identities.mjs";
import { Unreplayable } from "./names.mjs";
import { observeKeys } from "./unordered.mjs";
import { noCounterpart } from "./values/codec.mjs";

/**
 * @import { Value } from "./comparator.mjs"
 * @typedef {{ handle: number | undefined, isNew: boolean, needsAllFields: boolean }} FieldOwner
 */

export const CONTENTS = "<contents>";
const LIMITS = { items: 4_000_000, depth: 270, values: 4_000_000, bytes: true };
const MISMATCH_LIMITS = { ...LIMITS, items: 10_000, values: 10_000 }; // For a collection where Python has a scalar.

/** @param {RegExp} pattern */
const getSharedFlags = (pattern) => pattern.flags.replace(/[^ims]/g, "");
/** @param {object} value */
const hasMethods = (value) => [value, ...Object.values(value)].some((member) => typeof member === "function");

export class Observer {
  /** @type {unknown[]} The containers that are being observed, outermost first. */
  open = [];
  /** @type {string[]} What the current test looks at. */
  looks = [];
  /** Whether the result has a dict's keys in another order, which the test does not look at. */
  isReordered = false;
  /** @type {Map<unknown, string>} What each field and shared collection last held, on both sides. */
  #lastCompared = new Map();
  /** @type {Map<number, object>} The collections among the call's arguments, by handle. */
  #argumentCollections = new Map();
  /** @type {WeakMap<object, number> | undefined} The collections of the result that is being observed. */
  #resultHandles;
  /** @type {WeakMap<object, number>} */
  #yieldedHandles = new WeakMap();
  #isYield = false;

  /**
   * @param {any} builder
   * @param {boolean} isStrict Whether classes, identities and the order of dicts must always be Python's.
   * @param {(limits: typeof LIMITS) => Snapshot} createSnapshot
   */
  constructor(builder, isStrict, createSnapshot = (limits) => new Snapshot(limits)) {
    this.builder = builder;
    this.names = builder.names;
    /** @type {Map<number, any>} */
    this.handles = builder.handles;
    this.isStrict = isStrict;
    this.identities = new Identities(this.handles);
    this.snapshot = createSnapshot(LIMITS);
    this.mismatchSnapshot = createSnapshot(MISMATCH_LIMITS);
  }

  /** @type {(call: any, argumentCollections: Map<number, object>) => void} */
  begin(call, argumentCollections) {
    this.#isYield = call.op === "next";
    this.looks = this.builder.libraryValues.looks = call.looks ?? [];
    this.#argumentCollections = argumentCollections;
    this.isReordered = false;
  }

  /** @type {(actual: unknown) => Value} Encodes a value that Python's does not guide. */
  encode(actual) {
    return this.snapshot.take(actual);
  }

  /** @type {(actual: unknown, remark: string) => Value} For a difference that is in none of the members. */
  describeMismatch(actual, remark) {
    return ["opaque", this.snapshot.getTypeName(actual), remark];
  }

  /** @type {(actual: unknown, expected: Value) => Value} */
  observeResult(actual, expected) {
    this.#resultHandles = this.#isYield ? this.#yieldedHandles : new WeakMap();
    for (const [handle, collection] of this.#argumentCollections) this.#resultHandles.set(collection, handle);
    try {
      return this.observe(actual, expected);
    } finally {
      this.#resultHandles = undefined;
    }
  }

  /** @type {(expected: Value) => Value} The collections and objects that the tests still hold. */
  observeShared(expected) {
    const observeItem = (/** @type {Value} */ item) => {
      const handle = item[0] === "obj" ? item[2][1] : (item[3].id ?? item[3].handle);
      return this.handles.has(handle) ? this.observeState(handle, this.handles.get(handle), item) : item;
    };
    return ["seq", "Array", expected[2].map(observeItem)];
  }

  /** @type {(key: unknown, actual: unknown, expected: Value) => Value} Unchanged state is no new difference. */
  observeState(key, actual, expected) {
    const observed = this.observe(actual, expected);
    if (observed === expected || this.identities.isInTrial) return observed;
    const bothStates = stringify([observed, expected]);
    if (this.#lastCompared.get(key) === bothStates) return expected;
    this.#lastCompared.set(key, bothStates);
    return observed;
  }

  /** @type {(actual: any, expected?: Value) => Value} */
  observe(actual, expected) {
    if (!Array.isArray(expected) || isNumber(expected)) return this.observeScalar(actual, expected);
    const [kind, type] = expected;
    if (kind === "ref") return this.isReferenced(actual, expected) ? expected : this.encode(actual);
    const converted = this.observeConverted(actual, expected);
    if (converted !== undefined) return converted;
    if (!isObject(actual)) return this.encode(actual);
    if (!this.hasType(actual, expected)) return this.describeMismatch(actual, `where Python has a ${type}`);
    if (kind === "cycle") {
      const depth = this.open.indexOf(actual);
      return depth < 0 ? this.encode(actual) : [kind, type, this.open.length - depth];
    }
    const conflict = kind !== "obj" && this.identifyCollection(actual, expected);
    if (conflict) return this.describeMismatch(actual, conflict);
    this.open.push(actual);
    try {
      return kind === "obj" ? this.observeObject(actual, expected) : this.observeMembers(actual, expected);
    } finally {
      this.open.pop();
    }
  }

  /** @type {(actual: unknown, expected: Value) => Value} */
  observeScalar(actual, _expected) {
    return (isObject(actual) ? this.mismatchSnapshot : this.snapshot).take(actual);
  }

  /** @type {(actual: any, expected: Value) => Value | undefined} For what the port holds in another representation. */
  observeConverted(actual, expected) {
    const [kind, type, payload, extra = {}] = expected;
    if (extra.library && payload.length > 2) throw noCounterpart(extra.library);
    if (type === "range" && extra.codec) {
      const items = ["seq", "range", this.builder.range(expected)];
      const isEqual = !new Comparator().findDifference(items, this.observe(actual, items));
      return isEqual ? expected : ["opaque", "Array", "other items than the range has"];
    }
    if (extra.codec) {
      const observeParts = (/** @type {unknown} */ parts, /** @type {Value} */ recorded) =>
        this.observe(parts, recorded);
      return this.builder.libraryValues.observe(actual, expected, observeParts) ?? this.encode(actual);
    }
    if (kind !== "obj" || actual === null || actual === undefined) return undefined;
    const converter = this.names.adapter.values[type];
    // An instance of a subclass of str or int may be ported as the plain value.
    const isPlainValue =
      !isObject(actual) && payload.includes(CONTENTS) && payload.at(payload.lastIndexOf(CONTENTS) + 1) === actual;
    if (!converter && !isPlainValue) return undefined;
    if (payload[0] === IDENTITY && !this.handles.has(payload[1])) this.identities.bind(payload[1], actual);
    if (!converter) return expected;
    const fields = converter.fromPort(actual);
    /** @type {(item: Value, index: number) => Value} */
    const observeItem = (item, index) =>
      index % 2 === 0 || payload[index - 1] === IDENTITY ? item : this.observe(fields?.[payload[index - 1]], item);
    return [kind, type, payload.map(observeItem)];
  }

  /** @type {(type: string) => Function | undefined} */
  findClass(type) {
    const candidate = this.names.optional(`:${type}`);
    const isClass = typeof candidate === "function" && /^class\b/.test(Function.prototype.toString.call(candidate));
    return isClass ? candidate : undefined;
  }

  /** @type {(actual: object, expected: Value) => boolean} The comparator tells the kinds of collections apart. */
  hasType(actual, [kind, type]) {
    if (kind === "seq") return !this.isStrict || Array.isArray(actual) || (type !== "list" && type !== "tuple");
    const cls = kind === "obj" && this.findClass(type);
    return !cls || (this.isStrict ? Object.getPrototypeOf(actual) === cls.prototype : actual instanceof cls);
  }

  /** @type {(actual: any, expected: Value) => boolean} */
  isReferenced(actual, [, type, payload, extra = {}]) {
    const { builder } = this;
    // A member of an IntEnum or a StrEnum equals its value, so another number or string is another result.
    if (extra.isValue && typeof actual === typeof extra.value && !isObject(actual) && actual !== extra.value)
      return false;
    if (type === "class" || type === "named") return actual !== undefined && actual === this.names.optional(payload);
    if (
      typeof payload === "string" ||
      builder.definitions.has(payload) ||
      (type === "token" && builder.isKnown(payload))
    ) {
      const counterpart = builder.reference(type, payload, extra);
      if (type !== "pattern" || !types.isRegExp(actual)) return actual === counterpart;
      return actual.source === counterpart.source && getSharedFlags(actual) === getSharedFlags(counterpart);
    }
    const isIterable = isObject(actual) && [Symbol.iterator, Symbol.asyncIterator, "next"].some((key) => key in actual);
    const hasKind =
      type === "token" || (type === "function" || type === "type" ? typeof actual === "function" : isIterable);
    if (hasKind) this.identities.bind(payload, actual);
    return hasKind;
  }

  /** @type {(actual: object, expected: Value) => boolean} Whether one value may stand for several of Python's. */
  isReusable(actual, [kind, , , extra = {}]) {
    if (kind !== "obj" && (extra.id === undefined || !this.identities.isLive(actual))) return true;
    return Boolean(extra.frozen) || Object.isFrozen(actual);
  }

  /** @type {(actual: object, expected: Value, handle: number) => string | undefined} Binds `handle`, or says why not. */
  identify(actual, expected, handle) {
    if (this.handles.has(handle)) {
      if (this.handles.get(handle) !== actual) return "another object";
    } else if (this.identities.getLatestHandle(actual) !== undefined && !this.isReusable(actual, expected)) {
      return expected[0] === "obj" ? "an earlier object, where Python makes a new one" : SEPARATE_IN_PYTHON;
    }
    this.identities.register(handle, actual);
    return undefined;
  }

  /**
   * Unless the replay is strict, a collection's identity counts only in a result: against the arguments and its other
   * collections, among a generator's items, and between calls if the test looks at identity.
   * @type {(actual: object, expected: Value) => string | undefined}
   */
  identifyCollection(actual, expected) {
    const { id, handle, fields } = expected[3] ?? {};
    const { identities } = this;
    const resultHandles = this.#resultHandles;
    const isArgument = this.#argumentCollections.has(id);
    if (resultHandles && fields) this.builder.returned.noteRecord(expected, actual);
    if (resultHandles && id !== undefined && !isArgument) this.builder.returned.collections.add(actual);
    if (this.isStrict) return (id ?? handle) ? this.identify(actual, expected, id ?? handle) : undefined;
    if (handle) identities.bind(handle, actual);
    if (id === undefined) return undefined;
    if (!resultHandles) return void identities.bind(id, actual);
    const looksAtIdentity = this.looks.includes("identity");
    const earlier = resultHandles.get(actual) ?? (looksAtIdentity ? identities.getLatestHandle(actual) : undefined);
    if ((earlier ?? id) !== id && !Object.isFrozen(actual) && (this.#isYield || identities.isLive(actual, earlier)))
      return SEPARATE_IN_PYTHON;
    if ((looksAtIdentity || (isArgument && this.open.length === 0)) && (this.handles.get(id) ?? actual) !== actual)
      return "a copy, where Python has the very same one as before";
    resultHandles.set(actual, id);
    return void identities.register(id, actual);
  }

  /** @type {(actual: object, expected: Value) => Value} */
  observeObject(actual, expected) {
    const [, type, payload, extra = {}] = expected;
    const handle = payload[0] === IDENTITY ? payload[1] : undefined;
    const isNew = !this.handles.has(handle);
    const conflict = handle !== undefined && this.identify(actual, expected, handle);
    if (conflict) return this.describeMismatch(actual, conflict);
    // An ordinary class may keep its fields private. A dataclass, or data with no class, is nothing but its fields.
    const isData = () =>
      !this.findClass(type) && this.snapshot.getContents(actual, 0)[0] !== "obj" && !hasMethods(actual);
    const owner = { handle, isNew, needsAllFields: this.isStrict || extra.whole || (isNew && isData()) };
    const members = [];
    for (let index = 0; index < payload.length; index += 2) {
      const [name, field] = [payload[index], payload[index + 1]];
      try {
        const observed = name === IDENTITY ? field : this.observeField(actual, name, field, owner);
        if (observed !== undefined) members.push(name, observed);
      } catch (error) {
        if (this.isStrict || extra.whole || !(error instanceof Unreplayable)) throw error; // Else a test's read compares it.
      }
    }
    return ["obj", this.snapshot.getTypeName(actual), members];
  }

  /** @type {(actual: any, name: string, expected: Value, owner: FieldOwner) => Value | undefined} Undefined leaves it out. */
  observeField(actual, name, expected, owner) {
    if (name === CONTENTS) {
      const hasKind = this.snapshot.getContents(actual, 0)[0] === expected?.[0];
      return hasKind ? this.observeState(`${owner.handle}${name}`, actual, expected) : undefined;
    }
    const key = this.names.key(actual, name);
    if (key === undefined) return owner.needsAllFields ? this.encode(undefined) : undefined;
    // A getter may change state, so it runs only where there is nothing else to compare.
    if (!owner.isNew && !("value" in (Object.getOwnPropertyDescriptor(actual, key) ?? {}))) return undefined;
    const value = actual[key];
    return typeof value === "function" ? undefined : this.observeFieldValue(value, name, expected, owner);
  }

  /** @type {(value: unknown, name: string, expected: Value, owner: FieldOwner) => Value} */
  observeFieldValue(value, name, expected, { handle }) {
    return handle ? this.observeState(`${handle}.${name}`, value, expected) : this.observe(value, expected);
  }

  /** @type {(actual: any, expected: Value) => Value} */
  observeMembers(actual, expected) {
    const [kind, type, payload, { fields = undefined } = {}] = expected;
    if (kind === "bytes") return types.isUint8Array(actual) ? bytes(actual) : this.encode(actual);
    let [actualKind, members] = this.snapshot.getContents(actual, LIMITS.items);
    if (kind === "map" && type.endsWith("Namespace")) {
      [actualKind, members] = [kind, this.readNamespace(actual, listKeys(payload, 2))];
    } else if (kind === "seq" && actualKind !== "seq" && fields) {
      [actualKind, members] = [kind, fields.map((/** @type {string} */ name) => actual[this.names.key(actual, name)])];
    } else if (actualKind === "map" && type === "tuple" && this.builder.style.tuples === "object") {
      const { tuple_fields: names } = this.builder.style;
      const isDeclared = names?.length === payload.length && Object.keys(actual).every((key) => names.includes(key));
      const items = isDeclared ? names.map((/** @type {string} */ name) => actual[name]) : Object.values(actual);
      return [
        kind,
        "Object.values",
        items.map((/** @type {unknown} */ item, /** @type {number} */ index) => this.observe(item, payload[index])),
      ];
    } else if (
      kind === "seq" &&
      !["seq", "map"].includes(actualKind) &&
      !["list", "tuple"].includes(type) &&
      Symbol.iterator in actual
    ) {
      // A deque, range or dict view, as whatever the port can iterate over.
      [actualKind, members] = [kind, [...Iterator.from(actual).take(payload.length + 1)]];
    }
    if (actualKind !== kind || !members) return this.encode(actual);
    if (kind !== "seq") return this.observeUnordered(actual, members, expected);
    return [kind, this.snapshot.getTypeName(actual), members.map((item, index) => this.observe(item, payload[index]))];
  }

  /** @type {(actual: any, names: string[]) => unknown[]} Unlike a dict's keys, attributes may be respelled. */
  readNamespace(actual, names) {
    return names.flatMap((name) => [name, actual[this.names.key(actual, name)]]);
  }

  /** @type {(actual: object, members: unknown[], expected: Value) => Value} */
  observeUnordered(actual, members, [kind, type, payload]) {
    const [stride, actualType] = [kind === "map" ? 2 : 1, this.snapshot.getTypeName(actual)];
    const areText = kind === "map" && actualType === "Object";
    const expectedKeys = listKeys(payload, stride);
    const isRespelled =
      kind === "map" && (this.builder.style.camel_case_keys === "all" || this.builder.respelledDicts.has(actual));
    const pythonKeys = new Map(isRespelled ? expectedKeys.map((key) => [this.names.respellKey(key), key]) : []);
    const actualKeys = listKeys(members, stride).map((key) => pythonKeys.get(key) ?? key);
    const keys = observeKeys(this, actualKeys, expectedKeys, areText);
    if (kind === "set") return [kind, actualType, keys.map(({ observed }) => observed)];
    const observed = keys.flatMap(({ observed: key, expectedIndex = -1 }, index) => [
      key,
      this.observe(members[2 * index + 1], payload[2 * expectedIndex + 1]),
    ]);
    const hasSameKeys = members.length === payload.length && keys.every(({ isPaired }) => isPaired);
    if (hasSameKeys && keys.some(({ expectedIndex }, index) => expectedIndex !== index)) {
      // An object puts keys that look like indices first and in rising order, whatever the port intends.
      const isForced = areText && listKeys(members, 2).some((key) => /^(0|[1-9]\d*)$/.test(`${key}`));
      const isSeen = this.looks.includes("order");
      if (this.isStrict || type === "OrderedDict" || (this.#resultHandles ? isForced || isSeen : isSeen && !isForced))
        return this.describeMismatch(actual, "the same keys in another order");
      this.isReordered ||= this.#resultHandles !== undefined;
    }
    return [kind, actualType, observed];
  }
}
