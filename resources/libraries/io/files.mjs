import * as fs from "node:fs";
import {
  IsADirectoryError,
  OSError,
  ValueError,
  bool,
  bufferOf,
  declareClass,
  isInt,
  joinBuffers,
  repr,
  markBuiltin,
  signature,
  textArgument,
  toSize,
  typeName,
  untranslated,
} from "../../runtime/index.mjs";
import { systemCall } from "../os/errors.mjs";
import { fspath, nativePath } from "../os/paths.mjs";
import { BufferedIOBase, sizeLimit, unsupported } from "./base.mjs";
import { TextIOWrapper } from "./text.mjs";

const FILE = Symbol("file");

function fileOf(stream, ability, name) {
  if (stream.closed) throw new ValueError(name ? `${name} of closed file` : "I/O operation on closed file");
  if (ability && !stream[FILE][ability]) unsupported(name);
  return stream[FILE];
}

const fileSize = ({ descriptor }) => fs.fstatSync(descriptor).size;

/** A binary file. Node has no lseek, so the position is kept here; a pipe or terminal has none. */
class BinaryFile extends BufferedIOBase {
  __init__(descriptor, name, mode, closes) {
    const status = systemCall(() => fs.fstatSync(descriptor));
    if (status.isDirectory()) throw new IsADirectoryError(21, "Is a directory", name);
    const position = status.isFile() ? (mode[0] === "a" ? status.size : 0) : null;
    this[FILE] = { descriptor, position, closes, reads: /[r+]/.test(mode), writes: mode !== "rb" };
    Object.assign(this, { name, mode: mode === "wb+" ? "rb+" : mode });
  }

  read(size) {
    const file = fileOf(this, "reads", "read");
    const parts = [];
    for (let left = sizeLimit(size); left > 0;) {
      const part = new Uint8Array(Math.min(left, 65536));
      const count = systemCall(() => fs.readSync(file.descriptor, part, 0, part.length, file.position));
      if (file.position !== null) file.position += count;
      parts.push(part.subarray(0, count));
      left = count && left - count;
    }
    return joinBuffers(parts);
  }

  readline(size) {
    const file = fileOf(this, "reads", "readline");
    if (file.position === null) return super.readline(size);
    const parts = [];
    for (let left = sizeLimit(size); left > 0;) {
      const part = this.read(Math.min(left, 256));
      const length = part.indexOf(10) + 1 || part.length;
      file.position -= part.length - length;
      parts.push(part.subarray(0, length));
      left = length === 0 || part[length - 1] === 10 ? 0 : left - length;
    }
    return joinBuffers(parts);
  }

  write(given) {
    const [data, file] = [bufferOf(given), fileOf(this, "writes", "write")];
    if (this.mode[0] === "a" && file.position !== null) file.position = fileSize(file);
    for (let done = 0; done < data.length;) {
      const count = systemCall(() => fs.writeSync(file.descriptor, data, done, data.length - done, file.position));
      if (file.position !== null) file.position += count;
      done += count;
    }
    return data.length;
  }

  seek(offset, whence = 0) {
    const file = fileOf(this, null, "seek");
    if (file.position === null) unsupported("File or stream is not seekable.");
    const place = toSize(offset) + (whence === 2 ? fileSize(file) : whence === 1 ? file.position : 0);
    if (place < 0) throw new OSError(22, "Invalid argument");
    return (file.position = place);
  }

  truncate(size = null) {
    const { descriptor, position } = fileOf(this, "writes", "truncate");
    systemCall(() => fs.ftruncateSync(descriptor, toSize(size ?? position)));
    return size ?? position;
  }

  close() {
    if (!this.closed && this[FILE].closes) systemCall(() => fs.closeSync(this[FILE].descriptor));
    super.close();
  }

  fileno() {
    return fileOf(this).descriptor;
  }

  readable() {
    return fileOf(this).reads;
  }

  writable() {
    return fileOf(this).writes;
  }

  seekable() {
    return fileOf(this).position !== null;
  }

  __repr__() {
    return `<_io.${typeName(this)} name=${repr(this.name)}>`;
  }
}
declareClass(BinaryFile, "_io");

export class BufferedReader extends BinaryFile {}
declareClass(BufferedReader, "_io");

export class BufferedWriter extends BinaryFile {}
declareClass(BufferedWriter, "_io");

export class BufferedRandom extends BinaryFile {}
declareClass(BufferedRandom, "_io");

function checkMode(mode, encoding, errors, newline) {
  if (/[^rwaxbt+]|(.).*\1/.test(mode)) throw new ValueError(`invalid mode: ${repr(mode)}`);
  if (/b.*t|t.*b/.test(mode)) throw new ValueError("can't have text and binary mode at once");
  if (mode.match(/[rwax]/g)?.length !== 1)
    throw new ValueError("must have exactly one of create/read/write/append mode");
  const extra = Object.entries({ "an encoding": encoding, "an errors": errors, "a newline": newline }).find(
    (pair) => pair[1] !== null,
  );
  if (mode.includes("b") && extra) throw new ValueError(`binary mode doesn't take ${extra[0]} argument`);
}

export function open(
  file,
  mode = "r",
  buffering = -1,
  encoding = null,
  errors = null,
  newline = null,
  closefd = true,
  opener = null,
) {
  const name = isInt(file) ? file : fspath(file);
  checkMode(textArgument(mode, "open() argument 'mode'"), encoding, errors, newline);
  if (opener !== null) untranslated("open() with an opener");
  const [[kind], plus] = [mode.match(/[rwax]/), mode.includes("+") ? "+" : ""];
  const descriptor = isInt(file)
    ? file
    : systemCall(() => fs.openSync(nativePath(name), (kind === "x" ? "wx" : kind) + plus), name);
  const Binary = plus ? BufferedRandom : kind === "r" ? BufferedReader : BufferedWriter;
  const binary = new Binary(descriptor, name, `${kind}b${plus}`, bool(closefd));
  return mode.includes("b")
    ? binary
    : Object.assign(new TextIOWrapper(binary, encoding, errors, newline, buffering === 1), { mode });
}
markBuiltin(open);
signature(open, "file, mode=, buffering=, encoding=, errors=, newline=, closefd=, opener=");
