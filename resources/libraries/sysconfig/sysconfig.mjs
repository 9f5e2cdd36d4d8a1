// The build configuration of the interpreter that the port was written for, without its installation paths.
import { signature, textArgument, untranslated } from "../../runtime/index.mjs";
import { configVariables, pathVariableNames, platformName, shortVersion } from "./facts.mjs";

/** @param {any} name */
export function get_config_var(name) {
  const key = textArgument(name);
  if (pathVariableNames.includes(key)) untranslated(`the configuration variable ${key}, which holds a path`);
  return Object.hasOwn(configVariables, key) ? configVariables[key] : null;
}
signature(get_config_var, "name");

export function get_platform() {
  return platformName;
}

export function get_python_version() {
  return shortVersion;
}
