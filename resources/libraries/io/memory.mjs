import {
  BUFFER,
  OSError,
  TypeError,
  ValueError,
  bufferOf,
  codePointIndex,
  declareClass,
  isString,
  joinBuffers,
  memoryview,
  methods,
  sliceCodePoints,
  textLength,
  toSize,
  typeName,
  unitOffset,
  unwrap,
} from "../../runtime/index.mjs";
import { BufferedIOBase, TextIOBase, checkNewline, lineEnd, sizeLimit } from "./base.mjs";

const CONTENTS = Symbol("contents");

function contentsOf(stream) {
  if (stream.closed) throw new ValueError(`I/O operation on closed file${stream instanceof StringIO ? "" : "."}`);
  return (stream[CONTENTS] ??= { text: "", data: new Uint8Array(0), length: 0, position: 0, newline: "\n" });
}

function checkWhence(whence) {
  if (![0, 1, 2].includes(whence)) throw new ValueError(`Invalid whence (${whence}, should be 0, 1 or 2)`);
}

const isOpenStream = (self) => Boolean(contentsOf(self));

/** Its position counts UTF-16 units inside, and code points outside. */
export class StringIO extends TextIOBase {
  __init__(initial = "", newline = "\n") {
    if (initial !== null && !isString(unwrap(initial)))
      throw new TypeError(`initial_value must be str or None, not ${typeName(initial)}`);
    const contents = Object.assign(contentsOf(this), { text: "", position: 0, newline: checkNewline(newline) });
    StringIO.prototype.write.call(this, initial ?? "");
    contents.position = 0;
  }

  getvalue() {
    return contentsOf(this).text;
  }

  write(given) {
    if (!isString(unwrap(given))) throw new TypeError(`string argument expected, got '${typeName(given)}'`);
    const contents = contentsOf(this);
    const { text, position, newline } = contents;
    let added = unwrap(given);
    if (newline === null) added = added.replace(/\r\n?/g, "\n");
    else if (newline[0] === "\r") added = added.replaceAll("\n", newline);
    if (position === text.length) contents.text += added;
    else if (added)
      contents.text =
        text.slice(0, position).padEnd(position, "\0") +
        added +
        sliceCodePoints(text.slice(position), textLength(added), Infinity);
    contents.position += added.length;
    return textLength(unwrap(given));
  }

  read(size) {
    const contents = contentsOf(this);
    return takeText(contents, contents.text.length, size);
  }

  readline(size) {
    const contents = contentsOf(this);
    return takeText(contents, lineEnd(contents.text, contents.position, contents.newline), size);
  }

  tell() {
    const { text, position } = contentsOf(this);
    return codePointIndex(text, Math.min(position, text.length)) + Math.max(position - text.length, 0);
  }

  seek(offset, whence = 0) {
    const contents = contentsOf(this);
    const [place, length] = [toSize(offset), textLength(contents.text)];
    checkWhence(whence);
    if (whence === 0 && place < 0) throw new ValueError(`Negative seek position ${place}`);
    if (whence !== 0 && place !== 0) throw new OSError("Can't do nonzero cur-relative seeks");
    if (whence === 2) contents.position = contents.text.length;
    if (whence === 0)
      contents.position = place < length ? unitOffset(contents.text, place) : contents.text.length + place - length;
    return StringIO.prototype.tell.call(this);
  }

  truncate(size = null) {
    const [contents, place] = [contentsOf(this), this.tell()];
    const length = toSize(size ?? place);
    if (length < 0) throw new ValueError(`Negative size value ${length}`);
    contents.text = sliceCodePoints(contents.text, 0, length);
    this.seek(place);
    return length;
  }
}
declareClass(StringIO, "_io", { __init__: "initial_value=, newline=" });
methods(StringIO, { readable: isOpenStream, writable: isOpenStream, seekable: isOpenStream });

/** Takes text from the position up to `end`, but at most `size` characters. */
export function takeText(contents, end, size) {
  const limit = sizeLimit(size);
  const taken = sliceCodePoints(
    contents.text.slice(contents.position, Math.min(end, contents.position + 2 * limit)),
    0,
    limit,
  );
  contents.position += taken.length;
  return taken;
}

export class BytesIO extends BufferedIOBase {
  __init__(initial = null) {
    const data = initial === null ? new Uint8Array(0) : bufferOf(initial).slice();
    Object.assign(contentsOf(this), { data, length: data.length, position: 0 });
  }

  getvalue() {
    const { data, length } = contentsOf(this);
    return data.slice(0, length);
  }

  getbuffer() {
    const contents = contentsOf(this);
    return memoryview({ [BUFFER]: () => contents.data.subarray(0, contents.length) });
  }

  write(given) {
    const [contents, added] = [contentsOf(this), bufferOf(given)];
    const end = contents.position + added.length;
    if (added.length === 0) return 0;
    if (end > contents.data.length) contents.data = joinBuffers([contents.data, new Uint8Array(end)]);
    contents.data.fill(0, contents.length, contents.position).set(added, contents.position);
    Object.assign(contents, { position: end, length: Math.max(contents.length, end) });
    return added.length;
  }

  read(size) {
    const contents = contentsOf(this);
    const taken = contents.data.slice(
      contents.position,
      Math.min(contents.position + sizeLimit(size), contents.length),
    );
    contents.position += taken.length;
    return taken;
  }

  readline(size) {
    const { data, position, length } = contentsOf(this);
    const end = data.indexOf(10, position) + 1 || Math.max(length, position);
    return BytesIO.prototype.read.call(this, Math.min(end - position, sizeLimit(size)));
  }

  seek(offset, whence = 0) {
    const contents = contentsOf(this);
    checkWhence(whence);
    if (whence === 0 && offset < 0) throw new ValueError(`negative seek value ${offset}`);
    return (contents.position = Math.max(toSize(offset) + [0, contents.position, contents.length][whence], 0));
  }

  truncate(size = null) {
    const contents = contentsOf(this);
    const length = toSize(size ?? contents.position);
    if (length < 0) throw new ValueError(`negative size value ${length}`);
    contents.length = Math.min(contents.length, length);
    return length;
  }
}
declareClass(BytesIO, "_io", { __init__: "initial_bytes=" });
methods(BytesIO, { readable: isOpenStream, writable: isOpenStream, seekable: isOpenStream });
