// `split(text, ",")` for `text.split(",")`, with a short way for the commonest types.
import { hasKeywords, Keywords } from "../base/keywords.mjs";
import { declarationOf } from "../core/registry.mjs";
import { signatureOf } from "../core/calls.mjs";
import { isPlainArray, isPlainDict } from "./kinds.mjs";
import { callMethod } from "../core/attributes.mjs";
import { str } from "./str.mjs";
import { dict } from "./dict.mjs";

function tableMethod(cls, name) {
  const member = declarationOf(cls).members[name];
  const run = typeof member === "function" ? member : undefined;
  const { required = 1, names } = signatureOf(run) ?? {};
  return { run, least: required - 1, most: !run ? -1 : names ? names.length - 1 : Infinity };
}

// A tuple refuses the push. Asking first whether it is one would cost more than the push.
function appendItem(list, ...args) {
  if (args.length === 1 && isPlainArray(list) && !(args[0] instanceof Keywords)) {
    try {
      list.push(args[0]);
      return null;
    } catch {
      // Refused below, in Python's words.
    }
  }
  return callMethod(list, "append", ...args);
}

/** Calling the method `name`, as a function that takes the object first. */
export function method(name) {
  if (name === "append") return appendItem;
  const { run: ofText, least: textLeast, most: textMost } = tableMethod(str, name);
  const { run: ofDict, least: dictLeast, most: dictMost } = tableMethod(dict, name);
  return (value, ...args) => {
    if (typeof value === "string") {
      if (args.length >= textLeast && args.length <= textMost && !hasKeywords(args)) return ofText(value, ...args);
    } else if (args.length >= dictLeast && args.length <= dictMost && isPlainDict(value) && !hasKeywords(args)) {
      return ofDict(value, ...args) ?? null;
    }
    return callMethod(value, name, ...args);
  };
}
