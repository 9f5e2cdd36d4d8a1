import {
  ValueError,
  bool,
  bufferOf,
  callMethod,
  declareClass,
  decode,
  encode,
  encodingName,
  getattr,
  hasattr,
  methods,
  repr,
  textArgument,
  textLength,
} from "../../runtime/index.mjs";
import { preferredEncodingName } from "../../runtime/versions.mjs";
import { TextIOBase, checkNewline, lineEnd, sizeLimit, unsupported } from "./base.mjs";
import { takeText } from "./memory.mjs";

const WRAPPING = Symbol("wrapping");

function wrappingOf(stream, ability) {
  const wrapping = stream[WRAPPING];
  if (wrapping.buffer === null) throw new ValueError("underlying buffer has been detached");
  if (ability && (stream._checkClosed() ?? !bool(callMethod(wrapping.buffer, ability)))) unsupported(`not ${ability}`);
  return wrapping;
}

/** The encoding for text after the start of a file, which has no byte order mark. */
function withoutMark(encoding) {
  return { "utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le" }[encodingName(encoding)] ?? encoding;
}

/** Decodes all that is left of the buffer, once what was decoded before has been taken. */
function decoded(stream) {
  const wrapping = wrappingOf(stream, "readable");
  if (wrapping.position >= wrapping.text.length) {
    const text = decode(bufferOf(callMethod(wrapping.buffer, "read")), wrapping.encoding, wrapping.errors);
    Object.assign(wrapping, { text, position: 0 });
  }
  return wrapping;
}

/** Gives the buffer back what was decoded but not taken. */
function unread(wrapping) {
  const rest = encode(wrapping.text.slice(wrapping.position), withoutMark(wrapping.encoding), wrapping.errors);
  if (rest.length > 0) callMethod(wrapping.buffer, "seek", -rest.length, 1);
  return Object.assign(wrapping, { text: "", position: 0 }).buffer;
}

function takeTranslated(wrapping, end, size) {
  if (wrapping.newline !== null) return takeText(wrapping, end, size);
  let taken = "";
  for (let left = sizeLimit(size); left > 0 && wrapping.position < end;) {
    const part = takeText(wrapping, end, left === Infinity ? null : left).replaceAll("\r\n", "\n");
    if (part.endsWith("\r") && wrapping.text[wrapping.position] === "\n") wrapping.position++;
    taken += part.replaceAll("\r", "\n");
    left -= textLength(part);
  }
  return taken;
}

/** Writes go straight to the buffer, since a port cannot flush a file when its last reference goes. */
export class TextIOWrapper extends TextIOBase {
  __init__(buffer, encoding = null, errors = null, newline = null, line_buffering = false, write_through = false) {
    this[WRAPPING] = { buffer, text: "", position: 0, newline: checkNewline(newline), errors: errors ?? "strict" };
    this[WRAPPING].encoding = encoding === "locale" ? "UTF-8" : (encoding ?? preferredEncodingName);
    this[WRAPPING].isAtStart = !bool(callMethod(buffer, "seekable")) || callMethod(buffer, "tell") === 0;
    encode("", this.encoding);
    Object.assign(this, { line_buffering, write_through });
  }

  get buffer() {
    return this[WRAPPING].buffer;
  }

  get encoding() {
    return this[WRAPPING].encoding;
  }

  get errors() {
    return this[WRAPPING].errors;
  }

  get closed() {
    return getattr(wrappingOf(this).buffer, "closed");
  }

  get name() {
    return getattr(this.buffer, "name");
  }

  read(size) {
    const wrapping = decoded(this);
    return takeTranslated(wrapping, wrapping.text.length, size);
  }

  readline(size) {
    const wrapping = decoded(this);
    return takeTranslated(wrapping, lineEnd(wrapping.text, wrapping.position, wrapping.newline), size);
  }

  write(given) {
    const [text, wrapping] = [textArgument(given, "write() argument"), wrappingOf(this, "writable")];
    const encoding = wrapping.isAtStart ? wrapping.encoding : withoutMark(wrapping.encoding);
    callMethod(
      wrapping.buffer,
      "write",
      encode(text.replaceAll("\n", wrapping.newline || "\n"), encoding, wrapping.errors),
    );
    Object.assign(wrapping, { isAtStart: false, text: "", position: 0 });
    return textLength(text);
  }

  seek(offset, whence = 0) {
    if (whence !== 0 && offset !== 0) unsupported(`can't do nonzero ${whence === 1 ? "cur" : "end"}-relative seeks`);
    const place = callMethod(unread(wrappingOf(this, "seekable")), "seek", offset, whence);
    this[WRAPPING].isAtStart = place === 0;
    return place;
  }

  truncate(size = null) {
    return callMethod(unread(wrappingOf(this, "writable")), "truncate", size);
  }

  detach() {
    const { buffer } = wrappingOf(this);
    this[WRAPPING].buffer = null;
    return buffer;
  }

  __repr__() {
    const shown = ["name", "mode", "encoding"].filter((name) => hasattr(this, name));
    return `<_io.TextIOWrapper ${shown.map((name) => `${name}=${repr(getattr(this, name))}`).join(" ")}>`;
  }
}
declareClass(TextIOWrapper, "_io", {
  __init__: "buffer, encoding=, errors=, newline=, line_buffering=, write_through=",
});

const fromBuffer = (name) => (self) => callMethod(wrappingOf(self).buffer, name);
methods(TextIOWrapper, {
  close: fromBuffer("close"),
  fileno: fromBuffer("fileno"),
  flush: fromBuffer("flush"),
  isatty: fromBuffer("isatty"),
  readable: fromBuffer("readable"),
  seekable: fromBuffer("seekable"),
  writable: fromBuffer("writable"),
});
