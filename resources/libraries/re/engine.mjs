// Runs a parsed pattern on a string, natively where that is exact. Positions count UTF-16 units.
import { Backtracker, stepForward } from "./backtracker.mjs";
import { nativeSource } from "./native.mjs";

/**
 * A hit is `{ start, end, texts }`, with undefined as the text of an unset group. A native hit also has its `regexp`,
 * to find the groups' positions when they are asked for; any other has the backtracker's `registers`.
 */
export class Engine {
  regexps = {};
  withIndices = new Map();
  groups;
  closingOrder;
  literal;
  tree;

  constructor(parsed) {
    Object.assign(this, parsed);
  }

  /** The text of the RegExp, or null where none is exact. */
  source() {
    return this.literal.source;
  }

  regexp(mode) {
    const source = this.source();
    if (source === null) return null;
    return new RegExp(mode === "fullmatch" ? `(?:${source})$` : source, mode === "search" ? "gu" : "uy");
  }

  /** `mode` is "search", "match" or "fullmatch". After an empty hit, the next may not be empty at the same place. */
  find(mode, text, start, afterEmpty = false) {
    if (start > text.length) return null;
    if (afterEmpty) {
      const hit = start < text.length ? this.backtrack(text, start, start + 1) : null;
      return hit ?? (mode === "search" ? this.find(mode, text, stepForward(text, start)) : null);
    }
    if (this.regexps[mode] === undefined) this.regexps[mode] = this.regexp(mode);
    const regexp = this.regexps[mode];
    if (regexp) {
      regexp.lastIndex = start;
      const texts = regexp.exec(text);
      if (!texts) return null;
      // V8 also tries the place between the halves of a surrogate pair.
      if (text.codePointAt(texts.index - 1) > 0xffff) return this.find(mode, text, texts.index + 1);
      return { start: texts.index, end: regexp.lastIndex, texts, regexp, registers: null };
    }
    for (; start <= text.length; start = stepForward(text, start)) {
      const hit = this.backtrack(text, start, mode === "fullmatch" ? text.length : 0);
      if (hit || mode !== "search") return hit;
    }
    return null;
  }

  *findAll(text, start) {
    for (let hit = this.find("search", text, start); hit;) {
      yield hit;
      hit = this.find("search", text, hit.end, hit.start === hit.end);
    }
  }

  spanOf(hit, text, index) {
    if (index === 0) return [hit.start, hit.end];
    if (hit.texts[index] === undefined) return [-1, -1];
    if (hit.registers) return [hit.registers[2 * index], hit.registers[2 * index + 1]];
    if (!this.withIndices.has(hit.regexp)) this.withIndices.set(hit.regexp, new RegExp(hit.regexp.source, "duy"));
    const regexp = this.withIndices.get(hit.regexp);
    regexp.lastIndex = hit.start;
    return (hit.indices ??= regexp.exec(text).indices)[index];
  }

  lastGroupOf(hit) {
    if (hit.registers) return hit.registers.at(-1) < 0 ? null : hit.registers.at(-1);
    return this.closingOrder.findLast((index) => hit.texts[index] !== undefined) ?? null;
  }
}

/** For a pattern in Python's syntax, which may need the backtracker. */
export class ParsedEngine extends Engine {
  backtracker;

  source() {
    return nativeSource(this.tree);
  }

  backtrack(text, start, leastEnd) {
    const registers = (this.backtracker ??= new Backtracker(this.tree, this.groups)).match(text, start, leastEnd);
    if (!registers) return null;
    const texts = [];
    for (let i = 0; i <= 2 * this.groups; i += 2) {
      texts.push(registers[i + 1] < 0 ? undefined : text.slice(registers[i], registers[i + 1]));
    }
    return { start, end: registers[1], texts, regexp: null, registers };
  }
}

/** For a regex literal of the translator's, in which every bracket that is not escaped or in a set is a group. */
export function literalEngine(literal) {
  const [names, closingOrder, open] = [new Map(), [], []];
  let groups = 0;
  for (const [token, name] of literal.source.matchAll(/\\.|\[(?:\\.|[^\]])*\]|\(\?<(\w+)>|\(\??|\)/g)) {
    if (token[0] === "(") open.push(name || token === "(" ? ++groups : 0);
    if (name) names.set(name, groups);
    if (token === ")") closingOrder.push(open.pop());
  }
  return new Engine({ literal, names, groups, closingOrder: closingOrder.filter(Boolean), flags: 32 });
}
