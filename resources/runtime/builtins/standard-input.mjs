// `input` and standard input. It is the one part of the built-ins that needs Node, which alone can read and wait.
import { sliceCodePoints } from "../base/code-points.mjs";
import { EOFError, StopIteration } from "../base/errors.mjs";
import { readSync } from "node:fs";
import { callMethod } from "../core/attributes.mjs";
import { toArray } from "../core/iteration.mjs";
import { declareClass } from "../core/registry.mjs";
import { streams } from "./console.mjs";
import { str } from "./str.mjs";

class StandardInput {
  #pending = "";
  #ended = false;
  #decoder = new TextDecoder();

  constructor() {
    Object.assign(this, { name: "<stdin>", encoding: "utf-8", errors: "strict", mode: "r", closed: false });
  }

  #fill() {
    const chunk = new Uint8Array(65536);
    let count = 0;
    try {
      count = readSync(0, chunk);
    } catch (error) {
      if (error.code === "EAGAIN") return;
      if (error.code !== "EOF") throw error;
    }
    this.#ended = count === 0;
    this.#pending += this.#decoder.decode(chunk.subarray(0, count), { stream: !this.#ended });
  }

  #take(units) {
    const text = this.#pending.slice(0, units);
    this.#pending = this.#pending.slice(text.length);
    return text;
  }

  read(size = -1) {
    const wanted = size === null || size < 0 ? Infinity : size;
    while (!this.#ended && this.#pending.length < wanted) this.#fill();
    return this.#take(sliceCodePoints(this.#pending, 0, wanted).length);
  }

  readline() {
    while (!this.#ended && !this.#pending.includes("\n")) this.#fill();
    return this.#take(this.#pending.indexOf("\n") + 1 || Infinity);
  }

  readlines() {
    return toArray(this);
  }

  __iter__() {
    return this;
  }

  __next__() {
    const line = this.readline();
    if (line === "") throw new StopIteration();
    return line;
  }

  __enter__() {
    return this;
  }

  __exit__() {}

  close() {}

  fileno() {
    return 0;
  }

  isatty() {
    return Boolean(globalThis.process?.stdin.isTTY);
  }
}
declareClass(StandardInput, "_io", {}, { name: "TextIOWrapper", standsFor: /^_?io\.(TextIOWrapper|(Text)?IOBase)$/ });

// What `sys.stdin` is.
export function standardInput() {
  return streams.stdin === undefined ? (streams.stdin = new StandardInput()) : streams.stdin;
}

export function input(prompt = "") {
  if (prompt !== "") callMethod(streams.stdout, "write", str(prompt));
  const line = callMethod(standardInput(), "readline");
  if (line === "") throw new EOFError("EOF when reading a line");
  return line.replace(/\n$/, "");
}
