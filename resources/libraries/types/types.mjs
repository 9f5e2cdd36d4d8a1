import {
  AsyncGeneratorType,
  AttributeError,
  BuiltinFunctionType,
  CodeType,
  CoroutineType,
  Ellipsis,
  FunctionType,
  GeneratorType,
  GenericAlias,
  MethodType,
  ModuleType,
  NoneType,
  NotImplemented,
  PyObject,
  TypeError,
  UnionType,
  at,
  bitOr,
  builtinType,
  call,
  callMethod,
  checkCount,
  classInfo,
  classMethod,
  contains,
  declareClass,
  defineClass,
  dict,
  eq,
  genericAlias,
  guardRepr,
  hasattr,
  hash,
  isClass,
  isinstance,
  iter,
  len,
  methods,
  property,
  repr,
  reversed,
  signature,
  special,
  str,
  takeKeywords,
  toArray,
  tuple,
  typeName,
  typeOf,
  untranslated,
  vars,
} from "../../runtime/index.mjs";
import { registerAs } from "../abc/registrations.mjs";
import { hasHashableProxies, takesNamespaceMapping } from "../../runtime/versions.mjs";

const MAPPING = Symbol("mapping");

export function MappingProxyType(mapping) {
  if (!special(mapping, "__getitem__") || Array.isArray(mapping)) {
    throw new TypeError(`mappingproxy() argument must be a mapping, not ${typeName(mapping)}`);
  }
  return Object.create(MappingProxyType.prototype, { [MAPPING]: { value: mapping } });
}
builtinType(MappingProxyType, { name: "mappingproxy", final: true });
registerAs(MappingProxyType, "collections.abc.Mapping");
methods(MappingProxyType, {
  __getitem__: (self, key) => at(self[MAPPING], key),
  __contains__: (self, key) => contains(self[MAPPING], key),
  __iter__: (self) => iter(self[MAPPING]),
  __reversed__: (self) => reversed(self[MAPPING]),
  __len__: (self) => len(self[MAPPING]),
  __eq__: (self, other) => eq(self[MAPPING], other),
  __or__: (self, other) => bitOr(self[MAPPING], other?.[MAPPING] ?? other),
  __ror__: (self, other) => bitOr(other, self[MAPPING]),
  __repr__: (self) => `mappingproxy(${repr(self[MAPPING])})`,
  __str__: (self) => str(self[MAPPING]),
  __hash__: hasHashableProxies ? (self) => hash(self[MAPPING]) : null,
  __class_getitem__: classMethod(genericAlias),
  get: (self, key, otherwise = null) => callMethod(self[MAPPING], "get", key, otherwise),
  keys: (self) => callMethod(self[MAPPING], "keys"),
  values: (self) => callMethod(self[MAPPING], "values"),
  items: (self) => callMethod(self[MAPPING], "items"),
  copy: (self) => callMethod(self[MAPPING], "copy"),
});

export class SimpleNamespace extends PyObject {
  __init__(...args) {
    // The run time itself passes the attributes as a plain object.
    const attributes = args[0]?.constructor === Object ? args.shift() : takeKeywords(args);
    if (args.length > 0 && !takesNamespaceMapping) throw new TypeError("no positional arguments expected");
    checkCount("SimpleNamespace", args, 0, 1);
    Object.assign(this, Object.fromEntries(dict(...args)), attributes);
  }

  __replace__(changes = {}) {
    return Object.assign(call(typeOf(this)), this, changes);
  }

  __eq__(other) {
    return isinstance(other, SimpleNamespace) ? eq(vars(this), vars(other)) : NotImplemented;
  }

  __repr__() {
    const name = typeOf(this) === SimpleNamespace ? "namespace" : typeName(this);
    const shown = () => Array.from(vars(this), ([key, value]) => `${key}=${repr(value)}`).join(", ");
    return guardRepr(this, `${name}(...)`, () => `${name}(${shown()})`);
  }
}
declareClass(SimpleNamespace, "types", { __init__: "*args, **kwargs", __replace__: "**changes" });

/** A property that its class does not have, so that the metaclass's `__getattr__` answers there. */
export class DynamicClassAttribute extends property {
  __get__(instance) {
    if (instance === null) throw new AttributeError();
    return super.__get__(instance);
  }
}
declareClass(DynamicClassAttribute, "types");

export const EllipsisType = typeOf(Ellipsis);
export const NotImplementedType = typeOf(NotImplemented);


/** A type whose instances a port never makes. Code may still ask whether something is one. */
function absentType(name) {
  function create() {
    untranslated(`creating a ${name} object`);
  }
  return builtinType(create, { name, final: true });
}

export const FrameType = absentType("frame");
export const TracebackType = absentType("traceback");

export function new_class(name, bases = [], named = null, fill = null) {
  const run = (body) => {
    const namespace = new Map();
    if (fill !== null) call(fill, namespace);
    Object.assign(body, Object.fromEntries(namespace));
  };
  return defineClass(name, toArray(bases), run, { module: "types", keywords: Object.fromEntries(named ?? []) });
}
signature(new_class, "name, bases=, kwds=, exec_body=");

export {
  AsyncGeneratorType,
  CoroutineType,
  BuiltinFunctionType,
  FunctionType,
  GeneratorType,
  GenericAlias,
  MethodType,
  ModuleType,
  NoneType,
  UnionType,
};
export { CodeType, BuiltinFunctionType as BuiltinMethodType, FunctionType as LambdaType };

export function resolve_bases(bases) {
  const isAlias = (base) => !isClass(base) && hasattr(base, "__mro_entries__");
  if (!bases.some(isAlias)) return bases;
  return tuple(bases.flatMap((base) => (isAlias(base) ? callMethod(base, "__mro_entries__", bases) : [base])));
}

export function get_original_bases(cls) {
  if (!isClass(cls)) throw new TypeError(`Expected an instance of type, not ${repr(typeName(cls))}`);
  return classInfo(cls).members.get("__orig_bases__") ?? tuple(classInfo(cls).bases);
}
signature(get_original_bases, "cls, /");
