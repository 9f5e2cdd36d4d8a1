// What a module needs that may be run as a program.
import { SystemExit } from "../base/errors.mjs";
import { untranslated } from "../base/untranslated.mjs";

/** `__file__` of a module, given its `import.meta`, or of another at a path from there. */
export function fileOf({ url }, relative = "") {
  const path = decodeURIComponent(new URL(relative.split("/").map(encodeURIComponent).join("/"), url).pathname);
  return path.replace(/^\/(?=[A-Z]:)|(?<=.)\/$/g, "");
}

/** Whether Node was started with this module, or with a bundle that has its `name`. */
export function isMain(meta, name) {
  // In a bundle all modules have the bundle's `import.meta`.
  if (meta.url === import.meta.url && !meta.url?.split("/").at(-1).startsWith(`${name}.`)) return false;
  return meta.main === true;
}

/** `__name__`. */
export function moduleName(meta, name) {
  return isMain(meta) ? "__main__" : name;
}

/** Lets a `SystemExit` that nothing catches end the program as it does in Python. */
export function exitAsPython(meta) {
  if (!isMain(meta)) return;
  process.on("uncaughtException", (error) => {
    const code = error instanceof SystemExit ? error.code : error;
    const isStatus = code === null || typeof code === "number" || typeof code === "boolean";
    if (!isStatus) console.error(error instanceof SystemExit ? error.message : error);
    process.exit(isStatus ? Number(code) : 1);
  });
}

/** One of Node's own modules. Elsewhere a port still loads, and fails only where it uses one. */
export function nodeModule(name) {
  const refuse = (_, member) => untranslated(`${member} of ${name}, outside Node`);
  return globalThis.process?.getBuiltinModule?.(name) ?? new Proxy({}, { get: refuse });
}
