// The versions are those that were installed when the port was written.
import { ModuleNotFoundError, declareClass, signature, str, textArgument } from "../../runtime/index.mjs";
import { installedVersions } from "./installed.mjs";

export class PackageNotFoundError extends ModuleNotFoundError {
  __str__() {
    return `No package metadata was found for ${str(this.args[0])}`;
  }
}
declareClass(PackageNotFoundError, "importlib.metadata");

export function version(name) {
  const key = textArgument(name)
    .replace(/[-_.]+/g, "-")
    .toLowerCase();
  if (!Object.hasOwn(installedVersions, key)) throw new PackageNotFoundError(name);
  return installedVersions[key];
}
signature(version, "distribution_name");
