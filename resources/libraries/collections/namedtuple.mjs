import {
  AttributeError,
  bool,
  call,
  classmethod,
  defineClass,
  Dict,
  getattr,
  property,
  repr,
  signature,
  signatures,
  str,
  toArray,
  tuple,
  tupleOf,
  TypeError,
  typeName,
  typeOf,
  ValueError,
} from "../../runtime/index.mjs";
import { namedTupleSupportsReplace } from "../../runtime/versions.mjs";

export const PYTHON_KEYWORDS =
  /^(False|None|True|and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)$/;

function nameProblem(name, earlier) {
  if (!/^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(name)) return "Type names and field names must be valid identifiers";
  if (PYTHON_KEYWORDS.test(name)) return "Type names and field names cannot be a keyword";
  if (earlier && name.startsWith("_")) return "Field names cannot start with an underscore";
  return earlier?.includes(name) ? "Encountered duplicate field name" : null;
}

function checkedName(name, earlier) {
  const problem = nameProblem(name, earlier);
  if (problem) throw new ValueError(`${problem}: ${repr(name)}`);
  return name;
}

export function defineFieldGetters(body, fields) {
  const refuse = () => {
    throw new AttributeError("can't set attribute");
  };
  fields.forEach((field, i) => (body[field] = new property((self) => self[i], refuse, refuse)));
}

export function describeFields(name, fields, self) {
  return `${name}(${fields.map((field, i) => `${field}=${repr(self[i])}`).join(", ")})`;
}

/** @param {object} changes @param {string[]} fields @param {string} message */
function checkReplacedFields(changes, fields, message) {
  const unknown = Object.keys(changes).filter((field) => !fields.includes(field));
  const Failure = namedTupleSupportsReplace ? TypeError : ValueError;
  if (unknown.length > 0) throw new Failure(`${message}: ${repr(unknown)}`);
}

export function namedtuple(typename, field_names, { rename = false, defaults = null, module = null } = {}) {
  const name = checkedName(str(typename));
  const given =
    typeof field_names === "string"
      ? (field_names.match(/[^\s,]+/g) ?? [])
      : toArray(field_names).map((each) => str(each));
  const fields = given.map((field, i) =>
    bool(rename) && nameProblem(field, given.slice(0, i)) ? `_${i}` : checkedName(field, given.slice(0, i)),
  );
  const values = toArray(defaults ?? []);
  if (values.length > fields.length) throw new TypeError("Got more default values than field names");
  const required = fields.length - values.length;
  const fieldDefaults = new Dict(values.map((value, i) => [fields[required + i], value]));
  const make = (cls, items) => {
    if (items.length !== fields.length) throw new TypeError(`Expected ${fields.length} arguments, got ${items.length}`);
    return Object.setPrototypeOf(items, cls.prototype);
  };
  const create = (cls, ...args) =>
    make(
      cls,
      fields.map((field, i) => (args[i] === undefined ? signatures.get(create).defaults[field] : args[i])),
    );
  const replace = (self, changes = {}) => {
    checkReplacedFields(changes, fields, "Got unexpected field names");
    return make(
      typeOf(self),
      fields.map((field, i) => (Object.hasOwn(changes, field) ? changes[field] : self[i])),
    );
  };
  const fill = (body) => {
    const parameters = ["_cls", ...fields.map((field, i) => (i < required ? field : `${field}=`))].join(", ");
    body.__doc__ = `${name}(${fields.join(", ")}${fields.length === 1 ? "," : ""})`;
    body.__slots__ = tupleOf();
    body._fields = body.__match_args__ = tuple(fields);
    body._field_defaults = fieldDefaults;
    body.__new__ = signature(create, parameters, {
      name: "__new__",
      qualname: `${name}.__new__`,
      defaults: Object.fromEntries(fieldDefaults),
    });
    body._make = new classmethod((cls, items) => make(cls, toArray(items)));
    body._replace = signature(replace, "self, /, **kwds");
    if (namedTupleSupportsReplace) body.__replace__ = replace;
    body._asdict = (self) => new Dict(fields.map((field, i) => [field, self[i]]));
    body.__repr__ = (self) => describeFields(typeName(self), fields, self);
    body.__getnewargs__ = (self) => tupleOf(...self);
    defineFieldGetters(body, fields);
  };
  return defineClass(name, [tuple], fill, { module: module ?? "__main__" });
}
signature(namedtuple, "typename, field_names, *, rename=, defaults=, module=");

/** A tuple with named items, as CPython's compiled modules make them. Items beyond `fields` are attributes only. */
export function structSequence(module, name, fields, extras = []) {
  const fill = (body) => {
    body.__new__ = (cls, sequence) => {
      const items = toArray(sequence);
      if (items.length < fields.length || items.length > fields.length + extras.length) {
        throw new TypeError(`${module}.${name}() takes a ${fields.length}-sequence (${items.length}-sequence given)`);
      }
      const self = Object.setPrototypeOf(items.slice(0, fields.length), cls.prototype);
      extras.forEach((extra, i) => (self[extra] = items[fields.length + i] ?? null));
      return self;
    };
    /** @param {any} self @param {Record<string, unknown>} changes */
    const replace = (self, changes = {}) => {
      checkReplacedFields(changes, [...fields, ...extras], "Got unexpected field name(s)");
      const items = [...fields, ...extras].map((field) =>
        Object.hasOwn(changes, field) ? changes[field] : getattr(self, field),
      );
      return call(typeOf(self), items);
    };
    if (namedTupleSupportsReplace) body.__replace__ = signature(replace, "self, /, **changes");
    body.__match_args__ = tuple(fields);
    body.__repr__ = (self) => describeFields(`${module}.${name}`, fields, self);
    defineFieldGetters(body, fields);
  };
  return defineClass(name, [tuple], fill, { module });
}
