// What a port knows of the source of its functions and classes.
import { untranslated } from "../base/untranslated.mjs";
import { getattr } from "./attributes.mjs";
import { signatureOf } from "./calls.mjs";
import { asMethod } from "./descriptors.mjs";
import { builtinType, getter, methods, signatures } from "./registry.mjs";
import { hasDefinitionFlags } from "../versions.mjs";

export function CodeType() {
  untranslated("creating a code object");
}
builtinType(CodeType, { name: "code", final: true });

/** @param {string} name */
function createFieldGetter(name) {
  return getter((/** @type {any} */ self) => self.fields[name] ?? untranslated(`${name} of a code object`));
}

methods(CodeType, {
  co_name: createFieldGetter("co_name"),
  co_filename: createFieldGetter("co_filename"),
  co_argcount: createFieldGetter("co_argcount"),
  co_posonlyargcount: createFieldGetter("co_posonlyargcount"),
  co_kwonlyargcount: createFieldGetter("co_kwonlyargcount"),
  co_varnames: createFieldGetter("co_varnames"),
  co_flags: createFieldGetter("co_flags"),
  __getattr__: (_self, name) => untranslated(`${name} of a code object`),
});

/** `function.__code__`. Its `co_varnames` has the parameters, but not the other local variables. */
export function codeOf(callable) {
  const name = getattr(callable, "__name__");
  const { names, positionalOnly, star, keywordOnly, doubleStar } =
    signatureOf(callable) ?? untranslated(`${name}.__code__`);
  const kinds = { GeneratorFunction: 32, AsyncFunction: 128, AsyncGeneratorFunction: 512 };
  const kind = kinds[callable[Symbol.toStringTag] ?? asMethod(callable)[Symbol.toStringTag]] ?? 0;
  const { doc, owner } = signatures.get(callable);
  const definitionFlags = (doc ? 0x4000000 : 0) | (owner ? 0x8000000 : 0);
  const fields = {
    co_name: name,
    co_argcount: names.length,
    co_posonlyargcount: positionalOnly,
    co_kwonlyargcount: keywordOnly.length,
    co_varnames: Object.freeze([...names, ...keywordOnly.map((each) => each.name), star, doubleStar].filter(Boolean)),
    co_flags: 3 | (star ? 4 : 0) | (doubleStar ? 8 : 0) | kind | (hasDefinitionFlags ? definitionFlags : 0),
  };
  return Object.assign(Object.create(CodeType.prototype), { fields });
}
