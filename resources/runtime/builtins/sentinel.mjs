// `sentinel`: a unique object with a name.
import { AttributeError, TypeError } from "../base/errors.mjs";
import { builtinType, getter, methods, signature, unwrap } from "../core/registry.mjs";
import { joinTypes, TYPE_EXPRESSION } from "../core/type-expressions.mjs";
import { typeName } from "../core/types.mjs";
import { textArgument } from "./arguments.mjs";
import { findAttribute, noAttribute } from "../core/attributes.mjs";

/** @type {(name: any, options?: {repr?: any}) => any} */
export function sentinel(name, { repr = null } = {}) {
  const fields = { name: textArgument(name, "sentinel() argument 1"), text: unwrap(repr), module: "__main__" };
  if (repr !== null && typeof fields.text !== "string") {
    throw new TypeError(`sentinel() argument 'repr' must be str or None, not ${typeName(repr)}`);
  }
  return Object.assign(Object.create(sentinel.prototype), fields, { [TYPE_EXPRESSION]: "sentinel" });
}
signature(sentinel, "name, /, *, repr=");
builtinType(sentinel, { final: true });

/** The translator supplies the module that Python reads from the calling frame. */
/** @type {(value: any, module: any) => any} */
export function setSentinelModule(value, module) {
  return Object.assign(value, { module });
}

methods(sentinel, {
  __name__: getter(
    (/** @type {any} */ self) => self.name,
    () => {
      throw new AttributeError("readonly attribute");
    },
  ),
  // A getter named `__module__` would hide the module of the class itself.
  __getattribute__: (/** @type {any} */ self, /** @type {string} */ name) =>
    name === "__module__" ? self.module : (findAttribute(self, name) ?? noAttribute(self, name)),
  __repr__: (/** @type {any} */ self) => self.text ?? self.name,
  __reduce__: (/** @type {any} */ self) => self.name,
  __copy__: (/** @type {any} */ self) => self,
  __deepcopy__: (/** @type {any} */ self) => self,
  __or__: joinTypes,
  __ror__: (/** @type {any} */ self, /** @type {any} */ other) => joinTypes(other, self),
});
