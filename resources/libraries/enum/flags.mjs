import {
  add,
  bitAnd,
  bitOr,
  bitXor,
  bool,
  call,
  callMethod,
  classInfo,
  classmethod,
  defineClass,
  dictSet,
  int,
  invert,
  isinstance,
  lookup,
  max,
  NotImplemented,
  PyObject,
  repr,
  shiftLeft,
  sub,
  TypeError,
  typeName,
  typeOf,
  untranslated,
  unwrap,
  ValueError,
} from "../../runtime/index.mjs";
import { enumHasLegacyFlags, flagConformsByDefault } from "../../runtime/versions.mjs";
import { Enum, ReprEnum, StrEnum, describeValue, findMember, listMembers } from "./members.mjs";

export const FlagBoundary = defineClass(
  "FlagBoundary",
  [StrEnum],
  (body) => Object.assign(body, { STRICT: "strict", CONFORM: "conform", EJECT: "eject", KEEP: "keep" }),
  { module: "enum" },
);
export const STRICT = call(FlagBoundary, "strict");
export const CONFORM = call(FlagBoundary, "conform");
export const EJECT = call(FlagBoundary, "eject");
export const KEEP = call(FlagBoundary, "keep");

const maskOf = (members) => [...members].reduce((mask, each) => bitOr(mask, each._value_), 0);
const powerAbove = (value) => shiftLeft(1, callMethod(value, "bit_length"));
const membersIn = (cls, value) =>
  listMembers(cls).filter((each) => each._value_ && bitAnd(each._value_, value) === each._value_);

function refuseValue(cls, value, mask) {
  if (enumHasLegacyFlags) throw new ValueError(`${value} is not a valid ${classInfo(cls).qualname}`);
  const width = Math.max(callMethod(value, "bit_length"), callMethod(mask, "bit_length"));
  const shown = (number) =>
    `0b${Number(number < 0)} ${BigInt.asUintN(width, BigInt(number)).toString(2).padStart(width, "0")}`;
  throw new ValueError(`${repr(cls)} invalid value ${value}\n    given ${shown(value)}\n  allowed ${shown(mask)}`);
}

/** A combination of flags, made when it is first asked for. */
function combinationOf(cls, given) {
  if (!isinstance(given, int)) throw new ValueError(`${repr(given)} is not a valid ${classInfo(cls).qualname}`);
  if (enumHasLegacyFlags && given < 0) untranslated("a negative flag value before Python 3.11");
  const mask = maskOf(lookup(cls, "_member_map_").values());
  const boundary = lookup(cls, "_boundary_");
  const span = powerAbove(mask);
  const allBits = sub(span, 1);
  let value = int(given);
  if (value < -span || value > allBits || bitAnd(value, bitXor(allBits, mask))) {
    if (boundary === STRICT) refuseValue(cls, value, mask);
    if (boundary === EJECT) return value;
    if (boundary === CONFORM) value = bitAnd(value, mask);
    else if (value < 0) value = add(value, max(span, powerAbove(value)));
  }
  if (value < 0) value = add(value, span);
  const known = findMember(cls, value);
  if (known) return known;
  const parts = new Set(membersIn(cls, value));
  // Bits that have no member of their own may belong to a member of several.
  for (const each of maskOf(parts) === value ? [] : lookup(cls, "_member_map_").values()) {
    if (each._value_ && bitAnd(each._value_, value) === each._value_) parts.add(each);
  }
  const unknown = bitXor(value, maskOf(parts));
  if (unknown && parts.size > 0 && boundary === STRICT)
    throw new ValueError(`${repr(cls)}: no members with value ${unknown}`);
  const names = [
    ...Array.from(parts, (each) => each._name_),
    ...(unknown ? [callMethod(cls, "_numeric_repr_", unknown)] : []),
  ];
  const name = parts.size > 0 && !enumHasLegacyFlags ? names.join("|") : null;
  const dataType = lookup(cls, "_member_type_");
  const combination = callMethod(dataType, "__new__", cls, ...(dataType === PyObject ? [] : [value]));
  dictSet(lookup(cls, "_value2member_map_"), value, Object.assign(combination, { _value_: value, _name_: name }));
  return combination;
}

function flagOperator(operation) {
  return (self, other) => {
    const cls = typeOf(self);
    if (isinstance(other, cls)) return call(cls, operation(self._value_, other._value_));
    const dataType = lookup(cls, "_member_type_");
    return dataType !== PyObject && isinstance(other, dataType)
      ? call(cls, operation(self._value_, unwrap(other)))
      : NotImplemented;
  };
}

function defineFlagOperators(body) {
  body.__or__ = body.__ror__ = flagOperator(bitOr);
  body.__and__ = body.__rand__ = flagOperator(bitAnd);
  body.__xor__ = body.__rxor__ = flagOperator(bitXor);
  body.__invert__ = (self) => {
    const cls = typeOf(self);
    const isOpen = [EJECT, KEEP].includes(lookup(cls, "_boundary_"));
    return call(cls, bitAnd(invert(self._value_), isOpen ? -1 : maskOf(listMembers(cls))));
  };
}

// Returns ".NAME", or "" for a flag without a name. The legacy form lists the contained flags in descending order.
/** @param {any} self */
function formatNameSuffix(self) {
  if (self._name_ !== null) return `.${self._name_}`;
  if (!enumHasLegacyFlags) return "";
  const parts = membersIn(typeOf(self), self._value_);
  if (maskOf(parts) !== self._value_) untranslated("the text of a flag with unnamed bits before Python 3.11");
  parts.sort((/** @type {any} */ a, /** @type {any} */ b) => (a._value_ < b._value_ ? 1 : -1));
  return `.${parts.map((/** @type {any} */ part) => part._name_).join("|") || 0}`;
}

export const Flag = defineClass(
  "Flag",
  [Enum],
  (body) => {
    defineFlagOperators(body);
    body._numeric_repr_ = new classmethod((_, value) => repr(value));
    body._generate_next_value_ = (name, start, count, values) => (count ? powerAbove(max(values)) : (start ?? 1));
    body._missing_ = new classmethod(combinationOf);
    body.__iter__ = (self) => membersIn(typeOf(self), self._value_).values();
    body.__len__ = (self) => callMethod(self._value_, "bit_count");
    body.__bool__ = (self) => bool(self._value_);
    body.__repr__ = (self) => `<${typeName(self)}${formatNameSuffix(self)}: ${describeValue(self)}>`;
    body.__str__ = (self) => `${typeName(self)}${formatNameSuffix(self) || `(${repr(self._value_)})`}`;
    body.__contains__ = (self, other) => {
      if (isinstance(other, typeOf(self))) return bitAnd(self._value_, other._value_) === other._value_;
      throw new TypeError(`unsupported operand type(s) for 'in': '${typeName(other)}' and '${typeName(self)}'`);
    };
  },
  { module: "enum", keywords: { boundary: flagConformsByDefault ? CONFORM : STRICT } },
);

export const IntFlag = defineClass("IntFlag", [int, ReprEnum, Flag], () => {}, {
  module: "enum",
  keywords: { boundary: KEEP },
});
