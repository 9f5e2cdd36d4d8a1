import {
  classInfo,
  declareClass,
  defineClass,
  getattr,
  repr,
  setMember,
  signature,
  ValueError,
} from "../../runtime/index.mjs";
import { DynamicClassAttribute } from "../types/types.mjs";
import { CONFORM, EJECT, Flag, FlagBoundary, IntFlag, KEEP, STRICT } from "./flags.mjs";
import { Enum, EnumType, IntEnum, ReprEnum, StrEnum } from "./members.mjs";
import { auto, EnumDict, member, nonmember } from "./namespace.mjs";
import { CONTINUOUS, describeAliases, EnumCheck, NAMED_FLAGS, UNIQUE, verify } from "./verification.mjs";

export { CONFORM, EJECT, Enum, EnumType, Flag, FlagBoundary, IntEnum, IntFlag, KEEP, ReprEnum, STRICT, StrEnum };
export { auto, member, nonmember, EnumProperty as property, EnumType as EnumMeta };
export { CONTINUOUS, EnumCheck, EnumDict, NAMED_FLAGS, UNIQUE, verify };

class EnumProperty extends DynamicClassAttribute {}
declareClass(EnumProperty, "enum", {}, { name: "property" });

export function unique(cls) {
  const listed = describeAliases(cls);
  if (!listed) return cls;
  throw new ValueError(`duplicate values found in ${repr(cls)}: ${listed}`);
}

/** How the standard library declares its own enums. */
export function _simple_enum(base = Enum, { boundary = null } = {}) {
  return (cls) => {
    const { name, members } = classInfo(cls);
    const fill = (body) => members.forEach((value, key) => (body[key] = key === "__new__" ? value.__func__ : value));
    return defineClass(name, [base], fill, { module: getattr(cls, "__module__"), keywords: { boundary } });
  };
}
signature(_simple_enum, "etype=, *, boundary=");

/** `global_enum` without its export of the members, which a port would not see. */
export function _show_as_global(cls) {
  setMember(cls, "__repr__", (self) => `${getattr(cls, "__module__")}.${self._name_}`);
  return cls;
}
