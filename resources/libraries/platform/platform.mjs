import * as os from "node:os";
import { tuple, tupleOf } from "../../runtime/index.mjs";
import { pythonVersion } from "../sys/facts.mjs";

export const system = () => os.type().replace("_NT", "");
export const release = () => os.release();
export const version = () => os.version();
export const machine = () => os.machine();
export const node = () => os.hostname();
export const python_implementation = () => "CPython";
export const python_version_tuple = () => tuple(pythonVersion.slice(0, 3).map(String));
export const python_version = () => python_version_tuple().join(".");
export const architecture = () =>
  tupleOf(/64|s390x/.test(os.arch()) ? "64bit" : "32bit", system() === "Linux" ? "ELF" : "");
