// The string or bytes being searched, as text, with the conversions between Python's offsets and UTF-16 units.
import {
  bufferOf,
  bytesOf,
  hasPairs,
  isBuffer,
  latin1Text,
  toIndex,
  TypeError,
  typeName,
  unwrap,
} from "../../runtime/index.mjs";
import { subjectTypeMessage } from "../../runtime/versions.mjs";

class Subject {
  constructor(string) {
    const plain = unwrap(string);
    this.string = string;
    this.isBytes = typeof plain !== "string";
    if (this.isBytes && !isBuffer(plain)) {
      throw new TypeError(subjectTypeMessage(typeName(string)));
    }
    this.text = this.isBytes ? latin1Text(bufferOf(plain)) : plain;
    this.pairs = []; // The offset of each character that takes two units.
    if (hasPairs(this.text)) {
      this.pairs = Array.from(this.text.matchAll(/[\u{10000}-\u{10ffff}]/gu), ({ index }, i) => index - i);
    }
    this.length = this.text.length - this.pairs.length;
  }

  countPairs(isBefore) {
    let [low, high] = [0, this.pairs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBefore(this.pairs[middle], middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  toUnits(offset) {
    return this.pairs.length ? offset + this.countPairs((pair) => pair < offset) : offset;
  }

  toOffset(units) {
    return this.pairs.length ? units - this.countPairs((pair, i) => pair + i < units) : units;
  }

  clamp(offset) {
    return Math.max(0, Math.min(Number(toIndex(offset)), this.length));
  }

  /** Part of the text as a value of the subject's kind. */
  value(text) {
    return this.isBytes ? bytesOf(text) : text;
  }
}

let lastSubject = null; // A lexer matches against one long string many times.

export function subjectOf(string) {
  if (lastSubject?.string === string) return lastSubject;
  const subject = new Subject(string);
  if (!subject.isBytes || string instanceof Uint8Array) lastSubject = subject;
  return subject;
}
