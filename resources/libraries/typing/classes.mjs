// What a `class` statement can name as its base: Protocol, NamedTuple and TypedDict.
import {
  TypeError,
  annotationSources,
  call,
  callable,
  classInfo,
  classmethod,
  createClass,
  defineClass,
  dict,
  findAttribute,
  frozenset,
  genericAlias,
  getattr,
  hasattr,
  instantiate,
  isClass,
  lookup,
  readAnnotations,
  repr,
  sentinel,
  setMember,
  setSentinelModule,
  str,
  takeKeywords,
  tupleOf,
  type,
  typeOf,
} from "../../runtime/index.mjs";
import { ABCMeta } from "../abc/abc.mjs";
import { namedtuple } from "../collections/namedtuple.mjs";
import { createReferenceFactory, Generic } from "./forms.mjs";
import { checksProtocolsStatically, dataProtocolMessage } from "../../runtime/versions.mjs";

const NOT_PROTOCOL_MEMBERS =
  /^(_is_\w*protocol|__(abstractmethods|annotat\w+|class_getitem|doc|firstlineno|init|module|new|orig_bases|parameters|slots|static_attributes|subclasshook|type_params)__)$/;

const isProtocol = (cls) => classInfo(cls).members.get("_is_protocol") === true;

function readOwnAnnotations(members) {
  return readAnnotations(members, createReferenceFactory(null)) ?? new Map();
}

export function is_protocol(cls) {
  return isClass(cls) && isProtocol(cls) && cls !== Protocol;
}

export function get_protocol_members(cls) {
  if (!is_protocol(cls)) throw new TypeError(`${repr(cls)} is not a Protocol`);
  return frozenset(protocolNames(cls));
}

function protocolNames(cls) {
  const own = classInfo(cls)
    .mro.filter(isProtocol)
    .map((base) => classInfo(base).members);
  const names = own.flatMap((members) => [...members.keys(), ...readOwnAnnotations(members).keys()]);
  return names.filter((name) => !NOT_PROTOCOL_MEMBERS.test(name));
}

/** Undefined if `value` has no such attribute. */
function readProtocolMember(value, name) {
  if (!checksProtocolsStatically) return hasattr(value, name) ? getattr(value, name) : undefined;
  const sources = [isClass(value) ? lookup(value, name) : undefined, lookup(typeOf(value), name)];
  const member = sources.find((source) => source !== undefined);
  return member === undefined ? findAttribute(value, name) : member;
}

function checkRuntimeProtocol(cls) {
  if (lookup(cls, "_is_runtime_protocol")) return;
  throw new TypeError("Instance and class checks can only be used with @runtime_checkable protocols");
}

const ProtocolMeta = defineClass(
  "_ProtocolMeta",
  [ABCMeta],
  (body) => {
    const isMethod = (cls, name) => callable(getattr(cls, name, null));
    const inherited = (cls, other) => lookup(ABCMeta, "__subclasscheck__")(cls, other);
    body.__init__ = (cls, name, bases) => {
      setMember(
        cls,
        "_is_protocol",
        bases.some((base) => classInfo(base).name === "Protocol"),
      );
    };
    body.__call__ = (cls, ...args) => {
      if (isProtocol(cls) && !classInfo(cls).members.has("__init__"))
        throw new TypeError("Protocols cannot be instantiated");
      return instantiate(cls, args);
    };
    body.__instancecheck__ = (cls, value) => {
      if (!isProtocol(cls)) return inherited(cls, typeOf(value));
      checkRuntimeProtocol(cls);
      const has = (name) => {
        const member = readProtocolMember(value, name);
        return member !== undefined && (member !== null || !isMethod(cls, name));
      };
      return protocolNames(cls).every(has) || inherited(cls, typeOf(value));
    };
    body.__subclasscheck__ = (cls, other) => {
      if (!isProtocol(cls) || !lookup(cls, "_is_runtime_protocol")) return inherited(cls, other);
      const names = protocolNames(cls);
      const dataNames = names.filter((name) => !isMethod(cls, name)).sort();
      if (dataNames.length > 0) throw new TypeError(dataProtocolMessage(dataNames.map(repr).join(", ")));
      return names.every((name) => lookup(other, name)) || inherited(cls, other);
    };
  },
  { module: "typing" },
);

export const Protocol = defineClass("Protocol", [Generic], (body) => (body.__slots__ = tupleOf()), {
  module: "typing",
  keywords: { metaclass: ProtocolMeta },
});

export function runtime_checkable(cls) {
  if (!isProtocol(cls))
    throw new TypeError(`@runtime_checkable can be only applied to protocol classes, got ${repr(cls)}`);
  setMember(cls, "_is_runtime_protocol", true);
  return cls;
}

export function supportsProtocol(name, method) {
  return runtime_checkable(defineClass(name, [Protocol], (body) => (body[method] = () => null), { module: "typing" }));
}

/** A base that is not one: `build` makes the class, from a class statement or from a call with a name and fields. */
function classBuilder(name, build) {
  const meta = defineClass(`${name}Meta`, [type], (body) => {
    body.__new__ = (self, className, bases, namespace, options = {}) =>
      className === name && bases.length === 0
        ? createClass(self, name, bases, namespace)
        : build(self, className, bases, namespace, options);
    body.__instancecheck__ = body.__subclasscheck__ = () => {
      throw new TypeError(`${name} does not support instance and class checks`);
    };
    body.__call__ = (cls, ...args) => {
      if (cls !== base) return call(dict, ...args);
      const { total, closed, extra_items, ...named } = takeKeywords(args);
      const annotations = args[1] ? dict(args[1]) : new Map(Object.entries(named));
      return build(meta, args[0], [base], new Map([["__annotations__", annotations]]), { total, closed, extra_items });
    };
  });
  const base = defineClass(name, [], () => {}, { module: "typing", keywords: { metaclass: meta } });
  return base;
}

export const NamedTuple = classBuilder("NamedTuple", (_, name, bases, namespace) => {
  const names = [...readOwnAnnotations(namespace).keys()];
  const first = names.findIndex((field) => namespace.has(field));
  const defaulted = first < 0 ? [] : names.slice(first);
  const late = defaulted.find((field) => !namespace.has(field));
  if (late) throw new TypeError(`Non-default namedtuple field ${late} cannot follow default field ${names[first]}`);
  const defaults = defaulted.map((field) => namespace.get(field));
  const cls = namedtuple(name, names, { defaults, module: namespace.get("__module__") });
  classInfo(cls).qualname = namespace.get("__qualname__") ?? name;
  for (const [key, member] of namespace) {
    if (!names.includes(key) && !["__qualname__", "__classcell__"].includes(key)) setMember(cls, key, member);
  }
  if (bases.includes(Generic)) setMember(cls, "__class_getitem__", new classmethod(genericAlias));
  return cls;
});

export const NoExtraItems = setSentinelModule(sentinel("NoExtraItems", { repr: "typing.NoExtraItems" }), "typing");

export const TypedDict = classBuilder("TypedDict", (meta, name, bases, namespace, options) => {
  const { total = true, closed = null, extra_items = NoExtraItems } = options;
  const ownAnnotations = readOwnAnnotations(namespace);
  const own = [...ownAnnotations];
  const inherited = (key) => bases.flatMap((base) => [...(lookup(base, key) ?? [])]);
  const isRequired = ([, annotation]) => {
    const marker = /^["']?(?:(?:\w+\.)?(?:ReadOnly|Annotated)\[)*(?:\w+\.)?(Required|NotRequired)\[/.exec(str(annotation));
    return marker ? marker[1] === "Required" : total;
  };
  const members = new Map(namespace).set("__total__", total).set("__closed__", closed);
  members.set("__extra_items__", extra_items);
  const annotations = new Map([...inherited("__annotations__"), ...own]);
  const sources = [...bases.map((base) => lookup(base, "__annotations__")), ownAnnotations];
  const strings = sources.flatMap((source) => [...(annotationSources.get(source)?.strings ?? [])]);
  annotationSources.set(annotations, { entries: [], strings: new Map(strings) });
  members.set("__annotations__", annotations);
  const isReadOnly = ([, annotation]) => /^(?:[\w."']+\[)*?(?:\w+\.)?ReadOnly\[/.test(str(annotation));
  const selectors = {
    __required_keys__: isRequired,
    __optional_keys__: (pair) => !isRequired(pair),
    __readonly_keys__: isReadOnly,
    __mutable_keys__: (pair) => !isReadOnly(pair),
  };
  for (const [key, isSelected] of Object.entries(selectors)) {
    const inheritedFields = inherited(key).filter((field) => !ownAnnotations.has(field));
    members.set(key, frozenset([...inheritedFields, ...own.filter(isSelected).map(([field]) => field)]));
  }
  return createClass(meta, name, bases.includes(Generic) ? [Generic, dict] : [dict], members);
});

export function is_typeddict(cls) {
  return cls !== TypedDict && typeOf(cls) === typeOf(TypedDict);
}
