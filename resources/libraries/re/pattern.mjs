import {
  NotImplemented,
  TypeError,
  call,
  callable,
  declareClass,
  eq,
  genericAlias,
  hash,
  repr,
  toIndex,
  tupleOf,
  unwrap,
} from "../../runtime/index.mjs";
import { joinsTemplateByOwnType } from "../../runtime/versions.mjs";
import { MappingProxyType } from "../types/types.mjs";
import { describeFlags } from "./flags.mjs";
import { Match, replacementText } from "./match.mjs";
import { subjectOf } from "./subject.mjs";
import { fillTemplate, parseTemplate } from "./template.mjs";

/** What `Pattern.scanner` gives: each call goes on from the end of the last match. */
class PatternScanner {
  #search;
  #last;

  constructor(search) {
    this.#search = search;
    this.#last = { start: -1, end: search.start };
  }

  #advance(mode) {
    const { engine, text } = this.#search;
    this.#last &&= engine.find(mode, text, this.#last.end, this.#last.start === this.#last.end);
    return this.#last && new Match(this.#search, this.#last);
  }

  match() {
    return this.#advance("match");
  }

  prefixmatch() {
    return this.#advance("match");
  }

  search() {
    return this.#advance("search");
  }
}
declareClass(PatternScanner, "_sre", {}, { name: "SRE_Scanner" });

function* matchesOf(search) {
  for (const hit of search.engine.findAll(search.text, search.start)) yield new Match(search, hit);
}

export class Pattern {
  #source;
  #engine;
  #templates = new Map();

  constructor(source, engine) {
    this.#source = source;
    this.#engine = engine;
  }

  #prepare(string, pos, endpos) {
    const subject = subjectOf(string);
    if (subject.isBytes !== this.#source instanceof Uint8Array) {
      const kinds = subject.isBytes ? "string pattern on a bytes-like" : "bytes pattern on a string-like";
      throw new TypeError(`cannot use a ${kinds} object`);
    }
    pos = pos === undefined ? 0 : subject.clamp(pos);
    endpos = endpos === undefined ? subject.length : subject.clamp(endpos);
    const text = endpos === subject.length ? subject.text : subject.text.slice(0, subject.toUnits(endpos));
    return { pattern: this, engine: this.#engine, subject, text, start: subject.toUnits(pos), pos, endpos };
  }

  #find(mode, string, pos, endpos) {
    const search = this.#prepare(string, pos, endpos);
    const hit = this.#engine.find(mode, search.text, search.start);
    return hit && new Match(search, hit);
  }

  /** Calls `visit` with the text before each of at most `limit` hits, and gives the text after the last. */
  #walk({ text }, limit, visit) {
    let [end, left] = [0, Number(toIndex(limit)) || Infinity];
    for (let hit = left > 0 && this.#engine.find("search", text, 0); hit;) {
      visit(text.slice(end, hit.start), hit);
      end = hit.end;
      hit = --left > 0 && this.#engine.find("search", text, end, hit.start === end);
    }
    return text.slice(end);
  }

  #replacer(replacement, search) {
    if (callable(replacement)) {
      return (hit) => {
        const result = call(replacement, new Match(search, hit));
        return result === null ? "" : replacementText(result, search.subject);
      };
    }
    const text = replacementText(replacement, { isBytes: typeof unwrap(replacement) !== "string" });
    // Text of the wrong kind is refused only where some of it would go into the result.
    const checked = (literal) => (replacementText(replacement, search.subject), literal);
    const isAlike = search.subject.isBytes === (typeof unwrap(replacement) !== "string");
    if (!text.includes("\\")) return isAlike ? () => text : () => checked(text);
    if (this.#templates.size > 100) this.#templates.clear();
    if (!this.#templates.has(text)) this.#templates.set(text, parseTemplate(replacement, text, this.#engine));
    const parts = this.#templates.get(text);
    if (!isAlike && parts.some((part) => typeof part === "string")) return () => checked(text);
    if (!isAlike && joinsTemplateByOwnType) {
      return () => {
        const expected = search.subject.isBytes ? "str instance, bytes" : "a bytes-like object, str";
        throw new TypeError(`sequence item 1: expected ${expected} found`);
      };
    }
    return (hit) => fillTemplate(parts, hit.texts);
  }

  get pattern() {
    return this.#source;
  }

  get flags() {
    return this.#engine.flags;
  }

  get groups() {
    return this.#engine.groups;
  }

  get groupindex() {
    return this.#engine.names.size > 0 ? MappingProxyType(this.#engine.names) : new Map();
  }

  search(string, pos, endpos) {
    return this.#find("search", string, pos, endpos);
  }

  match(string, pos, endpos) {
    return this.#find("match", string, pos, endpos);
  }

  /** @param {unknown} string @param {unknown} [pos] @param {unknown} [endpos] */
  prefixmatch(string, pos, endpos) {
    return this.#find("match", string, pos, endpos);
  }

  fullmatch(string, pos, endpos) {
    return this.#find("fullmatch", string, pos, endpos);
  }

  scanner(string, pos, endpos) {
    return new PatternScanner(this.#prepare(string, pos, endpos));
  }

  finditer(string, pos, endpos) {
    const search = this.#prepare(string, pos, endpos);
    return matchesOf(search);
  }

  findall(string, pos, endpos) {
    const { subject, text, start } = this.#prepare(string, pos, endpos);
    const value = (found = "") => subject.value(found);
    return Array.from(this.#engine.findAll(text, start), ({ texts }) =>
      texts.length > 2 ? tupleOf(...texts.slice(1).map(value)) : value(texts.at(-1)),
    );
  }

  split(string, maxsplit = 0) {
    const search = this.#prepare(string);
    const parts = [];
    parts.push(this.#walk(search, maxsplit, (before, hit) => parts.push(before, ...hit.texts.slice(1))));
    return parts.map((part) => (part === undefined ? null : search.subject.value(part)));
  }

  subn(replacement, string, count) {
    return Object.freeze(this.#replace(replacement, string, count));
  }

  #replace(replacement, string, count = 0) {
    const search = this.#prepare(string);
    const replace = this.#replacer(replacement, search);
    let [result, made] = ["", 0];
    const rest = this.#walk(search, count, (before, hit) => {
      result += before + replace(hit);
      made++;
    });
    return [search.subject.value(result + rest), made];
  }

  sub(replacement, string, count) {
    return this.#replace(replacement, string, count)[0];
  }

  __repr__() {
    const flags = this.flags & ~32;
    const source = [...repr(this.#source)].slice(0, 200).join("");
    return `re.compile(${source}${flags ? `, ${describeFlags(flags, [1, 2, 4, 8, 16, 64, 128, 256])}` : ""})`;
  }

  __eq__(other) {
    return other instanceof Pattern ? this.flags === other.flags && eq(this.#source, other.#source) : NotImplemented;
  }

  __hash__() {
    return hash(tupleOf(this.#source, this.flags));
  }

  __copy__() {
    return this;
  }

  __deepcopy__(_memo) {
    return this;
  }

  static __class_getitem__(item) {
    return genericAlias(Pattern, item);
  }
}
declareClass(Pattern, "re", {
  search: "string, pos=, endpos=",
  match: "string, pos=, endpos=",
  prefixmatch: "string, pos=, endpos=",
  fullmatch: "string, pos=, endpos=",
  scanner: "string, pos=, endpos=",
  finditer: "string, pos=, endpos=",
  findall: "string, pos=, endpos=",
  split: "string, maxsplit=",
  subn: "repl, string, count=",
  sub: "repl, string, count=",
});
