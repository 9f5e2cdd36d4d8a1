// The attributes of functions.
import { untranslated } from "../base/untranslated.mjs";
import { id } from "../index.mjs";
import { getattr } from "./attributes.mjs";
import { call } from "./calls.mjs";
import { classInfo } from "./class-info.mjs";
import { codeOf } from "./code.mjs";
import { MethodType } from "./descriptors.mjs";
import { getter, methods, signatures } from "./registry.mjs";
import { BuiltinFunctionType, FunctionType } from "./types.mjs";
import { evaluateAnnotations } from "./annotations.mjs";

const storesByFunction = new WeakMap();

/** A function's `__dict__`. It is kept apart, since JavaScript has its own use for `name` and `length`. */
export function functionAttributes(callable) {
  if (!storesByFunction.has(callable)) storesByFunction.set(callable, Object.create(null));
  return storesByFunction.get(callable);
}

const ASSIGNED = Symbol("assigned");

/** An attribute that may be assigned, as `functools.wraps` does, and until then is worked out. */
function detail(name, initial) {
  const assigned = (callable) => (functionAttributes(callable)[ASSIGNED] ??= new Map());
  return getter(
    (callable) => {
      if (!assigned(callable).has(name))
        assigned(callable).set(name, initial(callable, signatures.get(callable) ?? {}));
      return assigned(callable).get(name);
    },
    (callable, value) => void assigned(callable).set(name, value),
  );
}

function nameOf(callable) {
  return signatures.get(callable)?.name ?? (callable.name || "<lambda>");
}

function positionalDefaults(callable) {
  const { parsed: { names = [] } = {}, defaults = {} } = signatures.get(callable) ?? {};
  const values = names.filter((name) => Object.hasOwn(defaults, name)).map((name) => defaults[name]);
  return values.length > 0 ? Object.freeze(values) : null;
}

function keywordDefaults(callable) {
  const { parsed: { keywordOnly = [] } = {}, defaults = {} } = signatures.get(callable) ?? {};
  const names = keywordOnly.map((each) => each.name).filter((name) => Object.hasOwn(defaults, name));
  return names.length > 0 ? new Map(names.map((name) => [name, defaults[name]])) : null;
}

methods(FunctionType, {
  __name__: detail("name", nameOf),
  __qualname__: detail("qualname", (callable, { qualname, owner }) => {
    return qualname ?? (owner ? `${classInfo(owner).qualname}.${nameOf(callable)}` : nameOf(callable));
  }),
  __module__: detail("module", (_, { module, owner }) => module ?? (owner ? getattr(owner, "__module__") : "__main__")),
  __doc__: detail("doc", (_, { doc }) => doc ?? null),
  __annotations__: detail("annotations", (callable, { annotations }) => {
    const current = functionAttributes(callable)[ASSIGNED].get("annotate") ?? annotations;
    return current ? evaluateAnnotations(current) : new Map();
  }),
  __annotate__: detail("annotate", (_, { annotations }) => annotations ?? null),
  __type_params__: detail("typeParameters", (_, { typeParameters }) => typeParameters ?? Object.freeze([])),
  __code__: detail("code", codeOf),
  __defaults__: getter(positionalDefaults),
  __kwdefaults__: getter(keywordDefaults),
  __closure__: getter(() => untranslated("a function's __closure__")),
  __globals__: getter(() => untranslated("a function's __globals__")),
  __get__: (callable, instance) => (instance === null ? callable : MethodType(callable, instance)),
  __call__: (callable, ...args) => call(callable, ...args),
  __repr__(callable) {
    const { name, owner } = signatures.get(callable) ?? {};
    if (owner && classInfo(owner).kind === "factory") {
      return `<${name.startsWith("__") ? "slot wrapper" : "method"} '${name}' of '${classInfo(owner).name}' objects>`;
    }
    return `<function ${getattr(callable, "__qualname__")} at 0x${id(callable).toString(16)}>`;
  },
});

methods(BuiltinFunctionType, {
  __name__: getter(nameOf),
  __qualname__: getter(nameOf),
  __call__: (callable, ...args) => call(callable, ...args),
  __repr__: (callable) => `<built-in function ${nameOf(callable)}>`,
});
