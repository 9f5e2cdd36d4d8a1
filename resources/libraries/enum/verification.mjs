// The class decorator `verify` and its checks.
import {
  call,
  classInfo,
  defineClass,
  isClass,
  isSubtype,
  lookup,
  repr,
  signature,
  toSize,
  TypeError,
  ValueError,
} from "../../runtime/index.mjs";
import { Flag } from "./flags.mjs";
import { Enum, listMembers, StrEnum } from "./members.mjs";

const CHECK_DESCRIPTIONS = {
  CONTINUOUS: "no skipped integer values",
  NAMED_FLAGS: "multi-flag aliases may not contain unnamed flags",
  UNIQUE: "one name per value",
};

export const EnumCheck = defineClass(
  "EnumCheck",
  [StrEnum],
  (/** @type {object} */ body) => Object.assign(body, CHECK_DESCRIPTIONS),
  { module: "enum" },
);
export const CONTINUOUS = call(EnumCheck, CHECK_DESCRIPTIONS.CONTINUOUS);
export const NAMED_FLAGS = call(EnumCheck, CHECK_DESCRIPTIONS.NAMED_FLAGS);
export const UNIQUE = call(EnumCheck, CHECK_DESCRIPTIONS.UNIQUE);

// Returns "alias -> name" for each alias of `cls`, or "" if it has none.
/** @param {unknown} cls */
export function describeAliases(cls) {
  const aliases = [...lookup(cls, "_member_map_")].filter(([name, item]) => name !== item._name_);
  return aliases.map(([name, item]) => `${name} -> ${item._name_}`).join(", ");
}

/** @param {unknown} cls */
function checkContinuous(cls) {
  const values = new Set(listMembers(cls).map((/** @type {any} */ item) => toSize(item._value_)));
  const isFlag = isSubtype(cls, Flag);
  const highest = Math.max(...values);
  const missing = [];
  for (let value = Math.min(...values); value < highest; value = isFlag ? 2 * value : value + 1) {
    if (!values.has(value)) missing.push(value);
  }
  if (missing.length === 0) return;
  const subject = `${isFlag ? "flag" : "enum"} ${repr(classInfo(cls).name)}`;
  throw new ValueError(`invalid ${subject}: missing values ${missing.join(", ")}`.slice(0, 256));
}

/** @param {unknown} cls */
function checkNamedFlags(cls) {
  let [namedBits, missingBits] = [0n, 0n];
  for (const item of listMembers(cls)) namedBits |= BigInt(item._value_);
  const names = [];
  for (const [name, { _value_: value }] of lookup(cls, "_member_map_")) {
    if (value < 0 || (BigInt(value) & ~namedBits) === 0n) continue;
    names.push(name);
    missingBits |= BigInt(value) & ~namedBits;
  }
  if (names.length === 0) return;
  const subject =
    names.length === 1 ? `alias ${names[0]} is` : `aliases ${names.slice(0, -1).join(", ")} and ${names.at(-1)} are`;
  const kind = missingBits & (missingBits - 1n) ? "combined values of" : "value";
  throw new ValueError(
    `invalid Flag ${repr(classInfo(cls).name)}: ${subject} missing ${kind} 0x${missingBits.toString(16)} ` +
      "[use enum.show_flag_values(value) for details]",
  );
}

/** @param {unknown[]} checks */
export function verify(...checks) {
  return (/** @type {unknown} */ cls) => {
    if (!isClass(cls) || !isSubtype(cls, Enum)) {
      throw new TypeError("the 'verify' decorator only works with Enum and Flag");
    }
    for (const check of checks) {
      if (check === CONTINUOUS) checkContinuous(cls);
      if (check === NAMED_FLAGS) checkNamedFlags(cls);
      if (check === UNIQUE && describeAliases(cls)) {
        throw new ValueError(`aliases found in ${repr(cls)}: ${describeAliases(cls)}`);
      }
    }
    return cls;
  };
}
signature(verify, "*checks");
