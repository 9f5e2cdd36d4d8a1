// The parts of `annotationlib` that need code objects. `Format` and the rest are the interpreter's.
import { ValueError, bool, formatType, signature, untranslated } from "../../runtime/index.mjs";
import { FORWARDREF_FORMAT, STRING_FORMAT, callAnnotate, evaluateString, getOwnAnnotations } from "../typing/hints.mjs";

export { ForwardRef } from "../typing/forms.mjs";

/** @type {(owner: any, options?: Record<string, any>) => Map<string, any>} */
export function get_annotations(owner, { globals = null, locals = null, eval_str = false, format = 1 } = {}) {
  if (bool(eval_str) && format >= FORWARDREF_FORMAT) {
    throw new ValueError("eval_str=True is only supported with format=Format.VALUE");
  }
  if (Number(format) === 2) throw new ValueError("The VALUE_WITH_FAKE_GLOBALS format is for internal use only");
  if (bool(eval_str) && (globals !== null || locals !== null)) untranslated("the namespaces of get_annotations");
  const annotations = getOwnAnnotations(owner, format);
  /** @param {any} value */
  const convert = (value) => {
    if (typeof value !== "string") return format >= STRING_FORMAT ? formatType(value) : value;
    return bool(eval_str) ? evaluateString(annotations, value) : value;
  };
  return new Map(Array.from(annotations, ([name, value]) => [name, convert(value)]));
}
signature(get_annotations, "obj, *, globals=, locals=, eval_str=, format=");

/** @type {(annotate: any, format: any, options?: {owner?: any}) => Map<string, any>} */
export function call_annotate_function(annotate, format, { owner = null } = {}) {
  return callAnnotate(annotate, format, owner);
}
signature(call_annotate_function, "annotate, format, *, owner=");
