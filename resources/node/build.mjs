// Recorded Python values as JavaScript values.
import { types } from "node:util";
import { defineField, Snapshot, typeName } from "./canonical.mjs";
import { Counterparts } from "./counterparts.mjs";
import { plainFunction } from "./library-functions.mjs";
import { camel, Missing, Unreplayable } from "./names.mjs";
import { AbsentClass } from "./shapes.mjs";
import { forms, Returned } from "./returned.mjs";
import { LibraryValues, noCounterpart } from "./values/codec.mjs";

const ERRORS = { TypeError, ValueError: RangeError };
const FLOATS = { inf: Infinity, "-inf": -Infinity, nan: NaN };
const MAX_RANGE = 2_000_000;
const FLAGS = { 2: "i", 8: "m", 16: "s" };

export const decodeHex = (hex) => new Uint8Array(Buffer.from(hex, "hex"));
const bigInt = (text) => (text[0] === "-" ? -BigInt(text.slice(1)) : BigInt(text));

export class Builder {
  /** @type {object[]} The namespaces that are being built, outermost first. */
  openNamespaces = [];
  respelledDicts = new WeakSet(); // Those that were built with camelCase keys.
  definitions = new Map(); // Of the tests' own functions, classes and objects, by handle.
  /** @type {{ make(handle: number, definition: any): unknown }} */
  counterparts = new Counterparts(this);
  /** @type {unknown} What a callback returns where the recording has no answer. */
  unanswered = undefined;
  /** @type {(handle: number, args: unknown[]) => any} What one of the tests' callbacks gave. The performer sets it. */
  answer;
  /** @type {(handle: number) => any[][]} What Python passed to a callback in this call. The performer sets it. */
  listCallbackArguments;

  // `toFloat` is the export with which a caller makes a boxed float, if the port has one.
  constructor(names, handles, toFloat = undefined) {
    this.toFloat = toFloat;
    this.names = names;
    this.handles = handles;
    this.returned = new Returned();
    this.snapshot = new Snapshot({ items: 10_000, depth: 10, values: 10_000 });
    this.libraryValues = new LibraryValues(names);
    this.begin({});
  }

  // `style` is the call's binding in the manifest.
  begin(style) {
    this.useStyle(style);
    this.filled = new Map(); // The collections of this call, by id.
    this.forms = undefined; // How the port held the integers of the value that is being built.
  }

  useStyle(style) {
    this.style = style;
    this.libraryValues.representations = style.values ?? {};
  }

  // Calls `build` with the binding of the parameter or field `name`, which overrides `style`.
  withParameterBinding(name, style, build) {
    const [outer, own] = [this.style, new Map(Object.entries(this.style.parameters ?? {})).get(name)];
    this.useStyle({ ...style, ...own, values: { ...outer.values, ...own?.values }, parameters: undefined });
    try {
      return build();
    } finally {
      this.useStyle(outer);
    }
  }

  argument(value, place, { from: origins = undefined, parameters = [], star = Infinity }) {
    const { argument = place, except_argument: excepted, none } = this.style;
    const style = argument === place && excepted !== place ? this.style : { none };
    const name = typeof place === "string" ? place : place < star && parameters[place];
    const sites = origins?.[place] ?? origins?.["*"];
    this.forms = sites && typeof value !== "string" ? this.returned.formsFrom(sites) : undefined;
    try {
      return this.withParameterBinding(name, style, () => this.buildOptional(value));
    } finally {
      this.forms = undefined;
    }
  }

  buildOptional(value) {
    return value === null && this.style.none === "undefined" && !this.forms?.has("null") ?
        undefined
      : this.build(value);
  }

  buildReceiver(value) {
    try {
      return this.build(value);
    } catch (error) {
      if (error instanceof Missing && !error.hidden && value[1] === "class") return new AbsentClass(value[2]);
      throw error;
    }
  }

  // What a callback raised.
  buildError({ error: [name, message] }) {
    return Object.assign(new (this.names.optional(`:${name}`) ?? ERRORS[name] ?? Error)(message), { name });
  }

  buildFloat(number) {
    return this.style.floats === "boxed" && this.toFloat ? this.toFloat(number) : number;
  }

  // A Map or a Set turns a bare -0 into 0, which would be an int.
  buildKey(value) {
    const key = this.build(value);
    const box = Object.is(key, -0) && this.buildFloat(0);
    return box ? new box.constructor(key) : key;
  }

  freezeImmutable(collection, type) {
    const isImmutable = type === "tuple" || type === "frozenset";
    return isImmutable && this.style.tuples === "frozen" ? Object.freeze(collection) : collection;
  }

  build(value) {
    const text =
      this.forms && (value === null || Number.isInteger(value) ? `${value}` : value[0] === "int" && value[2]);
    if (text && this.forms.has(text)) return this.forms.get(text);
    if (!Array.isArray(value))
      return this.style.integers === "bigint" && Number.isInteger(value) ? BigInt(value) : value;
    const [kind, type, payload, extra = {}] = value;
    switch (kind) {
      case "int":
        return this.style.integers === "number" ? Number(bigInt(payload)) : bigInt(payload);
      case "float":
        return FLOATS[payload] ?? this.buildFloat(Number(payload));
      case "ref":
        return this.reference(type, payload, extra);
      case "obj":
        return this.buildObject(value);
      case "cycle":
        return extra.namespace === undefined ? this.known(extra.id) : this.openNamespaces.at(-1 - extra.namespace);
      default:
        return this.handles.has(extra.handle) ? this.handles.get(extra.handle) : this.buildCollection(value);
    }
  }

  /** @param {any[]} value */
  buildObject([, type, fields]) {
    return fields[0] === "<id>" ? this.known(fields[1]) : this.buildRecord(type, fields);
  }

  buildCollection(value) {
    const [kind, type, payload, extra = {}] = value;
    if (type === "range") return this.range(value).map((item) => this.build(item));
    if (extra.codec) return this.libraryValues.toPort(value, (part) => this.build(part));
    if (extra.fields) return this.returned.record(value) ?? this.record(payload, extra);
    return this.collection(kind, type, payload, extra.id || undefined);
  }

  // An instance of one of SOURCE's classes as data. `fields` has names and recorded values in turn.
  buildRecord(type, fields) {
    const converter = this.names.adapter.values[type];
    const buildField = (name, value) => this.withParameterBinding(name, this.style, () => this.buildOptional(value));
    const entries = fields.flatMap((name, index) =>
      index % 2 || name === "<id>" ?
        []
      : [[converter ? name : this.names.spell(name), buildField(name, fields[index + 1])]],
    );
    return converter ? converter.toPort(Object.fromEntries(entries)) : Object.fromEntries(entries);
  }

  /** @param {any[]} value */
  range([, , [start, stop, step], { codec }]) {
    const length = Math.ceil((stop - start) / step);
    if (!(length <= MAX_RANGE)) throw noCounterpart(codec.class);
    return Array.from({ length: Math.max(length, 0) }, (_, at) => start + at * step);
  }

  isKnown(handle) {
    return this.handles.has(handle) || this.definitions.has(handle);
  }

  known(handle) {
    if (!this.isKnown(handle)) throw new Unreplayable("it uses the result of a call that failed or was left out");
    return this.handles.has(handle) ?
        this.handles.get(handle)
      : this.counterparts.make(handle, this.definitions.get(handle));
  }

  // The tests have changed the collection.
  refill(value) {
    const made = this.handles.get(value[3]?.id);
    const isFixed = types.isTypedArray(made) && value[0] === "seq" && made.length !== value[2].length;
    if (isFixed || (made && Object.isFrozen(made) && value[0] !== "set" && !types.isMap(made))) {
      throw new TypeError(`the port's ${typeName(made)} ${isFixed ? "has a fixed length" : "is frozen"}`);
    }
    return this.build(value);
  }

  reference(type, payload, extra) {
    if (type === "class" || type === "named") return this.names.resolve(payload);
    if (type === "enum") return this.member(payload, extra);
    if (type === "library") return plainFunction(payload);
    if (type === "module") throw noCounterpart(`module:${payload}`);
    if (type === "pattern") {
      const flags = Object.entries(FLAGS).map(([bit, letter]) => (extra.flags & Number(bit) ? letter : ""));
      try {
        return new RegExp(payload.replaceAll("(?P<", "(?<"), flags.join(""));
      } catch {
        throw new Unreplayable("JavaScript cannot read the regular expression that it is given");
      }
    }
    return this.known(payload);
  }

  // The port's member of the same name. Without such an enum, it is the name in a union of strings, or the plain value.
  member(label, extra) {
    const owner = extra.class && this.names.optional(extra.class);
    const name = label.split(".")[1];
    const key = this.names.key(owner, name);
    if (key !== undefined) return owner[key];
    return (
      (typeof extra.value !== "string" && !extra.isValue && this.names.findStringLiteral(name)) ||
      this.build(extra.value)
    );
  }

  // A named tuple: the port's class if it has one, else an array that also has the names.
  record(payload, extra) {
    const items = payload.map((item) => this.build(item));
    const maker = extra.class && this.names.optional(extra.class);
    if (typeof maker === "function") return maker.prototype ? new maker(...items) : maker(...items);
    extra.fields.forEach((name, index) => {
      for (const key of [name, camel(name)]) {
        if (key !== "length") Object.defineProperty(items, key, { value: items[index], configurable: true });
      }
    });
    return this.freezeImmutable(items, "tuple");
  }

  // A collection that an earlier call shared is the same object again, brought up to date.
  collection(kind, type, payload, id) {
    let made = this.handles.get(id);
    if (made && this.filled.has(id)) return made;
    const [outer, isPorts] = [this.forms, this.returned.collections.has(made)];
    if (isPorts && Object.isFrozen(made) && kind !== "set" && !types.isMap(made))
      return (this.filled.set(id, made), made);
    if (isPorts) this.forms = forms(this.snapshot.take(made), new Map(outer));
    if (kind === "bytes") {
      const content = decodeHex(payload);
      if (made?.length === content.length) made.set(content);
      else made = content;
    } else if (!made || Object.isFrozen(made)) {
      made =
        kind === "seq" ? []
        : kind === "set" ? new Set()
        : this.style.dicts === "Map" && !type.endsWith("Namespace") ? new Map()
        : {};
    }
    if (id !== undefined) {
      this.handles.set(id, made);
      this.filled.set(id, made);
    }
    const isNamespace = type.endsWith("Namespace");
    if (isNamespace) this.openNamespaces.push(made);
    if (kind === "map" && this.style.camel_case_keys && !isPorts) this.respelledDicts.add(made);
    const buildMember = (item, index) => {
      if (kind === "seq" || (kind === "map" && index % 2 === 1)) return this.build(item);
      return this.respelledDicts.has(made) ? this.names.respellKey(this.buildKey(item)) : this.buildKey(item);
    };
    if (kind !== "bytes") fill(made, kind, payload.map(buildMember));
    if (isNamespace) this.openNamespaces.pop();
    this.forms = outer;
    return this.freezeImmutable(made, type);
  }
}

function fill(made, kind, items) {
  if (Array.isArray(made)) made.length = 0;
  else if (types.isMap(made) || types.isSet(made)) made.clear();
  else if (kind === "map") for (const key of Object.keys(made)) delete made[key];
  for (let index = 0; index < items.length; index++) {
    if (kind === "seq") made[index] = items[index];
    else if (kind === "set") made.add(items[index]);
    else if (types.isMap(made)) made.set(items[index], items[++index]);
    else defineField(made, items[index], items[++index]);
  }
}
