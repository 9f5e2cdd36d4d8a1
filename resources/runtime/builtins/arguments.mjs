// Checks of arguments that several built-ins share.
import { TypeError } from "../base/errors.mjs";
import { Keywords, takeKeywords } from "../base/keywords.mjs";
import { declarationOf, Member, signature, signatures, unwrap } from "../core/registry.mjs";
import { typeName } from "../core/types.mjs";
import { acceptsAnyFlag, qualifiesResultErrors } from "../versions.mjs";
import { bool } from "./comparisons.mjs";
import { toIndex } from "./numbers.mjs";
import { checkSupportedKeyword } from "../core/unsupported.mjs";

// For a function that takes a varying number of arguments and no keywords.
export function checkCount(name, args, least, most) {
  for (const keyword in args.at(-1) instanceof Keywords ? takeKeywords(args) : null) {
    checkSupportedKeyword(name, keyword);
    throw new TypeError(`${name}() takes no keyword arguments`);
  }
  if (args.length >= least && args.length <= most) return;
  const [limit, count] = args.length < least ? ["least", least] : ["most", most];
  throw new TypeError(`${name} expected at ${limit} ${count} argument${count === 1 ? "" : "s"}, got ${args.length}`);
}

// The plain string in an argument that must be a str.
export function textArgument(value, description = "") {
  const text = unwrap(value);
  if (typeof text === "string") return text;
  const kind = value === null && description !== "" ? "None" : typeName(value);
  throw new TypeError(`${description} must be str, not ${kind}`.trimStart());
}

// Gives the methods of a type that have no signature their JavaScript parameters as one, all positional, so that a
// call with too many arguments or with keywords is refused. A rest parameter takes whatever comes.
export function signMethods(type) {
  for (const [name, member] of Object.entries(declarationOf(type).members)) {
    const method = member instanceof Member ? member.kind !== "getter" && member.functions[0] : member;
    if (typeof method !== "function") continue;
    if (!signatures.has(method)) signByParameters(method);
    if (signatures.has(method)) Object.assign(signatures.get(method), { name, owner: type });
  }
}

// Gives `method` the parameters that `model` lists. Only their number counts, which a minifier keeps.
export function signByParameters(method, model = method) {
  const listed = /^[\w$]+(?=\s*=>)|(?<=\()[^)]*/.exec(model)[0].replace(/\{.*\}/s, "self");
  if (listed.includes("...")) return method;
  const parameters = listed.match(/[\w$][^,]*/g).map((each) => each.replace(/\s|(?<==).*/gs, ""));
  return signature(method, [...parameters, "/"].join(", "));
}

// The error for a special method of `self` that returned `result` instead of `expected`, such as "an int".
export function createResultError(self, method, expected, result, unqualifiedMessage) {
  const qualified = `${typeName(self)}.${method}() must return ${expected}, not ${typeName(result)}`;
  return new TypeError(qualifiesResultErrors ? qualified : unqualifiedMessage);
}

// An argument such as `reverse`, which older interpreters take only as an integer.
export function toFlag(value) {
  return acceptsAnyFlag ? bool(value) : toIndex(value) !== 0;
}
