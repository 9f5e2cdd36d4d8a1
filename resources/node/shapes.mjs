// The shapes that an idiomatic port may give to Python's classes: interfaces, factories, and free or static functions.
import { isObject } from "./canonical.mjs";
import { Missing } from "./names.mjs";
import { countParameters } from "./signature.mjs";

/**
 * @import { Names } from "./names.mjs"
 * @typedef {{ callable: Function, owner?: unknown, takesReceiver: boolean, convention: string }} Substitute
 */

const FACTORY_PREFIXES = ["create", "make", "new", "build"];
const FACTORY_METHODS = ["create", "of", "make", "new"];

/** Stands for a class of SOURCE that the port has no value for, such as one that became an interface. */
export class AbsentClass {
  /** @param {string} qualifiedName As "module:Class". */
  constructor(qualifiedName) {
    this.name = qualifiedName.replace(/.*[:.]/, "");
  }
}

export class Shapes {
  /** @param {Names} names */
  constructor(names) {
    this.names = names;
  }

  /**
   * An export of the port's that stands for no top-level name of SOURCE's.
   * @param {string[]} candidates
   */
  findUnclaimedExport(candidates) {
    for (const name of candidates.filter((candidate) => !this.names.isDefinedInPython(candidate))) {
      const value = this.names.findPublicExport(name);
      if (value !== undefined) return { name, value };
    }
    return undefined;
  }

  /**
   * @param {unknown} owner The port's namespace object of the class's name, or an AbsentClass.
   * @param {string} className
   * @returns {Substitute | undefined}
   */
  findFactory(owner, className) {
    for (const name of owner instanceof AbsentClass ? [] : FACTORY_METHODS) {
      const callable = Object(owner)[name];
      if (typeof callable === "function")
        return { callable, owner, takesReceiver: false, convention: `is ${className}.${name}` };
    }
    const { value } = this.findUnclaimedExport(FACTORY_PREFIXES.map((prefix) => `${prefix}_${className}`)) ?? {};
    return typeof value === "function" ?
        { callable: value, takesReceiver: false, convention: `is the factory ${value.name}` }
      : undefined;
  }

  /**
   * For a method that `receiver` lacks.
   * @param {unknown} receiver An instance, a class, or an AbsentClass.
   * @param {string} className
   * @param {string[]} spellings
   * @param {{ isInstance: boolean, parameterCount: number }} method
   * @returns {Substitute | undefined}
   */
  findFunction(receiver, className, spellings, { isInstance, parameterCount }) {
    const owners = [
      isInstance && isObject(receiver) && Object(receiver).constructor,
      this.names.optional(`:${className}`),
    ];
    for (const owner of owners.filter((candidate) => isObject(candidate) && candidate !== Object)) {
      const key = spellings
        .map((name) => this.names.key(owner, name))
        .find((name) => name && Object.hasOwn(owner, name));
      if (key === undefined || typeof owner[key] !== "function") continue;
      const takesReceiver = isInstance && countParameters(owner[key]) > parameterCount;
      return { callable: owner[key], owner, takesReceiver, convention: `is the static function ${className}.${key}` };
    }
    const qualified = spellings.flatMap((name) => [`${className}_${name}`, `${name}_${className}`]);
    const { value } = this.findUnclaimedExport([...qualified, ...spellings]) ?? {};
    if (typeof value !== "function") return undefined;
    const takesReceiver = isInstance && countParameters(value) > parameterCount;
    return { callable: value, takesReceiver, convention: `is the function ${value.name}` };
  }

  /**
   * What a binding's `export` names for a member: a member of `receiver`, or else an export.
   * @param {unknown} receiver
   * @param {string} path
   * @param {boolean} isInstance
   * @returns {Substitute}
   */
  resolveBoundMember(receiver, path, isInstance) {
    const convention = `is ${path}`;
    if (!(receiver instanceof AbsentClass) && path in Object(receiver)) {
      const member = Object(receiver)[path];
      return {
        callable: typeof member === "function" ? member : () => member,
        owner: receiver,
        takesReceiver: false,
        convention,
      };
    }
    const { get, owner } = this.names.resolvePath(path);
    if (typeof get() !== "function") throw new Missing(`is bound to ${path}, which is not a function`);
    return { callable: get(), owner, takesReceiver: isInstance, convention };
  }
}

/**
 * The result of a function that returns `{ isValid, error }` or the like, where Python returns or raises.
 * @param {any} result
 * @param {{ status_field: string, value_field?: string }} binding
 * @param {unknown} expected Python's result, in canonical form.
 */
export function unwrapResult(result, { status_field: statusField, value_field: valueField }, expected) {
  if (!isObject(result) || typeof result[statusField] !== "boolean") return result;
  if (result[statusField]) return valueField ? result[valueField] : expected === true || undefined;
  if (expected === false) return false;
  const error = result.error ?? result.errors?.[0] ?? result.message;
  throw error instanceof Error ? error : new Error(error?.message ?? error);
}
