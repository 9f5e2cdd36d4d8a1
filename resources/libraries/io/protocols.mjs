// The structural types for objects with a `read` or a `write` method.
import { classmethod, defineClass, genericAlias, lookup, NotImplemented, tupleOf } from "../../runtime/index.mjs";
import { ABCMeta, abstractmethod } from "../abc/abc.mjs";

/** @param {string} className @param {string} methodName */
function defineProtocol(className, methodName) {
  const fill = (/** @type {Record<string, unknown>} */ body) => {
    body.__slots__ = tupleOf();
    body[methodName] = abstractmethod(() => null);
    body.__class_getitem__ = new classmethod(genericAlias);
    body.__subclasshook__ = new classmethod((/** @type {unknown} */ cls, /** @type {unknown} */ other) =>
      cls === protocol && lookup(other, methodName) ? true : NotImplemented,
    );
  };
  /** @type {unknown} */
  const protocol = defineClass(className, [], fill, { module: "io", keywords: { metaclass: ABCMeta } });
  return protocol;
}

export const Reader = defineProtocol("Reader", "read");
export const Writer = defineProtocol("Writer", "write");
