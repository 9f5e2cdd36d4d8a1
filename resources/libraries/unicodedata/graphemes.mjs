// Grapheme clusters, found by `Intl.Segmenter`.
import {
  declareClass,
  iteratorType,
  makeIterator,
  signature,
  sliceCodePoints,
  textArgument,
  textLength,
  toSize,
  TypeError,
} from "../../runtime/index.mjs";

class Segment {
  #text;

  /** @param {string} text @param {number} start */
  constructor(text, start) {
    this.#text = text;
    this.start = start;
    this.end = start + textLength(text);
  }

  __str__() {
    return this.#text;
  }

  __repr__() {
    return `<Segment ${this.start}:${this.end}>`;
  }
}
declareClass(Segment, "unicodedata");

function GraphemeBreakIterator() {
  throw new TypeError("cannot create 'unicodedata.GraphemeBreakIterator' instances");
}
iteratorType(GraphemeBreakIterator, { module: "unicodedata" });

/** @param {unknown} value */
export function iter_graphemes(value, start = 0, end = Number.MAX_SAFE_INTEGER) {
  const text = textArgument(value, "iter_graphemes() argument 1");
  const [first, last] = [toSize(start), toSize(end)].map((index) =>
    index < 0 ? Math.max(index + textLength(text), 0) : index,
  );
  const clusters = new Intl.Segmenter("und").segment(sliceCodePoints(text, first, Math.max(first, last)))[Symbol.iterator]();
  let position = first;
  return makeIterator(GraphemeBreakIterator, () => {
    const cluster = clusters.next().value;
    if (cluster === undefined) return undefined;
    const segment = new Segment(cluster.segment, position);
    position = segment.end;
    return segment;
  });
}
signature(iter_graphemes, "unistr, start=, end=, /");
