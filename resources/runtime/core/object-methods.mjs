// What every object and every class inherits.
import { TypeError } from "../base/errors.mjs";
import { bool, id, is, repr, str, tuple } from "../index.mjs";
import { attributeNames, findAttribute, instanceDict, noAttribute, storeAttribute } from "./attributes.mjs";
import { classInfo, setMember, subclassesOf } from "./class-info.mjs";
import { createClass, createInstance, construct, instantiate, PyObject, type } from "./classes.mjs";
import { classMethod, getter, methods, NotImplemented } from "./registry.mjs";
import { isClass, isSubtype, special, typeName, typeOf } from "./types.mjs";
import { getClassAnnotations } from "./annotations.mjs";
import { formatClassName, joinTypes } from "./type-expressions.mjs";

function getAttribute(self, name) {
  const found = findAttribute(self, name);
  return found === undefined ? noAttribute(self, name) : found;
}

methods(PyObject, {
  __new__: (cls, ...args) => createInstance(cls, args),
  __init_subclass__: classMethod((cls, ...args) => {
    if (args.length > 0) throw new TypeError(`${classInfo(cls).name}.__init_subclass__() takes no keyword arguments`);
  }),
  __subclasshook__: classMethod(() => NotImplemented),
  __getattribute__: getAttribute,
  __setattr__: storeAttribute,
  __delattr__: (self, name) => storeAttribute(self, name, undefined),
  __dir__: attributeNames,
  __class__: getter(typeOf, (self, cls) => void Object.setPrototypeOf(self, cls.prototype)),
  __dict__: getter(instanceDict, (self, entries) => {
    const [own, copied] = [instanceDict(self), [...entries]];
    own.clear();
    for (const [name, value] of copied) own.set(name, value);
  }),
  __repr__: (self) => `<${formatClassName(typeOf(self))} object at 0x${id(self).toString(16)}>`,
  __str__: (self) => repr(self),
  __format__(self, spec) {
    if (spec !== "") throw new TypeError(`unsupported format string passed to ${typeName(self)}.__format__`);
    return str(self);
  },
  __hash__: (self) => id(self),
  __eq__: (self, other) => is(self, other) || NotImplemented,
  __ne__(self, other) {
    const equal = special(self, "__eq__")(self, other);
    return equal === NotImplemented ? equal : !bool(equal);
  },
  __lt__: () => NotImplemented,
  __le__: () => NotImplemented,
  __gt__: () => NotImplemented,
  __ge__: () => NotImplemented,
});

function infoField(name) {
  return getter(
    (cls) => classInfo(cls)[name],
    (cls, value) => void (classInfo(cls)[name] = value),
  );
}

methods(type, {
  __new__: (meta, ...args) => (meta === type && args.length === 1 ? typeOf(args[0]) : createClass(meta, ...args)),
  __init__() {},
  __call__: (cls, ...args) => (classInfo(cls).kind === "factory" ? construct(cls, args) : instantiate(cls, args)),
  __prepare__: classMethod(() => new Map()),
  __name__: infoField("name"),
  __qualname__: infoField("qualname"),
  __bases__: getter((cls) => tuple(classInfo(cls).bases)),
  __base__: getter((cls) => classInfo(cls).bases[0] ?? null),
  __mro__: getter((cls) => tuple(classInfo(cls).mro)),
  __dict__: getter((cls) => new Map(classInfo(cls).members)),
  __annotations__: getter(getClassAnnotations, (cls, value) => setMember(cls, "__annotations__", value)),
  __annotate__: getter((cls) => classInfo(cls).members.get("__annotate_func__") ?? null),
  __type_params__: getter((cls) => classInfo(cls).members.get("__type_params__") ?? tuple()),
  mro: (cls) => [...classInfo(cls).mro],
  __subclasses__: subclassesOf,
  __instancecheck__: (cls, value) => isSubtype(typeOf(value), cls),
  __subclasscheck__(cls, other) {
    if (!isClass(other)) throw new TypeError("issubclass() arg 1 must be a class");
    return isSubtype(other, cls);
  },
  __repr__: (cls) => `<class '${formatClassName(cls)}'>`,
  __or__: (cls, other) => joinTypes(cls, other),
  __ror__: (cls, other) => joinTypes(other, cls),
});
