// The flags: ints that show their names and stay flags under |, &, ^ and ~.
import { NotImplemented, adopt, defineClass, int, property, unwrap } from "../../runtime/index.mjs";
import { hasTemplateFlag } from "../../runtime/versions.mjs";

const FLAG_NAMES = {
  256: "ASCII",
  2: "IGNORECASE",
  4: "LOCALE",
  32: "UNICODE",
  8: "MULTILINE",
  16: "DOTALL",
  64: "VERBOSE",
  1: "TEMPLATE",
  128: "DEBUG",
};
const knownFlags = new Map();
const FLAG_ORDER = [256, 2, 4, 32, 8, 16, 64, 1, 128];
const NAMED_BITS = hasTemplateFlag ? 0x1ff : 0x1fe;

export function describeFlags(value, order = FLAG_ORDER) {
  const names = order.filter((bit) => value & bit & NAMED_BITS).map((bit) => `re.${FLAG_NAMES[bit]}`);
  const rest = value & ~NAMED_BITS;
  return (rest ? [...names, `0x${rest.toString(16)}`] : names).join("|") || "re.NOFLAG";
}

export const RegexFlag = defineClass(
  "RegexFlag",
  [int],
  (body) => {
    const combine = (operation) => (self, other) =>
      ["number", "boolean"].includes(typeof unwrap(other))
        ? flagOf(operation(unwrap(self), unwrap(other)))
        : NotImplemented;
    body.__new__ = (cls, value) => flagOf(unwrap(value));
    body.__or__ = body.__ror__ = combine((a, b) => a | b);
    body.__and__ = body.__rand__ = combine((a, b) => a & b);
    body.__xor__ = body.__rxor__ = combine((a, b) => a ^ b);
    body.__invert__ = (self) => flagOf(~unwrap(self) & 0x1ff);
    body.__contains__ = (self, other) => (unwrap(self) & unwrap(other)) === unwrap(other);
    body.__repr__ = body.__str__ = (self) =>
      unwrap(self) && !(unwrap(self) & NAMED_BITS) ? `re.RegexFlag(${unwrap(self)})` : describeFlags(unwrap(self));
    body.value = new property((self) => unwrap(self));
    body.name = new property((self) => describeFlags(unwrap(self)).replaceAll("re.", ""));
  },
  { module: "re" },
);

function flagOf(value) {
  if (!knownFlags.has(value)) knownFlags.set(value, adopt(RegexFlag, value));
  return knownFlags.get(value);
}

export const NOFLAG = flagOf(0);
export const IGNORECASE = flagOf(2);
export const LOCALE = flagOf(4);
export const MULTILINE = flagOf(8);
export const DOTALL = flagOf(16);
export const UNICODE = flagOf(32);
export const VERBOSE = flagOf(64);
export const ASCII = flagOf(256);
