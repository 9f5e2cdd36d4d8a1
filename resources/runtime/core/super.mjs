// `super()`.
import { TypeError } from "../base/errors.mjs";
import { isClass, isinstance, isSubtype, lookupAmong, typeName, typeOf } from "./types.mjs";
import { classInfo, infoOfInstance } from "./class-info.mjs";
import { callMethod, noAttribute } from "./attributes.mjs";
import { bind, isFunction } from "./descriptors.mjs";
import { bool, repr } from "../index.mjs";
import { declareClass } from "./registry.mjs";
import { call } from "./calls.mjs";
import { invalidSuperMessage } from "../versions.mjs";

const SUPER = Symbol("super");

class Super {
  __getattribute__(name) {
    const { cls, self } = this[SUPER];
    const isOnClass = isClass(self) && isSubtype(self, cls);
    const owner = isOnClass ? self : typeOf(self);
    const { mro } = classInfo(owner);
    const member = name === "__class__" ? Super : lookupAmong(mro.slice(mro.indexOf(cls) + 1), name);
    return member === undefined ? noAttribute(this, name) : bind(member, isOnClass ? undefined : self, owner);
  }

  __repr__() {
    return `<super: ${repr(this[SUPER].cls)}, <${typeName(this[SUPER].self)} object>>`;
  }
}
declareClass(Super, "builtins", {}, { name: "super" });

/** `super(cls, self)`. */
export function superOf(cls, self) {
  if (!bool(isinstance(self, cls)) && !(isClass(self) && isSubtype(self, cls))) {
    const description = isClass(self) ? `type ${classInfo(self).name}` : `instance of ${typeName(self)}`;
    throw new TypeError(invalidSuperMessage(description, classInfo(cls).name));
  }
  const proxy = new Super();
  proxy[SUPER] = { cls, self };
  return proxy;
}

const SUPER_METHODS = Symbol("methods after a class");

/** `super(cls, self).name(...args)`. */
export function callSuper(cls, self, name, ...args) {
  const info = infoOfInstance(self);
  if (info === undefined) return callMethod(superOf(cls, self), name, ...args);
  if (!info.cache.has(SUPER_METHODS)) info.cache.set(SUPER_METHODS, new Map(info.mro.map((each) => [each, new Map()])));
  const known = info.cache.get(SUPER_METHODS).get(cls);
  if (known !== undefined && !known.has(name)) {
    const member = lookupAmong(info.mro.slice(info.mro.indexOf(cls) + 1), name);
    known.set(name, isFunction(member) ? member : undefined);
  }
  const method = known?.get(name);
  return method ? call(method, self, ...args) : callMethod(superOf(cls, self), name, ...args);
}
