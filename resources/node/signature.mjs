// Placing Python's positional and keyword arguments as the port's function takes them.
import { camel, plain } from "./names.mjs";

const OPTIONS = /^(opt)?(options?|opts|kwargs|kw|kwds|config|settings|params)(p|in|arg|obj)?$/;
const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`|=>|\.\.\.|[\p{ID_Continue}$]+|\S/gu;
// A parameter with a default, as Babel compiles it.
const COMPILED_DEFAULT =
  /([\w$]+) = arguments\.length > (\d+) && arguments\[\2\] !== [\w ]+ \? arguments\[\2\] : (\{\})?/g;
const known = new WeakMap();

// Splits the tokens inside the bracket that opens at `start` at their outermost commas.
function split(tokens, start) {
  const parts = [[]];
  for (let index = start + 1, depth = 0; index < tokens.length; index++) {
    const token = tokens[index];
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    if (depth < 0) break;
    if (token === "," && depth === 0) parts.push([]);
    else parts.at(-1).push(token);
  }
  return parts.filter((part) => part.length > 0);
}

function read(callable) {
  const source = Function.prototype.toString.call(callable);
  const tokens = source.match(TOKEN).filter((token) => !/^\/[/*]/.test(token));
  let start = tokens.indexOf("(");
  if (tokens[0] === "class") {
    start = tokens.findIndex(
      (token, index) => token === "(" && tokens[index - 1] === "constructor" && tokens[index - 2] !== ".",
    );
    const parent = Object.getPrototypeOf(callable);
    if (start < 0) return parent.prototype ? signatureOf(parent) : { parameters: [], source };
  } else if (tokens[1] === "=>") {
    return { parameters: [{ name: tokens[0] }], source };
  }
  const parameters = split(tokens, start).map((part) =>
    part[0] === "{" ? { keys: split(part, 0).map(([key]) => key) }
    : part[0] === "..." ? { rest: true }
    : { name: part[0], empty: part.slice(1).join("") === "={}" },
  );
  const [ownText] = source.slice(source.indexOf("{")).split(/\bfunction\b/);
  for (const [, name, position, emptyObject] of tokens[0] === "class" ? [] : ownText.matchAll(COMPILED_DEFAULT))
    if (Number(position) === parameters.length) parameters.push({ name, empty: Boolean(emptyObject) });
  return { parameters, source };
}

function signatureOf(callable) {
  if (!known.has(callable)) known.set(callable, read(callable));
  return known.get(callable);
}

export const countParameters = (callable) => signatureOf(callable).parameters.length;

function optionsPosition(parameters, names, keywords) {
  const wanted = new Set([...names, ...Object.keys(keywords)].map(plain));
  return parameters.findIndex(({ keys, name, empty }) =>
    keys ?
      keys.some((key) => wanted.has(plain(key)))
    : name && (empty || OPTIONS.test(plain(name))) && !wanted.has(plain(name)),
  );
}

// Whether the function reads Python's parameter `name` as a member of its own `parameter`.
function readsOption(parameter, name, source) {
  const isCandidate =
    parameter?.name && name && OPTIONS.test(plain(parameter.name)) && plain(parameter.name) !== plain(name);
  return (
    Boolean(isCandidate) &&
    [".", "?."].some((dot) => [name, camel(name)].some((key) => source.includes(parameter.name + dot + key)))
  );
}

// `call.parameters` holds the Python names in order, and `call.star` the position of `*args` among them.
// `binding` may fix the layout, and `spell` gives the key of an option that the function's own text does not show.
export function place(callable, call, args, keywords, binding, spell) {
  const names = call.parameters ?? [];
  const { parameters, source } = signatureOf(callable);
  if (
    binding.options_from === undefined &&
    !call.keywords &&
    args.length === names.length &&
    parameters.length === names.length &&
    parameters.every(({ name }) => name) &&
    !readsOption(parameters.at(-1), names.at(-1), source)
  ) {
    return args;
  }
  let optionsAt = optionsPosition(parameters, names, keywords);
  // A parameter called `options` may simply be the Python parameter in that position, renamed.
  const mayBeRenamed = parameters[optionsAt]?.name && parameters.length === names.length && optionsAt < args.length;
  if (mayBeRenamed && !readsOption(parameters[optionsAt], names[optionsAt], source)) optionsAt = -1;
  optionsAt = binding.options_from ?? optionsAt;
  const placed = [...args];
  /** @type {any[][]} */
  const named = Object.entries(keywords);
  if (optionsAt >= 0 && call.star === undefined) {
    named.unshift(...placed.splice(optionsAt).map((value, index) => [names[optionsAt + index] ?? "", value]));
  }
  const options = {};
  for (const [name, value] of named) {
    let position = parameters.findIndex((parameter) => parameter.name && plain(parameter.name) === plain(name));
    if (position < placed.length && position in placed) position = -1;
    // Python's position will do, unless the port has another of Python's parameters there.
    const occupant = parameters[names.indexOf(name)]?.name;
    const isTaken = occupant && names.some((other) => other !== name && plain(other) === plain(occupant));
    if (position < 0 && call.star === undefined && !isTaken) position = names.indexOf(name);
    if (position >= 0 && (optionsAt < 0 || position < optionsAt || parameters[position]?.name === name)) {
      placed[position] = value;
    } else {
      const listed = parameters[optionsAt]?.keys?.find((key) => plain(key) === plain(name));
      const mentioned = source.includes(name) && !source.includes(camel(name));
      const inferred =
        mentioned || (!names.includes(name) && !source.includes(camel(name))) ? name
        : source.includes(camel(name)) ? camel(name)
        : spell(name);
      options[{ camelCase: camel(name), snake_case: name }[binding.option_keys] ?? listed ?? inferred] = value;
    }
  }
  if (Object.keys(options).length > 0) {
    placed[optionsAt >= 0 ? optionsAt : Math.max(placed.length, call.star === undefined ? names.length : 0)] = options;
  } else if (parameters[optionsAt]?.keys && !(optionsAt in placed)) {
    placed[optionsAt] = {};
  }
  return Array.from(placed);
}
