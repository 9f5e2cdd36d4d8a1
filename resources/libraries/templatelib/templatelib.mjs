// The values of t-strings.
import {
  TypeError,
  ValueError,
  ascii,
  builtinType,
  checkCount,
  classMethod,
  genericAlias,
  getter,
  methods,
  repr,
  signature,
  str,
  textArgument,
  tuple,
  typeName,
  unwrap,
} from "../../runtime/index.mjs";

const DETAILS = { module: "string.templatelib", final: true };

/** @type {(value: any, expression?: any, conversion?: any, spec?: any) => any} */
export function Interpolation(value, expression = "", conversion = null, spec = "") {
  textArgument(expression, "Interpolation() argument 'expression'");
  if (conversion !== null && !/^[ars]$/.test(textArgument(conversion, "Interpolation() argument 'conversion'"))) {
    throw new ValueError("Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'");
  }
  textArgument(spec, "Interpolation() argument 'format_spec'");
  return Object.assign(Object.create(Interpolation.prototype), { value, expression, conversion, format_spec: spec });
}
signature(Interpolation, "value, expression=, conversion=, format_spec=");
builtinType(Interpolation, DETAILS);

/** @param {string} name */
function createFieldGetter(name) {
  return getter((/** @type {any} */ self) => self[name]);
}

methods(Interpolation, {
  __match_args__: Object.freeze(["value", "expression", "conversion", "format_spec"]),
  __class_getitem__: classMethod(genericAlias),
  __repr__: (/** @type {any} */ self) => `Interpolation${repr(tuple(Object.values(self)))}`,
  value: createFieldGetter("value"),
  expression: createFieldGetter("expression"),
  conversion: createFieldGetter("conversion"),
  format_spec: createFieldGetter("format_spec"),
});

/** @param {any[]} parts */
export function Template(...parts) {
  checkCount("Template.__new__", parts, 0, Infinity);
  const strings = [""];
  /** @type {any[]} */
  const interpolations = [];
  for (const part of parts) {
    if (typeof unwrap(part) === "string") {
      strings[strings.length - 1] += unwrap(part);
    } else if (part instanceof Interpolation) {
      interpolations.push(part);
      strings.push("");
    } else {
      throw new TypeError(`Template.__new__ *args need to be of type 'str' or 'Interpolation', got ${typeName(part)}`);
    }
  }
  const fields = { strings: tuple(strings), interpolations: tuple(interpolations) };
  return Object.assign(Object.create(Template.prototype), fields);
}
builtinType(Template, DETAILS);

/** The strings that are not empty and the interpolations, in order. */
/** @type {(template: {strings: string[], interpolations: any[]}) => any[]} */
function listParts({ strings, interpolations }) {
  return strings.flatMap((text, index) => [text, interpolations[index]]).filter(Boolean);
}

methods(Template, {
  __class_getitem__: classMethod(genericAlias),
  __iter__: (/** @type {any} */ self) => listParts(self).values(),
  __repr__: (/** @type {any} */ self) =>
    `Template(strings=${repr(self.strings)}, interpolations=${repr(self.interpolations)})`,
  __add__(/** @type {any} */ self, /** @type {any} */ other) {
    if (other instanceof Template) return Template(...listParts(self), ...listParts(/** @type {any} */ (other)));
    const name = "string.templatelib.Template";
    throw new TypeError(`can only concatenate ${name} (not "${typeName(other)}") to ${name}`);
  },
  strings: createFieldGetter("strings"),
  interpolations: createFieldGetter("interpolations"),
  values: getter((/** @type {any} */ self) => tuple(self.interpolations.map((/** @type {any} */ item) => item.value))),
});

/** @type {(value: any, conversion: any) => any} */
export function convert(value, conversion) {
  if (conversion === null) return value;
  /** @type {Map<any, (value: any) => string>} */
  const converters = new Map([
    ["a", ascii],
    ["r", repr],
    ["s", str],
  ]);
  const converter = converters.get(conversion);
  if (converter === undefined) throw new ValueError(`invalid conversion specifier: ${str(conversion)}`);
  return converter(value);
}
signature(convert, "obj, /, conversion");
