// Keyword arguments.

/** Keyword arguments, as the last argument of a call. */
export class Keywords {
  static {
    Object.setPrototypeOf(this.prototype, null); // So that any name is an ordinary key, `__proto__` too.
  }
}

/** @type {(named: any) => any} */
export function keywords(named) {
  /** @type {any} */
  const made = new Keywords();
  for (const name in named) made[name] = named[name];
  return made;
}

/** @type {(args: readonly any[]) => boolean} */
export function hasKeywords(args) {
  const last = args.length > 0 ? args[args.length - 1] : null;
  return typeof last === "object" && last !== null && Object.getPrototypeOf(last) === Keywords.prototype;
}

/** Removes the keyword arguments from the end of `args`, and returns them. */
/** @type {(args: any[]) => any} */
export function takeKeywords(args) {
  return hasKeywords(args) ? args.pop() : {};
}
