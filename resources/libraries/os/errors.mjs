import {
  BlockingIOError,
  BrokenPipeError,
  FileExistsError,
  FileNotFoundError,
  IsADirectoryError,
  NotADirectoryError,
  OSError,
  PermissionError,
} from "../../runtime/index.mjs";
import { errorTexts } from "./errno.mjs";
import { checkOmittedFile } from "./omitted.mjs";

export function strerror(number) {
  return errorTexts[number] ?? `Unknown error ${number}`;
}

/** Runs one of Node's file functions, and raises its failure as Python would. `names` are the paths involved. */
export function systemCall(work, ...names) {
  try {
    return work() ?? null;
  } catch (error) {
    if (typeof error.syscall !== "string") throw error;
    if (error.code === "ENOENT" && error.path !== undefined) checkOmittedFile(String(error.path));
    const classes = {
      EACCES: PermissionError,
      EAGAIN: BlockingIOError,
      EEXIST: FileExistsError,
      EISDIR: IsADirectoryError,
      ENOENT: FileNotFoundError,
      ENOTDIR: NotADirectoryError,
      EPERM: PermissionError,
      EPIPE: BrokenPipeError,
    };
    const paths = names.length > 1 ? [names[0], null, names[1]] : names;
    throw new (classes[error.code] ?? OSError)(-error.errno, strerror(-error.errno), ...paths);
  }
}
