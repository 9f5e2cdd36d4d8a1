export const standardRegistrations = new WeakMap();

/**
 * Registers a type with an abstract class by its full name, so that a port needs that class only if it asks about it.
 */
export function registerAs(cls, abstractName) {
  standardRegistrations.set(cls, abstractName);
}
