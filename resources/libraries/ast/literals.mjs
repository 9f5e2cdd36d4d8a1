// `ast.literal_eval`, without the rest of Python's grammar. For text that is not a literal, CPython raises ValueError
// if it is an expression and SyntaxError if not; where that cannot be told here, the port stops.
import {
  Ellipsis,
  SyntaxError,
  ValueError,
  add,
  bytesOf,
  complex,
  decode,
  dictOf,
  float,
  int,
  isNumber,
  neg,
  pos,
  repr,
  set,
  sub,
  textArgument,
  tuple,
  untranslated,
} from "../../runtime/index.mjs";
import { PYTHON_KEYWORDS } from "../collections/namedtuple.mjs";

const LITERAL_TOKEN =
  /(?:[ \t\f]|\\\n|#.*)*(?:([rbuf]{0,2})('''(?:\\[^]|[^\\])*?'''|"""(?:\\[^]|[^\\])*?"""|'(?:\\[^]|[^\\'\n])*'|"(?:\\[^]|[^\\"\n])*")|(0[xob]\w+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[-+]?\d[\d_]*)?j?)|([\p{XID_Start}_]\p{XID_Continue}*|\.\.\.|[^]|$))/giuy;
const CONSTANTS = { None: null, True: true, False: false, "...": Ellipsis };

function stringValue(prefix, quoted) {
  const margin = /^('''|""")/.test(quoted) ? 3 : 1;
  const text = quoted.slice(margin, -margin);
  if (/f/i.test(prefix) || (/b/i.test(prefix) && /[^\0-\x7f]/.test(text))) refuseLiteral(prefix + quoted);
  const escapes = /b/i.test(prefix) ? /\\([0-7]{1,3}|x..|[^uUN])/gs : /\\([0-7]{1,3}|x..|u.{4}|U.{8}|[\0-\x7f])/gs;
  const value = /r/i.test(prefix) ? text : text.replace(escapes, (escape) => decode(bytesOf(escape), "unicode-escape"));
  return /b/i.test(prefix) ? bytesOf(value) : value;
}

function numberValue(text) {
  if (/^0[xob]/i.test(text) || !/[.ej]/i.test(text)) return int(text, 0);
  return /j$/i.test(text) ? complex(text) : float(text);
}

function refuseLiteral(text) {
  return untranslated(`ast.literal_eval of ${repr(text)}, which is not a literal`);
}

class LiteralParser {
  constructor(text) {
    this.text = text;
    let depth = 0;
    this.tokens = [...text.trim().matchAll(LITERAL_TOKEN)].filter(([, , , , mark]) => {
      depth += Number(/^[([{]$/.test(mark)) - Number(/^[)\]}]$/.test(mark));
      return !(depth > 0 && mark === "\n");
    });
  }

  accept(...marks) {
    return marks.includes(this.tokens[0][4]) && this.tokens.shift()[4];
  }

  expect(mark) {
    return this.accept(mark) || refuseLiteral(this.text);
  }

  /** The items up to `end`, and whether there was a comma. */
  /** @returns {[any[], boolean]} */
  items(end, readItem = () => this.sum()) {
    const items = [];
    let hasComma = false;
    while (this.tokens[0][4] !== end) {
      items.push(readItem());
      if (!this.accept(",")) break;
      hasComma = true;
    }
    if (this.tokens[0][4] !== end) refuseLiteral(this.text);
    this.accept(end);
    return [items, hasComma];
  }

  group(end) {
    const [items, hasComma] = this.items(end);
    return items.length === 1 && !hasComma ? items[0] : tuple(items);
  }

  braces() {
    const [entries] = this.items("}", () => [this.sum(), ...(this.accept(":") ? [this.sum()] : [])]);
    if (entries.every((entry) => entry.length === 2)) return dictOf(entries);
    return entries.every((entry) => entry.length === 1) ? set(entries.map(([item]) => item)) : refuseLiteral(this.text);
  }

  number() {
    return this.tokens[0][3] ? numberValue(this.tokens.shift()[3]) : refuseLiteral(this.text);
  }

  atom() {
    if (this.tokens[0][3]) return this.number();
    const [, prefix, quoted, , mark] = this.tokens[0][4] === "" ? refuseLiteral(this.text) : this.tokens.shift();
    if (quoted) return this.tokens[0][2] ? add(stringValue(prefix, quoted), this.atom()) : stringValue(prefix, quoted);
    if (mark === "-" || mark === "+") return (mark === "-" ? neg : pos)(this.number());
    if (mark === "(") return this.group(")");
    if (mark === "[") return this.items("]")[0];
    if (mark === "{") return this.braces();
    if (mark === "set" && this.accept("(")) return this.expect(")") && set();
    return Object.hasOwn(CONSTANTS, mark) ? CONSTANTS[mark] : refuseLiteral(this.text);
  }

  sum() {
    const real = this.atom();
    const sign = isNumber(real) && /j$/i.test(this.tokens[1]?.[3]) && this.accept("+", "-");
    return sign ? (sign === "+" ? add : sub)(real, this.number()) : real;
  }
}

export function literal_eval(source) {
  const text = textArgument(source);
  if (text.trim() === "") throw new SyntaxError("invalid syntax");
  if (/^[a-z_]\w*(\.[a-z_]\w*)*$/i.test(text.trim()) && !Object.hasOwn(CONSTANTS, text.trim())) {
    if (
      text
        .trim()
        .split(".")
        .some((name) => PYTHON_KEYWORDS.test(name))
    )
      throw new SyntaxError("invalid syntax");
    throw new ValueError("malformed node or string on line 1");
  }
  return new LiteralParser(text).group("");
}
