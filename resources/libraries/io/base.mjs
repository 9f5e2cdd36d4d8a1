import {
  OSError,
  PyObject,
  StopIteration,
  ValueError,
  bool,
  bufferOf,
  bytearray,
  bytes,
  call,
  callMethod,
  declareClass,
  defineClass,
  getattr,
  iter,
  iterate,
  joinBuffers,
  len,
  repr,
  toArray,
  toSize,
} from "../../runtime/index.mjs";

export const UnsupportedOperation = defineClass("UnsupportedOperation", [OSError, ValueError], () => {}, {
  module: "io",
});

export function unsupported(what) {
  throw call(UnsupportedOperation, what);
}

/** A size that may be absent, None or negative, all of which mean no limit. */
export function sizeLimit(size = null) {
  return size === null || toSize(size) < 0 ? Infinity : toSize(size);
}

const CLOSED = Symbol("closed");

export class IOBase extends PyObject {
  get closed() {
    return this[CLOSED] ?? false;
  }

  _checkClosed() {
    if (bool(getattr(this, "closed"))) throw new ValueError("I/O operation on closed file.");
    return null;
  }

  close() {
    if (this[CLOSED]) return;
    try {
      callMethod(this, "flush");
    } finally {
      this[CLOSED] = true;
    }
  }

  flush() {
    this._checkClosed();
  }

  readable() {
    return false;
  }

  writable() {
    return false;
  }

  seekable() {
    return false;
  }

  isatty() {
    return this._checkClosed() ?? false;
  }

  fileno() {
    return unsupported("fileno");
  }

  seek() {
    return unsupported("seek");
  }

  truncate() {
    return unsupported("truncate");
  }

  tell() {
    return callMethod(this, "seek", 0, 1);
  }

  readline(size) {
    const line = [];
    while (line.length < sizeLimit(size) && line.at(-1) !== 10) {
      const [byte] = bufferOf(callMethod(this, "read", 1));
      if (byte === undefined) break;
      line.push(byte);
    }
    return Uint8Array.from(line);
  }

  readlines(hint) {
    const lines = [];
    let left = sizeLimit(hint) || Infinity;
    for (const line of iterate(this)) {
      lines.push(line);
      if ((left -= len(line)) < 0) break;
    }
    return lines;
  }

  writelines(lines) {
    this._checkClosed();
    for (const line of iterate(lines)) callMethod(this, "write", line);
  }

  __iter__() {
    return this._checkClosed() ?? this;
  }

  __next__() {
    const line = callMethod(this, "readline");
    if (len(line) === 0) throw new StopIteration();
    return line;
  }

  __enter__() {
    return this._checkClosed() ?? this;
  }

  __exit__() {
    return callMethod(this, "close");
  }
}
declareClass(IOBase, "io");

export class RawIOBase extends IOBase {
  read(size) {
    if (sizeLimit(size) === Infinity) return callMethod(this, "readall");
    const space = bytearray(size);
    const count = callMethod(this, "readinto", space);
    return count === null ? null : bufferOf(space).slice(0, count);
  }

  readall() {
    return joinBuffers(toArray(iter(() => callMethod(this, "read", 8192) ?? bytes(), bytes())));
  }
}
declareClass(RawIOBase, "io");

export class BufferedIOBase extends IOBase {
  read() {
    return unsupported("read");
  }

  write() {
    return unsupported("write");
  }

  read1(size = -1) {
    return callMethod(this, "read", size);
  }

  readinto(space) {
    const data = callMethod(this, "read", bufferOf(space).length);
    bufferOf(space).set(data);
    return data.length;
  }
}
declareClass(BufferedIOBase, "io");

export class TextIOBase extends IOBase {
  read() {
    return unsupported("read");
  }

  /** @returns {any} */
  readline() {
    return unsupported("readline");
  }

  write() {
    return unsupported("write");
  }

  get encoding() {
    return null;
  }

  get errors() {
    return null;
  }
}
declareClass(TextIOBase, "io");

export function checkNewline(newline) {
  if (![null, "", "\n", "\r", "\r\n"].includes(newline))
    throw new ValueError(`illegal newline value: ${repr(newline)}`);
  return newline;
}

/** Where the line that begins at `start` ends. */
export function lineEnd(text, start, newline) {
  const ending = new RegExp(newline || "\r\n?|\n", "g");
  ending.lastIndex = start;
  return ending.test(text) ? ending.lastIndex : Math.max(text.length, start);
}
