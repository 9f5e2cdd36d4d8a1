import {
  SystemExit,
  ValueError,
  call,
  frozenset,
  currentException,
  intLimits,
  loadedModules,
  standardInput,
  streams,
  textArgument,
  toSize,
  tuple,
  tupleOf,
  typeOf,
} from "../../runtime/index.mjs";
import { utf8Mode } from "../../runtime/versions.mjs";
import { structSequence } from "../collections/namedtuple.mjs";
import { SimpleNamespace } from "../types/types.mjs";
import {
  attributeFlags,
  builtinModuleNames,
  defaultFlags,
  hashAlgorithm,
  pythonBasePrefix,
  pythonCacheTag,
  pythonExecutable,
  pythonHexVersion,
  pythonPlatform,
  pythonPrefix,
  pythonVersion,
  pythonVersionText,
  standardModuleNames,
} from "./facts.mjs";

export {
  loadedModules as modules,
  pythonBasePrefix as base_prefix,
  pythonExecutable as executable,
  pythonHexVersion as hexversion,
  pythonPrefix as prefix,
  pythonPlatform as platform,
  pythonVersionText as version,
};

function namedValues(name, values, attributes = {}) {
  const cls = structSequence("sys", name, Object.keys(values), Object.keys(attributes));
  return call(cls, [...Object.values(values), ...Object.values(attributes)]);
}

export const version_info = call(
  structSequence("sys", "version_info", ["major", "minor", "micro", "releaselevel", "serial"]),
  pythonVersion,
);
export const implementation = new SimpleNamespace({
  name: "cpython",
  cache_tag: pythonCacheTag,
  version: version_info,
  hexversion: pythonHexVersion,
});
export const builtin_module_names = tuple(builtinModuleNames);
export const stdlib_module_names = frozenset(standardModuleNames);
export const maxsize = 2n ** 63n - 1n;
export const maxunicode = 0x10ffff;
export const byteorder = "little";
export const float_repr_style = "short";
export const argv = globalThis.process?.argv.slice(1) ?? [""];
export const path = [];
export const warnoptions = [];
export const flags = namedValues("flags", { ...defaultFlags, utf8_mode: utf8Mode }, attributeFlags);
export const float_info = namedValues("float_info", {
  max: Number.MAX_VALUE,
  max_exp: 1024,
  max_10_exp: 308,
  min: 2.2250738585072014e-308,
  min_exp: -1021,
  min_10_exp: -307,
  dig: 15,
  mant_dig: 53,
  epsilon: Number.EPSILON,
  radix: 2,
  rounds: 1,
});
export const int_info = namedValues("int_info", {
  bits_per_digit: 30,
  sizeof_digit: 4,
  default_max_str_digits: 4300,
  str_digits_check_threshold: 640,
});
export const hash_info = namedValues("hash_info", {
  width: 64,
  modulus: 2n ** 61n - 1n,
  inf: 314159,
  nan: 0,
  imag: 1000003,
  algorithm: hashAlgorithm,
  hash_bits: 64,
  seed_bits: 128,
  cutoff: 0,
});

export const get_stdin = () => standardInput();
export const get_stdout = () => streams.stdout;
export const get_stderr = () => streams.stderr;
export const set_stdin = (stream) => (streams.stdin = stream);
export const set_stdout = (stream) => (streams.stdout = stream);
export const set_stderr = (stream) => (streams.stderr = stream);
export const __stdout__ = streams.stdout;
export const __stderr__ = streams.stderr;

export function exit(status = null) {
  throw status === null ? new SystemExit() : new SystemExit(status);
}

export const exception = () => currentException.error;
export const exc_info = () => tupleOf(currentException.error && typeOf(currentException.error), currentException.error, null);
export const intern = (text) => textArgument(text, "intern() argument");
export const getdefaultencoding = () => "utf-8";
export const getfilesystemencoding = () => "utf-8";
export const getfilesystemencodeerrors = () => "surrogateescape";
export const audit = () => null;
export const gettrace = () => null;
export const getprofile = () => null;
export const _is_gil_enabled = () => true;
export const is_finalizing = () => false;

const recursion = { limit: 1000 };
export const getrecursionlimit = () => recursion.limit;

export function setrecursionlimit(limit) {
  if (toSize(limit) < 1) throw new ValueError("recursion limit must be greater or equal than 1");
  recursion.limit = toSize(limit);
  return null;
}

export const get_int_max_str_digits = () => intLimits.digits;

export function set_int_max_str_digits(digits) {
  if (digits !== 0 && toSize(digits) < 640) throw new ValueError("maxdigits must be 0 or larger than 640");
  intLimits.digits = toSize(digits);
  return null;
}
