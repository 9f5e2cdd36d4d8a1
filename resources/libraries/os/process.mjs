// The identity and limits of the running process.
import * as nodeOs from "node:os";
import { call, signature, toSize } from "../../runtime/index.mjs";
import { structSequence } from "../collections/namedtuple.mjs";

export const EX_OK = 0;
export const EX_USAGE = 64;
export const EX_DATAERR = 65;
export const EX_NOINPUT = 66;
export const EX_NOUSER = 67;
export const EX_NOHOST = 68;
export const EX_UNAVAILABLE = 69;
export const EX_SOFTWARE = 70;
export const EX_OSERR = 71;
export const EX_OSFILE = 72;
export const EX_CANTCREAT = 73;
export const EX_IOERR = 74;
export const EX_TEMPFAIL = 75;
export const EX_PROTOCOL = 76;
export const EX_NOPERM = 77;
export const EX_CONFIG = 78;

export const getpid = () => globalThis.process?.pid ?? 1;
export const getppid = () => process.ppid;
export const getuid = () => process.getuid?.();
export const geteuid = () => process.geteuid?.();
export const getgid = () => process.getgid?.();
export const getegid = () => process.getegid?.();
export const cpu_count = () => nodeOs.cpus().length || nodeOs.availableParallelism();
export const process_cpu_count = () => nodeOs.availableParallelism();

/** @param {unknown} mask */
export function umask(mask) {
  return process.umask(toSize(mask) & 0o777);
}
signature(umask, "mask, /");

export const uname_result = structSequence("posix", "uname_result", [
  "sysname",
  "nodename",
  "release",
  "version",
  "machine",
]);

export function uname() {
  return call(uname_result, [nodeOs.type(), nodeOs.hostname(), nodeOs.release(), nodeOs.version(), nodeOs.machine()]);
}
