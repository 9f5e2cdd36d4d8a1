import { loadedModules, moduleSpec, signature, textArgument, untranslated } from "../../runtime/index.mjs";
import { installedModules } from "./installed.mjs";

/** Whether the module was there when the port was written. */
export function find_spec(name) {
  const isLoaded = loadedModules.has(textArgument(name));
  if (!isLoaded && name.includes(".")) untranslated(`looking for the module ${name}`);
  return isLoaded || installedModules.includes(name) ? moduleSpec(name, name.replace(/\.?[^.]*$/, "")) : null;
}
signature(find_spec, "name, package=");
