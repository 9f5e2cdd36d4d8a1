import {
  bufferOf,
  declareClass,
  Dict,
  genericAlias,
  hasIndex,
  IndexError,
  isBuffer,
  isWord,
  latin1Text,
  repr,
  toIndex,
  tupleOf,
  TypeError,
  typeName,
  unwrap,
} from "../../runtime/index.mjs";
import { fillTemplate, parseTemplate } from "./template.mjs";

/** A replacement as text; it must be of the subject's kind. */
export function replacementText(value, subject) {
  const plain = unwrap(value);
  if (!subject.isBytes && typeof plain === "string") return plain;
  if (subject.isBytes && isBuffer(plain)) return latin1Text(bufferOf(plain));
  const expected = subject.isBytes ? "a bytes-like object" : "str instance";
  throw new TypeError(`sequence item 0: expected ${expected}, ${typeName(value)} found`);
}

export class Match {
  #search;
  #hit;

  constructor(search, hit) {
    this.#search = search;
    this.#hit = hit;
  }

  #indexOf(group) {
    const { names, groups } = this.#search.engine;
    if (isWord(group) && group >= 0 && group <= groups) return group;
    if (typeof group === "string" && names.has(group)) return names.get(group);
    const index = hasIndex(group) ? toIndex(group) : names.get(unwrap(group));
    if (!(Number.isInteger(index) && index >= 0 && index <= groups)) throw new IndexError("no such group");
    return index;
  }

  #value(index, fallback) {
    const text = this.#hit.texts[index];
    return text === undefined ? fallback : this.#search.subject.value(text);
  }

  #offset(group, side) {
    const { engine, subject, text } = this.#search;
    return subject.toOffset(engine.spanOf(this.#hit, text, this.#indexOf(group))[side]);
  }

  get re() {
    return this.#search.pattern;
  }

  get string() {
    return this.#search.subject.string;
  }

  get pos() {
    return this.#search.pos;
  }

  get endpos() {
    return this.#search.endpos;
  }

  get lastindex() {
    return this.#search.engine.lastGroupOf(this.#hit);
  }

  get lastgroup() {
    const last = this.lastindex;
    for (const [name, index] of this.#search.engine.names) if (index === last) return name;
    return null;
  }

  get regs() {
    return tupleOf(...this.#hit.texts.map((_, index) => this.span(index)));
  }

  group(...groups) {
    if (groups.length > 1) return tupleOf(...groups.map((group) => this.__getitem__(group)));
    return this.__getitem__(groups.length ? groups[0] : 0);
  }

  groups(fallback = null) {
    const values = [];
    for (let index = 1; index < this.#hit.texts.length; index++) values.push(this.#value(index, fallback));
    return Object.freeze(values);
  }

  groupdict(fallback = null) {
    const named = new Dict();
    this.#search.engine.names.forEach((index, name) => named.set(name, this.#value(index, fallback)));
    return named;
  }

  start(group = 0) {
    return this.#offset(group, 0);
  }

  end(group = 0) {
    return this.#offset(group, 1);
  }

  span(group = 0) {
    return tupleOf(this.start(group), this.end(group));
  }

  expand(template) {
    const { engine, subject } = this.#search;
    const parts = parseTemplate(template, replacementText(template, subject), engine);
    return subject.value(fillTemplate(parts, this.#hit.texts));
  }

  __getitem__(group) {
    return this.#value(this.#indexOf(group), null);
  }

  __repr__() {
    return `<re.Match object; span=${repr(this.span())}, match=${[...repr(this.group())].slice(0, 50).join("")}>`;
  }

  __copy__() {
    return this;
  }

  __deepcopy__(_memo) {
    return this;
  }

  static __class_getitem__(item) {
    return genericAlias(Match, item);
  }
}
declareClass(Match, "re", { groups: "default=", groupdict: "default=", expand: "template" });
