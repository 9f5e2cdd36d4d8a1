// `print`, `input` and the standard streams.
import { textLength } from "../base/code-points.mjs";
import { TypeError } from "../base/errors.mjs";
import { takeKeywords } from "../base/keywords.mjs";
import { callMethod } from "../core/attributes.mjs";
import { iterate } from "../core/iteration.mjs";
import { declareClass, signature, unwrap } from "../core/registry.mjs";
import { typeName } from "../core/types.mjs";
import { textArgument } from "./arguments.mjs";
import { bufferOf } from "./buffers.mjs";
import { bool } from "./comparisons.mjs";
import { isString } from "./kinds.mjs";
import { str } from "./str.mjs";

const UNFINISHED = Symbol("unfinished line");

// Standard output or standard error. Where there is no process, whole lines go to the console.
class StandardOutput {
  constructor(name) {
    this.name = `<${name}>`;
    Object.assign(this, { encoding: "utf-8", errors: "strict", mode: "w", closed: false });
    this[UNFINISHED] = "";
  }

  write(given) {
    const text = textArgument(given, "write() argument");
    const stream = globalThis.process?.[this.name.slice(1, -1)];
    if (stream) {
      stream.write(text);
    } else {
      const lines = (this[UNFINISHED] + text).split("\n");
      this[UNFINISHED] = lines.pop();
      for (const line of lines) (this.name === "<stdout>" ? console.log : console.error)(line);
    }
    return textLength(text);
  }

  writelines(lines) {
    for (const line of iterate(lines)) this.write(line);
  }

  flush() {}

  __enter__() {
    return this;
  }

  __exit__() {}

  close() {}

  fileno() {
    return this.name === "<stdout>" ? 1 : 2;
  }

  isatty() {
    return Boolean(globalThis.process?.[this.name.slice(1, -1)]?.isTTY);
  }

  readable() {
    return false;
  }

  writable() {
    return true;
  }

  seekable() {
    return false;
  }

  // Takes bytes.
  get buffer() {
    return new BinaryOutput(this.name.slice(1, -1));
  }
}
declareClass(StandardOutput, "_io", {}, { name: "TextIOWrapper", standsFor: /^_?io\.(TextIOWrapper|(Text)?IOBase)$/ });

class BinaryOutput {
  #name;

  constructor(name) {
    this.#name = name;
  }

  write(data) {
    globalThis.process[this.#name].write(bufferOf(data));
    return bufferOf(data).length;
  }

  flush() {}
}
declareClass(BinaryOutput, "_io", {}, { name: "BufferedWriter", standsFor: /^_?io\.(BufferedWriter|(Buffered)?IOBase)$/ });

// What `sys.stdout` and `sys.stderr` are. `standard-input.mjs` supplies `stdin` when it is first asked for.
export const streams = { stdout: new StandardOutput("stdout"), stderr: new StandardOutput("stderr"), stdin: undefined };

function printOption(value, name, usual) {
  if (value === undefined || value === null) return usual;
  if (!isString(unwrap(value))) throw new TypeError(`${name} must be None or a string, not ${typeName(value)}`);
  return unwrap(value);
}

export function print(...values) {
  const options = takeKeywords(values);
  const [separator, end] = [printOption(options.sep, "sep", " "), printOption(options.end, "end", "\n")];
  const file = options.file ?? streams.stdout;
  if (file === null) return null;
  if (
    file instanceof StandardOutput &&
    values.every((value) => typeof value !== "object" && typeof value !== "function")
  ) {
    file.write(values.map((value) => str(value)).join(separator) + end);
  } else {
    // Piece by piece, since a `__str__` may print or fail, and a file may count its writes.
    values.forEach((value, i) => {
      if (i > 0) callMethod(file, "write", separator);
      callMethod(file, "write", str(value ?? null));
    });
    callMethod(file, "write", end);
  }
  if (bool(options.flush ?? false)) callMethod(file, "flush");
  return null;
}
signature(print, "*args, sep=, end=, file=, flush=");
