import { ImportError, TypeError, importModule, repr, signature, textArgument } from "../../runtime/index.mjs";

export { _list_modules } from "./absent.mjs";

export function import_module(name, anchor = null) {
  const dots = /^\.*/.exec(textArgument(name))[0].length;
  if (dots === 0) return importModule(name);
  if (!anchor) throw new TypeError(`the 'package' argument is required to perform a relative import for ${repr(name)}`);
  const parts = anchor.split(".");
  if (dots > parts.length) throw new ImportError("attempted relative import beyond top-level package");
  return importModule([...parts.slice(0, parts.length - dots + 1), name.slice(dots)].filter(Boolean).join("."));
}
signature(import_module, "name, package=");

export const invalidate_caches = () => null;
