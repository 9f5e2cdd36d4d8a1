// Library values, such as a Decimal or a date, in a port that has no Python run time.
import { createRequire } from "node:module";
import { Unreplayable } from "../names.mjs";
import { convertTemporal, createZoneCodec, dateCodec, dateTimeCodec, durationCodec, timeCodec } from "./dates.mjs";
import { decimalCodec } from "./decimals.mjs";

/**
 * @import { Names } from "../names.mjs"
 * @typedef {[kind: string, type: string, parts: any[], extra: { codec: { class: string } }]} RecordedValue
 *
 * @typedef {object} Context
 * @property {string} representation The one that the port's function takes.
 * @property {string[]} looks What the test looks at.
 * @property {(specifier: string, exportName: string) => any} findClass A class of an npm package, as the port has it.
 */

/**
 * How one Python class meets the port. `Value` is its form in between, and `Actual` that of a value from the port.
 * @template Value
 * @template [Actual=Value]
 * @typedef {object} Codec
 * @property {string} name Its key in the manifest's and the adapter's `values`.
 * @property {(parts: any[]) => Value | undefined} decode
 * @property {(value: Value | Actual) => string} format
 * @property {Record<string, (value: Value, context: Context) => unknown>} representations Undefined if one cannot hold it.
 * @property {(actual: unknown, context: Context) => Actual | undefined} read Takes any representation.
 * @property {(expected: Value, actual: Actual, context: Context) => boolean} equals
 */

/** @type {(name: string, toText: (text: string) => string) => Codec<string>} */
const createTextCodec = (name, toText) => ({
  name,
  decode: ([text]) => toText(text),
  format: (text) => text,
  representations: { string: (text) => text },
  read: (actual) => (typeof actual === "string" ? actual : undefined),
  equals: (expected, actual) => expected === actual,
});

const pathCodec = createTextCodec("Path", String);
/** @type {Record<string, Codec<any, any>>} */
const CODECS = {
  "decimal:Decimal": decimalCodec,
  "datetime:date": dateCodec,
  "datetime:datetime": dateTimeCodec,
  "datetime:time": timeCodec,
  "datetime:timedelta": durationCodec,
  "datetime:timezone": createZoneCodec("timezone"),
  "zoneinfo:ZoneInfo": createZoneCodec("ZoneInfo"),
  "uuid:UUID": createTextCodec("UUID", (hex) => hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-")),
  "pathlib:PosixPath": pathCodec,
  "pathlib:PurePosixPath": pathCodec,
  "pathlib:PureWindowsPath": pathCodec,
};

/** @param {string} qualifiedName */
export function noCounterpart(qualifiedName) {
  return new Unreplayable(
    `the type ${qualifiedName.replace(":", ".").replace("builtins.", "")} has no counterpart in JavaScript`,
  );
}

export class LibraryValues {
  /** @type {Record<string, string>} The representation of each class in the current call. */
  representations = {};
  /** @type {string[]} */
  looks = [];

  /** @param {Names} names */
  constructor(names) {
    this.names = names;
  }

  /**
   * The port's own binding comes first, since it may have configured that class.
   * @param {string} specifier
   * @param {string} exportName
   */
  findClass(specifier, exportName) {
    const declared = this.names.optional(`:${exportName}`);
    if (typeof declared === "function") return declared;
    try {
      const library = createRequire(this.names.loader.files[0].path)(specifier);
      return library[exportName] ?? library;
    } catch {
      throw new Unreplayable(`the port takes values of ${specifier}, which is not installed beside it`);
    }
  }

  /** @param {RecordedValue} recorded */
  decode([, type, parts, { codec: recordedCodec }]) {
    const codec = CODECS[recordedCodec.class];
    const value = codec?.decode(parts);
    if (!codec || value === undefined)
      throw codec ?
          new Unreplayable(`a ${type} has a time zone with no counterpart in JavaScript`)
        : noCounterpart(recordedCodec.class);
    const representation = this.representations[codec.name] ?? "string";
    return { codec, value, context: { representation, looks: this.looks, findClass: this.findClass.bind(this) } };
  }

  /**
   * The adapter gets a value as its text, or as its parts if no codec knows the class.
   * @param {RecordedValue} recorded
   * @param {(part: unknown) => unknown} buildPart
   */
  toPort(recorded, buildPart) {
    const converter = this.names.adapter.values[CODECS[recorded[3].codec.class]?.name ?? recorded[1]];
    if (converter && !CODECS[recorded[3].codec.class]) return converter.toPort(recorded[2].map(buildPart));
    const { codec, value, context } = this.decode(recorded);
    if (converter) return converter.toPort(codec.format(value));
    const built = codec.representations[context.representation]?.(value, context);
    if (built === undefined)
      throw new Unreplayable(`the port's ${context.representation} cannot hold a ${codec.name} this precise`);
    return convertTemporal(built, this.names.optional(":Temporal") ?? Temporal);
  }

  /**
   * Returns `recorded` if `actual` stands for it, a description of another value of that class, or else undefined.
   * @param {unknown} actual
   * @param {RecordedValue} recorded
   * @param {(actual: unknown, expected: unknown) => unknown} observeParts
   */
  observe(actual, recorded, observeParts) {
    if (actual === null || actual === undefined) return undefined;
    const converter = this.names.adapter.values[CODECS[recorded[3].codec.class]?.name ?? recorded[1]];
    if (converter && !CODECS[recorded[3].codec.class])
      return observeParts(converter.fromPort(actual), recorded.slice(0, 3));
    const { codec, value, context } = this.decode(recorded);
    const observed = codec.read(converter ? converter.fromPort(actual) : convertTemporal(actual), context);
    if (observed === undefined) return undefined;
    return codec.equals(value, observed, context) ? recorded : ["ref", codec.name, codec.format(observed)];
  }
}
