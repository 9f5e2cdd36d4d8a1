// Python's pattern syntax, read into a tree. Flags are settled here, so each node says all that it means.
import { OverflowError, repr, untranslated, ValueError } from "../../runtime/index.mjs";
import {
  hasAtomicMatching,
  hasLowercaseEndAnchor,
  hasTemplateFlag,
  requiresLeadingGlobalFlags,
} from "../../runtime/versions.mjs";
import { Reader, isDigit, isIdentifier, isLetter } from "./reader.mjs";

export const FLAG = { i: 2, L: 4, m: 8, s: 16, u: 32, x: 64, a: 256 };
const CHARSET_FLAGS = 4 | 32 | 256;
const MAX_REPEAT = 2 ** 32 - 1;

/** The least and the most characters that a node can match. */
export function widthOf(node) {
  switch (node.kind) {
    case "set":
      return [1, 1];
    case "sequence":
      return node.items.map(widthOf).reduce((a, b) => [a[0] + b[0], a[1] + b[1]], [0, 0]);
    case "branch":
    case "conditional":
      return node.items.map(widthOf).reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
    case "group":
    case "atomic":
      return widthOf(node.body);
    case "repeat": {
      const [least, most] = widthOf(node.body);
      return [least * node.min, most && node.max && most * node.max];
    }
    case "reference":
      return node.width;
    default:
      return [0, 0];
  }
}

const TEMPLATE = 1; // A flag that only forbids repeats.
const OPERATORS = { greedy: "MAX", lazy: "MIN", possessive: "POSSESSIVE" };

class PatternParser extends Reader {
  groups = 0;
  names = new Map();
  widths = new Map(); // Of the closed groups, in the order in which they close.
  conditions = new Map();
  groupsBeforeLookbehind = null;
  lateError = null; // CPython reports syntax before it measures look-behinds.

  constructor(pattern, text, flags) {
    super(pattern, text);
    this.flags = flags;
  }

  get unicode() {
    return !this.isBytes && !(this.flags & FLAG.a);
  }

  get folding() {
    return this.flags & FLAG.i ? (this.unicode ? "unicode" : "ascii") : null;
  }

  set(ranges, categories = [], negated = false) {
    return { kind: "set", ranges, categories, negated, unicode: this.unicode, folding: this.folding };
  }

  literal(code) {
    return this.set([[code, code]]);
  }

  alternatives(isTop = false) {
    const items = [this.sequence(isTop)];
    while (this.accept("|")) items.push(this.sequence());
    return items.length === 1 ? items[0] : { kind: "branch", items };
  }

  sequence(isFirst = false) {
    const items = [];
    while (this.next !== undefined && this.next !== "|" && this.next !== ")") {
      const start = this.position;
      const token = this.take();
      if (this.flags & FLAG.x && " \t\n\r\v\f#".includes(token)) {
        while (token === "#" && (this.take() ?? "\n") !== "\n");
        continue;
      }
      const bounds = this.bounds(token);
      const item = bounds ? this.repeat(items.pop(), bounds, start) : this.atom(token, start, isFirst && !items.length);
      if (item) items.push(item);
    }
    return { kind: "sequence", items };
  }

  bounds(token) {
    if (token !== "{") return { "?": [0, 1], "*": [0, Infinity], "+": [1, Infinity] }[token];
    const start = this.position;
    const low = this.takeWhile(isDigit);
    const high = this.accept(",") ? this.takeWhile(isDigit) : low;
    if (this.position === start || !this.accept("}")) return this.seek(start);
    if (+low >= MAX_REPEAT || +high >= MAX_REPEAT) throw new OverflowError("the repetition number is too large");
    if (high && +high < +low) this.fail("min repeat greater than max repeat", start);
    return [+low, high ? +high : Infinity];
  }

  repeat(body, [min, max], start) {
    if (!body || body.kind === "anchor") this.fail("nothing to repeat", start);
    if (body.kind === "repeat") this.fail("multiple repeat", start);
    const mode = this.accept("?") ? "lazy" : hasAtomicMatching && this.accept("+") ? "possessive" : "greedy";
    if (hasTemplateFlag && this.flags & TEMPLATE) {
      this.lateError ??= `internal: unsupported template operator ${OPERATORS[mode]}_REPEAT`;
    }
    return { kind: "repeat", body, min, max, mode };
  }

  atom(token, start, isFirst) {
    if (token[0] === "\\") return this.escape(token, start);
    if (token === "[") return this.characterSet(start);
    if (token === "(") return this.parenthesis(start, isFirst);
    if (token === ".") return this.set(this.flags & FLAG.s ? [] : [[10, 10]], [], true);
    if (token === "^") return { kind: "anchor", at: this.flags & FLAG.m ? "lineStart" : "A" };
    if (token === "$") return { kind: "anchor", at: this.flags & FLAG.m ? "lineEnd" : "lastLineEnd" };
    return this.literal(token.codePointAt(0));
  }

  escape(token, start) {
    const letter = token[1];
    if (letter === "z" && hasLowercaseEndAnchor) return { kind: "anchor", at: "Z" };
    if ("AZbB".includes(letter)) return { kind: "anchor", at: letter, unicode: this.unicode };
    if ("dDsSwW".includes(letter)) return this.set([], [letter]);
    if (letter === "0" || !isDigit(letter) || this.octalFollows(letter)) return this.literal(this.code(token, start));
    const index = +(letter + this.takeWhile(isDigit, 1));
    if (index > this.groups) this.fail(`invalid group reference ${index}`, start + 1);
    return this.reference(index, start);
  }

  reference(index, position) {
    if (!this.widths.has(index)) this.fail("cannot refer to an open group", position);
    this.checkLookbehind(index);
    return { kind: "reference", index, width: this.widths.get(index), folding: this.folding };
  }

  checkLookbehind(index) {
    if (this.groupsBeforeLookbehind === null) return;
    if (!this.widths.has(index)) this.fail("cannot refer to an open group");
    if (index > this.groupsBeforeLookbehind)
      this.fail("cannot refer to group defined in the same lookbehind subpattern");
  }

  characterSet(opening) {
    const negated = this.accept("^");
    const [ranges, categories] = [[], []];
    const take = () => this.take() ?? this.fail("unterminated character set", opening);
    const read = (token) => {
      if (token[0] !== "\\") return token.codePointAt(0);
      return "dDsSwW".includes(token[1]) ? token[1] : this.code(token, this.position - [...token].length);
    };
    const add = (item) => (typeof item === "string" ? categories.push(item) : ranges.push([item, item]));
    for (let first = take(); first !== "]" || ranges.length + categories.length === 0; first = take()) {
      const low = read(first);
      if (!this.accept("-")) {
        add(low);
        continue;
      }
      const last = take();
      if (last === "]") {
        [low, 45].forEach(add);
        break;
      }
      const high = read(last);
      const range = `${first}-${last}`;
      if (!(low <= high) || typeof low === "string") {
        this.fail(`bad character range ${range}`, this.position - [...range].length);
      }
      ranges.push([low, high]);
    }
    return this.set(ranges, categories, negated);
  }

  close(start, node) {
    if (!this.accept(")")) this.fail("missing ), unterminated subpattern", start);
    return node;
  }

  group(start, name, namePosition) {
    const index = ++this.groups;
    if (this.names.has(name)) {
      this.fail(
        `redefinition of group name ${repr(name)} as group ${index}; was group ${this.names.get(name)}`,
        namePosition,
      );
    }
    if (name) this.names.set(name, index);
    const body = this.close(start, this.alternatives());
    this.widths.set(index, widthOf(body));
    return { kind: "group", index, body };
  }

  required() {
    return this.take() ?? this.fail("unexpected end of pattern");
  }

  parenthesis(start, isFirst) {
    if (!this.accept("?")) return this.group(start);
    const token = this.required();
    if (token === ":") return this.close(start, this.alternatives());
    if (token === ">" && hasAtomicMatching) return this.close(start, { kind: "atomic", body: this.alternatives() });
    if (token === "P") return this.named(start);
    if (token === "(") return this.conditional(start);
    if (token === "=" || token === "!") {
      return this.close(start, { kind: "look", negated: token === "!", behind: 0, body: this.alternatives() });
    }
    if (token === "<") return this.lookbehind(start);
    if (token === "-" || token in FLAG) return this.inlineFlags(token, start, isFirst);
    if (token === "t" && hasTemplateFlag) untranslated("the inline flag (?t)");
    if (token !== "#") this.fail(`unknown extension ?${token}`, start + 1);
    while ((this.take() ?? this.fail("missing ), unterminated comment", start)) !== ")");
    return null;
  }

  named(start) {
    const token = this.required();
    if (token !== "<" && token !== "=") this.fail(`unknown extension ?P${token}`, start + 1);
    const position = this.position;
    const name = this.takeUntil(token === "<" ? ">" : ")", "group name");
    this.checkGroupName(name, position);
    return token === "<" ? this.group(start, name, position) : this.reference(this.indexOf(name, position), position);
  }

  indexOf(name, position) {
    return this.findNamedGroup(this.names, name, position) ?? this.fail(`unknown group name ${repr(name)}`, position);
  }

  lookbehind(start) {
    const token = this.required();
    if (token !== "=" && token !== "!") this.fail(`unknown extension ?<${token}`, start + 1);
    const outer = this.groupsBeforeLookbehind;
    this.groupsBeforeLookbehind ??= this.groups;
    const body = this.close(start, this.alternatives());
    this.groupsBeforeLookbehind = outer;
    const [least, most] = widthOf(body);
    if (least !== most) this.lateError = "look-behind requires fixed-width pattern";
    return { kind: "look", negated: token === "!", behind: least, body };
  }

  conditional(start) {
    const position = this.position;
    const name = this.takeUntil(")", "group name");
    const index = isIdentifier(name) ? this.indexOf(name, position) : this.groupNumber(name, position);
    if (index === 0) this.fail("bad group number", position);
    if (!this.conditions.has(index)) this.conditions.set(index, position);
    this.checkLookbehind(index);
    const items = [this.sequence(), this.accept("|") ? this.sequence() : { kind: "sequence", items: [] }];
    if (this.next === "|") this.fail("conditional backref with more than two branches");
    return this.close(start, { kind: "conditional", index, items });
  }

  /** Reads flag letters from `token` on, up to one of `ends`. Gives the flags and that end. */
  flagLetters(token, ends, missing, check) {
    let flags = 0;
    for (; !ends.includes(token); token = this.take() ?? this.fail(missing)) {
      if (!(token in FLAG)) this.fail(isLetter(token) ? "unknown flag" : missing, this.position - token.length);
      flags |= FLAG[token];
      const problem = check(token, flags);
      if (problem) this.fail(`bad inline flags: ${problem}`);
    }
    return [flags, token];
  }

  inlineFlags(first, start, isFirst) {
    const [added, end] = this.flagLetters(first, [")", "-", ":"], "missing -, : or )", (letter, flags) => {
      if (letter === "L" && !this.isBytes) return "cannot use 'L' flag with a str pattern";
      if (letter === "u" && this.isBytes) return "cannot use 'u' flag with a bytes pattern";
      const clash = FLAG[letter] & CHARSET_FLAGS && (flags & CHARSET_FLAGS) !== FLAG[letter];
      return clash && "flags 'a', 'u' and 'L' are incompatible";
    });
    if (end === ")") {
      if (!isFirst && !requiresLeadingGlobalFlags) untranslated("global flags after the start of a pattern");
      if (!isFirst) this.fail("global flags not at the start of the expression", start);
      this.flags |= added;
      return null;
    }
    let removed = 0;
    if (end === "-") {
      const token = this.take() ?? this.fail("missing flag");
      if (!isLetter(token)) this.fail("missing flag", this.position - token.length);
      const check = (letter) => FLAG[letter] & CHARSET_FLAGS && "cannot turn off flags 'a', 'u' and 'L'";
      [removed] = this.flagLetters(token, [":"], "missing :", check);
    }
    if (added & removed) this.fail("bad inline flags: flag turned on and off", this.position - 1);
    const outer = this.flags;
    this.flags = ((added & CHARSET_FLAGS ? outer & ~CHARSET_FLAGS : outer) | added) & ~removed;
    const body = this.close(start, this.alternatives());
    this.flags = outer;
    return body;
  }

  finalFlags() {
    const { flags } = this;
    const refuse = (message) => {
      throw new ValueError(message);
    };
    if (this.isBytes) {
      if (flags & FLAG.u) refuse("cannot use UNICODE flag with a bytes pattern");
      if (flags & FLAG.L && flags & FLAG.a) refuse("ASCII and LOCALE flags are incompatible");
      return flags;
    }
    if (flags & FLAG.L) refuse("cannot use LOCALE flag with a str pattern");
    if (flags & FLAG.a && flags & FLAG.u) refuse("ASCII and UNICODE flags are incompatible");
    return flags & FLAG.a ? flags : flags | FLAG.u;
  }
}

/** `text` is the pattern as a string, with a character to each byte if it is bytes. */
export function parsePattern(pattern, text, givenFlags) {
  const parser = new PatternParser(pattern, text, givenFlags);
  const tree = parser.alternatives(true);
  const flags = parser.finalFlags();
  if (parser.next !== undefined) parser.fail("unbalanced parenthesis");
  for (const [index, position] of parser.conditions) {
    if (index > parser.groups) parser.fail(`invalid group reference ${index}`, position);
  }
  if (parser.lateError) parser.fail(parser.lateError, null);
  return { tree, flags, groups: parser.groups, names: parser.names, closingOrder: [...parser.widths.keys()] };
}
