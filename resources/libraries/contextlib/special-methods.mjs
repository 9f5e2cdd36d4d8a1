import { bind, lookup, typeOf } from "../../runtime/index.mjs";

/**
 * Return the special method `name` of `instance`, bound to it, without `inspect.getattr_static`.
 * @param {unknown} instance
 * @param {string} name
 * @param {unknown} fallback
 */
export function _lookup_special(instance, name, fallback) {
  const member = lookup(typeOf(instance), name);
  return member === undefined ? fallback : bind(member, instance, typeOf(instance));
}
