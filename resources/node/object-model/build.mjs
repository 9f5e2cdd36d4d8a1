// Recorded Python values, as a port by the built-in translator holds them.
import { Builder, decodeHex } from "../build.mjs";
import { Unreplayable } from "../names.mjs";
import { ObjectModelCounterparts } from "./counterparts.mjs";

const MIN_SLOTS = 8;
const PADDING_START = -(2 ** 52);
const chunks = (items) => items.flatMap((key, at) => (at % 2 ? [] : [[key, items[at + 1]]]));

/**
 * The tuple of `items` that is reachable from them. A tuple that contains itself is built there first.
 * @param {unknown[]} items
 * @returns {unknown[] | undefined}
 */
function findInnerTuple(items) {
  const reachable = new Set(items);
  for (const value of reachable) {
    const isTuple = Array.isArray(value) && Object.isFrozen(value);
    if (isTuple && value.length === items.length && items.every((item, index) => Object.is(item, value[index])))
      return value;
    if (Array.isArray(value) || value instanceof Map) for (const member of value.values()) reachable.add(member);
  }
  return undefined;
}

export class ObjectModelBuilder extends Builder {
  hashes = new WeakMap(); // What the `__hash__` of each of the tests' objects gave.
  records = new Map();
  unanswered = null;

  // `objects` has the handles of the dicts that are passed as plain objects, as JavaScript callers would.
  constructor(python, names, handles, objects) {
    super(names, handles, python.toFloat);
    this.python = python;
    this.objects = new Set(objects);
    this.counterparts = new ObjectModelCounterparts(this);
  }

  useStyle() {
    super.useStyle({ floats: "boxed", tuples: "frozen" });
  }

  argument(value) {
    return this.build(value);
  }

  buildReceiver(value) {
    return this.build(value);
  }

  library(name, ...args) {
    return this.python.call(this.names.library(name), ...args);
  }

  method(owner, name, ...args) {
    return this.python.call(this.python.getattr(owner, name), ...args);
  }

  /** @param {any} entry */
  buildError({ thrown, error: [name, message] }) {
    if (!thrown) throw new Unreplayable(`a callback raises ${name}: ${message}`);
    return this.build(thrown);
  }

  /** @param {any[]} value */
  buildObject([, , [, handle], { hash = undefined } = {}]) {
    if (hash) this.hashes.set(this.known(handle), Number.isSafeInteger(+hash) ? +hash : BigInt(hash));
    return this.known(handle);
  }

  buildCollection(value) {
    const [kind, type, payload, extra = {}] = value;
    if (extra.handle) return this.known(extra.handle);
    if (extra.id !== undefined) return this.handles.get(extra.id) ?? this.refill(value);
    if (kind === "bytes") return decodeHex(payload);
    if (kind === "map" && type !== "frozendict") return this.buildNamespace(payload);
    const items = payload.map((item) => this.build(item));
    if (kind === "map") return this.library("builtins:frozendict", this.fill(new Map(), kind, items));
    if (extra.codec) return this.libraryValue(extra.codec, items);
    const innerTuple = extra.recursive && findInnerTuple(items);
    if (innerTuple) return innerTuple;
    if (kind === "set") return this.createFrozenSet(items, extra);
    if (extra.fields?.length > 0) return this.python.adopt(this.recordClass(type, extra), Object.freeze(items));
    const view = /^o?dict_(\w+)/.exec(type)?.[1];
    if (!view) return Object.freeze(items);
    const pairs = items.flatMap((item, at) =>
      view === "items" ? item
      : view === "keys" ? [item, null]
      : [at, item],
    );
    return this.method(this.fill(new Map(), "map", pairs), view);
  }

  /** @param {unknown[]} payload Names and recorded values in turn. */
  buildNamespace(payload) {
    const namespace = this.library("types:SimpleNamespace");
    this.openNamespaces.push(namespace);
    try {
      for (const [name, value] of chunks(payload)) this.python.setattr(namespace, name, this.build(value));
    } finally {
      this.openNamespaces.pop();
    }
    return namespace;
  }

  reference(type, payload, extra) {
    if (type === "library") return this.names.library(payload);
    if (type === "module") return this.names.moduleValue(payload);
    if (type === "pattern") {
      return this.library(
        "re:compile",
        extra.bytes ? new Uint8Array(Buffer.from(payload, "latin1")) : payload,
        extra.flags,
      );
    }
    if (type !== "enum") return super.reference(type, payload, extra);
    const owner = extra.type ? this.build(extra.type) : this.names.resolve(extra.class);
    const value = this.build(extra.value);
    if (typeof owner === "function") return this.python.call(owner, value);
    return Object.values(owner).find((member) => member === value); // A StrEnum that is its strings.
  }

  recordClass(type, { fields, class: own, type: theirs }) {
    if (own || theirs) return own ? this.names.resolve(own) : this.build(theirs);
    const key = `${type} ${fields}`;
    if (!this.records.has(key)) {
      this.records.set(
        key,
        this.library("collections:namedtuple", type, fields, this.python.keywords({ rename: true })),
      );
    }
    return this.records.get(key);
  }

  // `give` says how each part goes to the maker: by position, by `name=`, spread with `*`, or with `-` not at all.
  argumentsOf({ give = [], packed }, parts) {
    const args = parts.flatMap((part, at) =>
      give[at] === "*" ? part
      : give[at] ? []
      : [part],
    );
    const named = give.flatMap((way, at) => (way.endsWith("=") ? [[way.slice(0, -1), parts[at]]] : []));
    if (packed) return [Object.freeze(args)];
    return named.length > 0 ? [...args, this.python.keywords(Object.fromEntries(named))] : args;
  }

  libraryValue(codec, parts) {
    const args = this.argumentsOf(codec, parts);
    return codec.method ? this.method(args[0], codec.method, ...args.slice(1)) : this.library(codec.class, ...args);
  }

  // Gives the collection that has this handle the recorded members.
  /** @param {any[]} value */
  refill([kind, type, payload, extra]) {
    if (!this.isKnown(extra.id)) this.handles.set(extra.id, this.empty(kind, type, extra));
    const made = this.known(extra.id);
    return this.fill(
      made,
      kind,
      kind === "bytes" ? decodeHex(payload) : payload.map((item) => this.build(item)),
      extra,
    );
  }

  empty(kind, type, { id, factory, maker = null, most = null }) {
    if (type === "dict" && this.objects.has(id)) return {};
    if (type === "list" || type === "dict" || type === "set")
      return (
        type === "list" ? []
        : type === "set" ? new Set()
        : new Map()
      );
    if (type === "bytearray") return this.library("builtins:bytearray");
    if (type === "deque") return this.library("collections:deque", [], most);
    if (type !== "defaultdict") return this.library(`collections:${type}`);
    return this.library(
      "collections:defaultdict",
      factory ? this.names.library(`builtins:${factory}`) : this.build(maker),
    );
  }

  /**
   * Gives an empty set the iteration order that Python's had, as `fill_set` in the recorder's set_order.py does.
   * @param {Set<unknown>} target
   * @param {unknown[]} members
   * @param {number[]} insertion The indices of `members` in insertion order.
   * @param {number} slots The size of the hash table.
   */
  fillInOrder(target, members, insertion, slots) {
    const ordered = insertion.map((index) => members[index]);
    const head = ordered.slice(0, slots / 2 - 1);
    const paddingCount = slots > MIN_SLOTS ? Math.max(slots / 4 + 1 - head.length, 0) : 0;
    const padding = Array.from({ length: paddingCount }, (_, index) => PADDING_START + head.length + index);
    const entries = [...head, ...padding].flatMap((key) => [key, null]);
    this.method(target, "update", this.fill(new Map(), "map", entries));
    for (const key of padding) this.method(target, "discard", key);
    this.method(target, "update", ordered.slice(head.length));
  }

  /**
   * As `create_frozenset` in the recorder's set_order.py.
   * @param {unknown[]} members
   * @param {{ insertion?: number[], slots?: number }} plan
   */
  createFrozenSet(members, { insertion, slots = MIN_SLOTS }) {
    if (!insertion) return Object.freeze(this.fill(new Set(), "set", members));
    const ordered = insertion.map((index) => members[index]);
    const isPresized = slots / 4 <= ordered.length && ordered.length < slots / 2;
    const entries = ordered.flatMap((key) => [key, null]);
    return this.library("builtins:frozenset", isPresized ? this.fill(new Map(), "map", entries) : ordered);
  }

  // No method of a subclass runs.
  fill(made, kind, items, { insertion = undefined, slots = MIN_SLOTS } = {}) {
    const { python } = this;
    if (Array.isArray(made)) {
      made.length = 0;
      for (const item of items) Array.prototype.push.call(made, item);
    } else if (kind === "map" || kind === "set") {
      const table = python.mapOf(made);
      python.clear(table);
      if (insertion) this.fillInOrder(table, items, insertion, slots);
      else if (kind === "set") for (const item of items) python.setAdd(table, item);
      else for (let at = 0; at < items.length; at += 2) python.dictSet(table, items[at], items[at + 1]);
    } else {
      this.method(made, "clear");
      if (kind === "bytes") this.method(made, "extend", items);
      else for (const item of items) this.method(made, "append", item);
    }
    return made;
  }
}
