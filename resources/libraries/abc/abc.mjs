import {
  NotImplemented,
  RuntimeError,
  TypeError,
  bool,
  callMethod,
  classInfo,
  classmethod,
  defineClass,
  frozenset,
  getattr,
  isClass,
  isSubtype,
  issubclass,
  iterate,
  property,
  setMember,
  setNativeInitialiser,
  setattr,
  staticmethod,
  subclassesOf,
  superOf,
  type,
  typeOf,
} from "../../runtime/index.mjs";
import { standardRegistrations } from "./registrations.mjs";

const registries = new WeakMap();
const subclassChecks = { answers: new WeakMap(), token: 0 }; // Any registration may change any answer.

export function get_cache_token() {
  return subclassChecks.token;
}

function isAbstract(member) {
  return bool(getattr(member, "__isabstractmethod__", false));
}

export function update_abstractmethods(cls) {
  if (!registries.has(cls)) return cls;
  const { members, bases } = classInfo(cls);
  const own = [...members].filter(([, member]) => isAbstract(member)).map(([name]) => name);
  const inherited = bases.flatMap((base) => [...iterate(getattr(base, "__abstractmethods__", []))]);
  setMember(
    cls,
    "__abstractmethods__",
    frozenset([...own, ...inherited.filter((name) => isAbstract(getattr(cls, name, null)))]),
  );
  return cls;
}

function initialiseAbstractClass(cls) {
  registries.set(cls, []);
  return update_abstractmethods(cls);
}

function findSubclass(cls, other) {
  const answer = callMethod(cls, "__subclasshook__", other);
  if (answer !== NotImplemented) return answer;
  if (isSubtype(other, cls)) return true;
  const name = `${getattr(cls, "__module__")}.${classInfo(cls).name}`;
  if (classInfo(other).mro.some((base) => standardRegistrations.get(base) === name)) return true;
  return [...(registries.get(cls) ?? []), ...subclassesOf(cls)].some((each) => issubclass(other, each));
}

export const ABCMeta = defineClass(
  "ABCMeta",
  [type],
  (body) => {
    body.__new__ = (meta, ...args) => {
      return initialiseAbstractClass(callMethod(superOf(ABCMeta, meta), "__new__", meta, ...args));
    };
    body.register = (cls, other) => {
      if (!isClass(other)) throw new TypeError("Can only register classes");
      if (issubclass(other, cls)) return other;
      if (issubclass(cls, other)) throw new RuntimeError("Refusing to create an inheritance cycle");
      registries.get(cls).push(other);
      subclassChecks.answers = new WeakMap();
      subclassChecks.token++;
      return other;
    };
    body.__instancecheck__ = (cls, value) => issubclass(typeOf(value), cls);
    body.__subclasscheck__ = (cls, other) => {
      if (!isClass(other)) throw new TypeError("issubclass() arg 1 must be a class");
      const { answers } = subclassChecks;
      if (!answers.has(cls)) answers.set(cls, new WeakMap());
      if (!answers.get(cls).has(other)) answers.get(cls).set(other, findSubclass(cls, other));
      return answers.get(cls).get(other);
    };
  },
  { module: "abc" },
);

setNativeInitialiser(ABCMeta, initialiseAbstractClass);

export const ABC = defineClass("ABC", [], (body) => (body.__slots__ = Object.freeze([])), {
  module: "abc",
  keywords: { metaclass: ABCMeta },
});

export function abstractmethod(method) {
  setattr(method, "__isabstractmethod__", true);
  return method;
}

export const abstractproperty = defineClass(
  "abstractproperty",
  [property],
  (body) => (body.__isabstractmethod__ = true),
  { module: "abc" },
);
export const abstractclassmethod = (method) => new classmethod(abstractmethod(method));
export const abstractstaticmethod = (method) => new staticmethod(abstractmethod(method));
