// Placing the arguments that the port gives to one of the tests' functions as Python passed them.
import { plain } from "./names.mjs";

/**
 * Separates the keyword arguments, which the port may give in an options object or, for `**`, by position.
 * @param {unknown[]} args The port's.
 * @param {string[]} parameters Python's, such as "a", "b=", "*args" and "**more".
 * @param {any[][]} recordedCalls The canonical value of each parameter, in each call that Python made.
 * @returns {[positional: unknown[], keywords: Record<string, unknown>]}
 */
export function splitKeywords(args, parameters, recordedCalls) {
  const [star, doubleStar] = [/^\*\w/, /^\*\*/].map((pattern) => parameters.findIndex((part) => pattern.test(part)));
  const layouts = recordedCalls.map((values) => ({
    positional:
      star < 0 ?
        values.slice(0, doubleStar < 0 ? undefined : doubleStar)
      : [...values.slice(0, star), ...values[star][2]],
    /** @type {string[]} */
    keywords:
      doubleStar < 0 ?
        []
      : values[doubleStar][2].filter((/** @type {unknown} */ _, /** @type {number} */ index) => index % 2 === 0),
  }));
  const names = [...parameters.map((part) => part.replace("=", "")), ...layouts.flatMap(({ keywords }) => keywords)];
  const last = args.at(-1);
  const options = last?.constructor === Object ? Object.entries(last) : [];
  const named = options.map(([key, value]) => [names.find((name) => plain(name) === plain(key)), value]);
  const takesObject = layouts.some(({ positional }) => /^(map|obj)$/.test(positional[args.length - 1]?.[0]));
  if (named.length > 0 && named.every(([name]) => name) && !takesObject)
    return [args.slice(0, -1), Object.fromEntries(named)];
  const fitting = layouts.filter(({ positional, keywords }) => positional.length + keywords.length === args.length);
  if (fitting.length === 0 || fitting.some(({ keywords }) => keywords.length === 0)) return [args, {}];
  const [{ positional, keywords }] = fitting;
  return [
    args.slice(0, positional.length),
    Object.fromEntries(keywords.map((name, index) => [name, args[positional.length + index]])),
  ];
}
