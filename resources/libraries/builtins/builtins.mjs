// The built-in names that the run time itself does not have.
import { bool, importModule, signature, textArgument, untranslated } from "../../runtime/index.mjs";
import { open } from "../io/files.mjs";
import { BaseExceptionGroup, ExceptionGroup } from "./exception-groups.mjs";

export { GroupHandler as _GroupHandler } from "./group-handler.mjs";
export { BaseExceptionGroup, ExceptionGroup, open };

export function __import__(name, globals, locals, fromlist = null, level = 0) {
  if (level !== 0) untranslated("a relative __import__");
  const module = importModule(textArgument(name));
  return bool(fromlist) ? module : importModule(name.split(".")[0]);
}
signature(__import__, "name, globals=, locals=, fromlist=, level=");
