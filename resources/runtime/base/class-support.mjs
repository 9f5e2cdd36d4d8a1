// What the classes of a typed port need beside JavaScript's own.
import { LookupError } from "./errors.mjs";

export const NotImplemented = new (class NotImplementedType {
  __repr__() {
    return "NotImplemented";
  }
})();

/** @type {(name: string) => PropertyDescriptor & ThisType<any>} */
function createStaticAccessor(name) {
  return {
    get() {
      return this.constructor[name];
    },
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    },
  };
}

// Lets the instances of `cls` read its static members `names`, as Python's read their class's attributes.
/** @type {(cls: any, ...names: string[]) => void} */
export function shareStatics(cls, ...names) {
  for (const name of names) {
    /** @type {(this: any, ...args: unknown[]) => unknown} */
    const callStatic = function (...args) {
      return this.constructor[name](...args);
    };
    const isField = Object.prototype.propertyIsEnumerable.call(cls, name);
    const descriptor = isField ? createStaticAccessor(name) : { value: callStatic, writable: true };
    Object.defineProperty(cls.prototype, name, { ...descriptor, configurable: true });
  }
}

// The result of `read`, or undefined if that raises a LookupError.
/** @type {<T>(read: () => T) => T | undefined} */
export function findItem(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof LookupError) return undefined;
    throw error;
  }
}
