// Frames that say where the port's JavaScript is running. They have no variables.
import { CodeType, defineClass, untranslated } from "../../runtime/index.mjs";

const MAX_FRAMES = 200;
// V8 writes `at name (location:line:column)`, and other engines `name@location:line:column`.
const STACK_LINE = /^\s*(?:at (?:async )?(?:(.+?) \()?|(.*?)@)(.+):(\d+):\d+\)?$/;

const Frame = defineClass(
  "frame",
  [],
  (/** @type {Record<string, unknown>} */ body) => {
    body.__getattr__ = (/** @type {unknown} */ _self, /** @type {string} */ name) => untranslated(`${name} of a frame`);
  },
  { module: "builtins" },
);

/** The callers of this function, innermost first, without those in the helper module. */
export function listCallers() {
  const limit = Reflect.get(Error, "stackTraceLimit");
  Reflect.set(Error, "stackTraceLimit", MAX_FRAMES);
  const stack = new Error().stack ?? "";
  Reflect.set(Error, "stackTraceLimit", limit);
  const callers = stack.split("\n").flatMap((text) => {
    const [, name, otherName, file, line] = STACK_LINE.exec(text) ?? [];
    return file ? [{ name: name || otherName || "<module>", file, line: Number(line) }] : [];
  });
  const outside = callers.filter(({ file }) => file !== callers[0]?.file);
  return outside.length > 0 ? outside : callers.slice(2); // In a bundle, all code is in one file.
}

export function currentframe() {
  let frame = null;
  for (const { name, file, line } of listCallers().reverse()) {
    const fields = { co_name: name, co_filename: file.startsWith("file:") ? decodeURIComponent(new URL(file).pathname) : file };
    const code = Object.assign(Object.create(CodeType.prototype), { fields });
    frame = Object.assign(Object.create(Frame.prototype), { f_back: frame, f_code: code, f_lineno: line });
  }
  return frame;
}
