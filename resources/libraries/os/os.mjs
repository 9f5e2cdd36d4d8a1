// The operating system as POSIX has it.
import * as fs from "node:fs";
import {
  NotImplemented,
  NotImplementedError,
  OSError,
  PropertyDict,
  TypeError,
  ValueError,
  bool,
  bufferOf,
  call,
  classmethod,
  defineClass,
  fromBigInt,
  genericAlias,
  isInt,
  isString,
  isinstance,
  lookup,
  set,
  setattr,
  signature,
  textArgument,
  toArray,
  toDouble,
  toFloat,
  toSize,
  tuple,
  unwrap,
} from "../../runtime/index.mjs";
import { utimeTimesError } from "../../runtime/versions.mjs";
import { ABC, abstractmethod } from "../abc/abc.mjs";
import { describeFields, structSequence } from "../collections/namedtuple.mjs";
import { strerror, systemCall } from "./errors.mjs";
import { addOmittedNames } from "./omitted.mjs";
import { checkPath, fsdecode, fsencode, fspath, nativePath } from "./paths.mjs";

export * from "./process.mjs";
export { OSError as error, fsdecode, fsencode, fspath, strerror, unlink as remove, rename as replace };

export const name = "posix";
export const supports_bytes_environ = true;
export const sep = "/";
export const altsep = null;
export const extsep = ".";
export const pathsep = ":";
export const linesep = "\n";
export const curdir = ".";
export const pardir = "..";
export const devnull = "/dev/null";
export const defpath = "/bin:/usr/bin";
export const F_OK = 0;
export const X_OK = 1;
export const W_OK = 2;
export const R_OK = 4;
export const SEEK_SET = 0;
export const SEEK_CUR = 1;
export const SEEK_END = 2;
// Where there is no Node they open nothing, and only have to be distinct.
const OPEN_FLAGS = globalThis.process?.getBuiltinModule
  ? fs.constants
  : { O_RDONLY: 0, O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024 };
export const O_RDONLY = OPEN_FLAGS.O_RDONLY;
export const O_WRONLY = OPEN_FLAGS.O_WRONLY;
export const O_RDWR = OPEN_FLAGS.O_RDWR;
export const O_APPEND = OPEN_FLAGS.O_APPEND;
export const O_CREAT = OPEN_FLAGS.O_CREAT;
export const O_EXCL = OPEN_FLAGS.O_EXCL;
export const O_TRUNC = OPEN_FLAGS.O_TRUNC;

export const PathLike = defineClass(
  "PathLike",
  [ABC],
  (body) => {
    body.__fspath__ = abstractmethod(() => null);
    body.__subclasshook__ = new classmethod((cls, other) =>
      cls === PathLike && lookup(other, "__fspath__") ? true : NotImplemented,
    );
    body.__class_getitem__ = (cls, item) => genericAlias(cls, item);
  },
  { module: "os" },
);

// A view, so that the port and its host see each other's changes.
const variables = globalThis.process?.env ?? {};

class Environment extends PropertyDict {
  set(name, value) {
    variables[textArgument(name)] = textArgument(value);
    return this;
  }
}

export const environ = new Environment(variables, { reserved: new Set() });

export function getenv(key, otherwise = null) {
  return environ.get(textArgument(key)) ?? otherwise;
}
signature(getenv, "key, default=");

export const getcwd = () => globalThis.process?.cwd() ?? "/";
export const getcwdb = () => fsencode(getcwd());

export function urandom(size) {
  if (toSize(size) < 0) throw new ValueError("negative argument not allowed");
  const data = new Uint8Array(toSize(size));
  for (let i = 0; i < data.length; i += 65536) crypto.getRandomValues(data.subarray(i, i + 65536));
  return data;
}

/** Calls `work` with the paths as Node takes them. */
function onPaths(work, ...paths) {
  return systemCall(() => work(...paths.map(nativePath)), ...paths.map(fspath));
}

/** A name from the system, as bytes if the path that led to it was. */
function likePath(path, found) {
  return isString(unwrap(fspath(path))) ? fsdecode(found) : Uint8Array.from(found);
}

/** The last three items are whole seconds, while the attributes of the same names are floats. */
function defineStatResult() {
  const fields = ["st_mode", "st_ino", "st_dev", "st_nlink", "st_uid", "st_gid", "st_size"];
  const times = ["st_atime", "st_mtime", "st_ctime"];
  const cls = structSequence(
    "os",
    "stat_result",
    [...fields, ...times.map((time) => `_${time}`)],
    [...times, "st_atime_ns", "st_mtime_ns", "st_ctime_ns", "st_blksize", "st_blocks", "st_rdev"],
  );
  setattr(cls, "__repr__", (self) => describeFields("os.stat_result", [...fields, ...times], self));
  return cls;
}

export const stat_result = defineStatResult();

function statResult({ mode, ino, dev, nlink, uid, gid, size, atimeNs, mtimeNs, ctimeNs, blksize, blocks, rdev }) {
  const times = [atimeNs, mtimeNs, ctimeNs];
  const seconds = times.map((time) => toFloat(Number(time / 1000000000n) + Number(time % 1000000000n) * 1e-9));
  return call(stat_result, [
    ...[mode, ino, dev, nlink, uid, gid, size].map(fromBigInt),
    ...times.map((time) => fromBigInt(time / 1000000000n)),
    ...seconds,
    ...[...times, blksize, blocks, rdev].map(fromBigInt),
  ]);
}

export function stat(path, { follow_symlinks = true } = {}) {
  if (isInt(path)) return fstat(path);
  checkPath(path, "stat", "bytes, os.PathLike or integer");
  return statResult(
    onPaths((native) => (bool(follow_symlinks) ? fs.statSync : fs.lstatSync)(native, { bigint: true }), path),
  );
}
signature(stat, "path, *, follow_symlinks=");

export const lstat = (path) => stat(checkPath(path, "lstat", "bytes or os.PathLike"), { follow_symlinks: false });
export const fstat = (descriptor) => statResult(systemCall(() => fs.fstatSync(descriptor, { bigint: true })));
export const chdir = (path) => onPaths((native) => process.chdir(native.toString()), path);
export const unlink = (path) => onPaths(fs.unlinkSync, path);
export const rmdir = (path) => onPaths(fs.rmdirSync, path);
export const rename = (source, target) => onPaths(fs.renameSync, source, target);
export const link = (source, target) => onPaths(fs.linkSync, source, target);
export const readlink = (path) =>
  likePath(
    path,
    onPaths((native) => fs.readlinkSync(native, "buffer"), path),
  );
export const close = (descriptor) => systemCall(() => fs.closeSync(descriptor));
export const fsync = (descriptor) => systemCall(() => fs.fsyncSync(descriptor));
export const write = (descriptor, data) => systemCall(() => fs.writeSync(descriptor, bufferOf(data)));
export const isatty = (descriptor) => Boolean(globalThis.process?.[["stdin", "stdout", "stderr"][descriptor]]?.isTTY);

export const ftruncate = (descriptor, length) => systemCall(() => fs.ftruncateSync(descriptor, toSize(length)));
export const fchmod = (descriptor, mode) => systemCall(() => fs.fchmodSync(descriptor, mode));

/** @param {number} descriptor @param {number} length */
export function read(descriptor, length) {
  if (toSize(length) < 0) throw new OSError(22, strerror(22));
  const data = new Uint8Array(toSize(length));
  const byteCount = systemCall(() => fs.readSync(descriptor, data));
  return data.slice(0, byteCount);
}

/** @param {unknown} path @param {number} length */
export function truncate(path, length) {
  return isInt(path) ? ftruncate(path, length) : onPaths((native) => fs.truncateSync(native, toSize(length)), path);
}
signature(truncate, "path, length");

/** POSIX ignores `target_is_directory`. */
export function symlink(source, target, _targetIsDirectory = false) {
  return onPaths(fs.symlinkSync, source, target);
}
signature(symlink, "src, dst, target_is_directory=");

export function open(path, flags, mode = 0o777) {
  return onPaths((native) => fs.openSync(native, flags, mode), path);
}
signature(open, "path, flags, mode=");

export function mkdir(path, mode = 0o777) {
  return onPaths((native) => fs.mkdirSync(native, mode), path);
}
signature(mkdir, "path, mode=");

export function chmod(path, mode, { follow_symlinks = true } = {}) {
  if (!bool(follow_symlinks)) throw new NotImplementedError("chmod: follow_symlinks unavailable on this platform");
  return onPaths((native) => fs.chmodSync(native, mode), path);
}
signature(chmod, "path, mode, *, follow_symlinks=");

export function utime(path, times = null, { ns = undefined, follow_symlinks = true } = {}) {
  if (times !== null && ns !== undefined) {
    throw new ValueError("utime: you may specify either 'times' or 'ns' but not both");
  }
  const given = ns ?? times;
  if (given !== null && !(isinstance(given, tuple) && given.length === 2)) {
    const expected = ns === undefined ? utimeTimesError : "'ns' must be a tuple of two ints";
    throw new TypeError(`utime: ${expected}`);
  }
  const convert = (time) => toDouble(time) / (ns === undefined ? 1 : 1e9);
  const [accessed, modified] = given === null ? [new Date(), new Date()] : toArray(given).map(convert);
  const setTimes = bool(follow_symlinks) ? fs.utimesSync : fs.lutimesSync;
  return onPaths((native) => setTimes(native, accessed, modified), path);
}
signature(utime, "path, times=, *, ns=, follow_symlinks=");

export const supports_dir_fd = set();
export const supports_effective_ids = set();
export const supports_fd = set([stat, truncate]);
export const supports_follow_symlinks = set([stat, utime]);

export function listdir(path = null) {
  const read = (native) => {
    // Unlike readdirSync, this keeps the system's order.
    // @ts-expect-error: Node takes this encoding, and its declarations do not.
    const folder = fs.opendirSync(native, { encoding: "buffer" });
    const names = [];
    for (let entry = folder.readSync(); entry; entry = folder.readSync()) names.push(entry.name);
    folder.closeSync();
    return addOmittedNames(native.toString(), names);
  };
  return onPaths(read, path ?? ".").map((found) => likePath(path ?? ".", found));
}
signature(listdir, "path=");

export function access(path, mode) {
  try {
    return onPaths((native) => fs.accessSync(native, mode), path) ?? true;
  } catch (error) {
    if (error instanceof OSError) return false;
    throw error;
  }
}

export const terminal_size = structSequence("os", "terminal_size", ["columns", "lines"]);

export function get_terminal_size() {
  if (!isatty(1)) throw new OSError(25, strerror(25));
  return call(terminal_size, [process.stdout.columns, process.stdout.rows]);
}
