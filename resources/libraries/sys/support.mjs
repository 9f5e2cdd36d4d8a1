// What the libraries' Python code imports as `_port_support`: the version table, and parts of the run time.
import { compiledTypeNames } from "../../runtime/core/types.mjs";

export * from "../../runtime/versions.mjs";
export { getCallSite as _get_call_site, typeName as _get_type_name, untranslated as _untranslated } from "../../runtime/index.mjs";

/**
 * @param {object} cls A class that is compiled in CPython, whose error messages therefore include its module.
 * @param {string} qualifiedName
 */
export function _set_type_name(cls, qualifiedName) {
  compiledTypeNames.set(cls, qualifiedName);
  return null;
}
