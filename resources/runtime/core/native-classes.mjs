// The steps of Python's class creation that a JavaScript class needs if it derives from ABC, Generic or Protocol.
import { tuple } from "../index.mjs";
import { setattr } from "./attributes.mjs";
import { call } from "./calls.mjs";
import { classInfo, setMember } from "./class-info.mjs";
import { isBaseAlias } from "./classes.mjs";
import { bind, isFunction, Property } from "./descriptors.mjs";
import { declarationOf, declarations } from "./registry.mjs";
import { lookup, lookupAmong } from "./types.mjs";

/** Makes `initialise` do for a JavaScript class what the `__new__` of `metaclass` does for a class that it creates. */
/** @type {(metaclass: unknown, initialise: (cls: unknown) => unknown) => void} */
export function setNativeInitialiser(metaclass, initialise) {
  declarationOf(metaclass).initialiseNative = initialise;
}

/** Applies `abc.abstractmethod` to the function behind each member in `names`. */
/** @type {(members: Map<string, any>, names: readonly string[]) => void} */
export function markAbstractMethods(members, names) {
  for (const member of names.map((name) => members.get(name))) {
    const method = isFunction(member) ? member : member instanceof Property ? member.fget : member.__func__;
    setattr(method, "__isabstractmethod__", true);
  }
}

/** Runs `__init_subclass__` and the metaclass on `cls`. `listedBases` are the bases as its class statement has them. */
/** @type {(cls: unknown, listedBases: unknown[]) => void} */
export function runCreationHooks(cls, listedBases) {
  const { name, bases, mro, meta, members } = classInfo(cls);
  if (listedBases.some(isBaseAlias)) setMember(cls, "__orig_bases__", tuple(listedBases));
  call(bind(lookupAmong(mro.slice(1), "__init_subclass__"), undefined, cls));
  for (const metaclass of classInfo(meta).mro) declarations.get(metaclass)?.initialiseNative?.(cls);
  call(lookup(meta, "__init__"), cls, name, tuple(bases), members);
}
