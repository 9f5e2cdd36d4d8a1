// Each operator is wrapped, so that it has its own name and checks its number of arguments.
import {
  Keywords,
  NotImplemented,
  TypeError,
  ValueError,
  abs as absValues,
  add as addValues,
  at,
  bitAnd,
  bitOr,
  bitXor,
  bool,
  call as callValue,
  contains as containsValues,
  countItems,
  delAt,
  div,
  floorDiv,
  iadd as iaddValues,
  ibitAnd,
  ibitOr,
  ibitXor,
  idiv,
  ifloorDiv,
  imatMul,
  imod as imodValues,
  imul as imulValues,
  invert as invertValues,
  ipow as ipowValues,
  is,
  ishiftLeft,
  ishiftRight,
  isub as isubValues,
  iterate,
  len,
  markBuiltin,
  matMul,
  mod as modValues,
  mul as mulValues,
  neg as negValues,
  pos as posValues,
  pow as powValues,
  richCompare,
  sameOrEqual,
  setAt,
  shiftLeft,
  shiftRight,
  special,
  sub as subValues,
  toArray,
  toIndex,
  typeName,
} from "../../runtime/index.mjs";
import { attrgetter, itemgetter, methodcaller } from "./getters.mjs";

function namedOperator(name, count, operation) {
  const checked = (...args) => {
    if (args.at(-1) instanceof Keywords) throw new TypeError(`_operator.${name}() takes no keyword arguments`);
    if (args.length === count) return operation(...args);
    if (count === 1) throw new TypeError(`_operator.${name}() takes exactly one argument (${args.length} given)`);
    throw new TypeError(`${name} expected ${count} arguments, got ${args.length}`);
  };
  markBuiltin(checked);
  return Object.defineProperty(checked, "name", { value: name });
}

const unaryOperator = (name, operation) => namedOperator(name, 1, operation);
const binaryOperator = (name, operation) => namedOperator(name, 2, operation);

function sequenceArgument(value) {
  if (!special(value, "__getitem__")) throw new TypeError(`'${typeName(value)}' object can't be concatenated`);
  return value;
}

export const add = binaryOperator("add", addValues);
export const sub = binaryOperator("sub", subValues);
export const mul = binaryOperator("mul", mulValues);
export const truediv = binaryOperator("truediv", div);
export const floordiv = binaryOperator("floordiv", floorDiv);
export const mod = binaryOperator("mod", modValues);
export const pow = binaryOperator("pow", powValues);
export const matmul = binaryOperator("matmul", matMul);
export const lshift = binaryOperator("lshift", shiftLeft);
export const rshift = binaryOperator("rshift", shiftRight);
export const and_ = binaryOperator("and_", bitAnd);
export const or_ = binaryOperator("or_", bitOr);
export const xor = binaryOperator("xor", bitXor);
export const iadd = binaryOperator("iadd", iaddValues);
export const isub = binaryOperator("isub", isubValues);
export const imul = binaryOperator("imul", imulValues);
export const itruediv = binaryOperator("itruediv", idiv);
export const ifloordiv = binaryOperator("ifloordiv", ifloorDiv);
export const imod = binaryOperator("imod", imodValues);
export const ipow = binaryOperator("ipow", ipowValues);
export const imatmul = binaryOperator("imatmul", imatMul);
export const ilshift = binaryOperator("ilshift", ishiftLeft);
export const irshift = binaryOperator("irshift", ishiftRight);
export const iand = binaryOperator("iand", ibitAnd);
export const ior = binaryOperator("ior", ibitOr);
export const ixor = binaryOperator("ixor", ibitXor);
export const getitem = binaryOperator("getitem", at);
export const contains = binaryOperator("contains", containsValues);
export const is_ = binaryOperator("is_", is);
export const delitem = binaryOperator("delitem", delAt);
export const eq = binaryOperator("eq", (a, b) => richCompare("__eq__", a, b));
export const ne = binaryOperator("ne", (a, b) => richCompare("__ne__", a, b));
export const lt = binaryOperator("lt", (a, b) => richCompare("__lt__", a, b));
export const le = binaryOperator("le", (a, b) => richCompare("__le__", a, b));
export const gt = binaryOperator("gt", (a, b) => richCompare("__gt__", a, b));
export const ge = binaryOperator("ge", (a, b) => richCompare("__ge__", a, b));
export const is_not = binaryOperator("is_not", (a, b) => !is(a, b));
export const concat = binaryOperator("concat", (a, b) => addValues(sequenceArgument(a), b));
export const iconcat = binaryOperator("iconcat", (a, b) => iaddValues(sequenceArgument(a), b));
export const countOf = binaryOperator("countOf", (a, b) => countItems(toArray(a), b));
export const neg = unaryOperator("neg", negValues);
export const pos = unaryOperator("pos", posValues);
export const invert = unaryOperator("invert", invertValues);
export const abs = unaryOperator("abs", absValues);
export const truth = unaryOperator("truth", bool);
export const index = unaryOperator("index", toIndex);
export const not_ = unaryOperator("not_", (a) => !bool(a));
export const is_none = unaryOperator("is_none", (/** @type {unknown} */ a) => a === null);
export const is_not_none = unaryOperator("is_not_none", (/** @type {unknown} */ a) => a !== null);
export const setitem = namedOperator("setitem", 3, setAt);

export function indexOf(items, wanted) {
  let position = 0;
  for (const item of iterate(items)) {
    if (sameOrEqual(item, wanted)) return position;
    position++;
  }
  throw new ValueError("sequence.index(x): x not in sequence");
}

export function length_hint(value, otherwise = 0) {
  if (special(value, "__len__")) return len(value);
  const hint = special(value, "__length_hint__")?.(value) ?? NotImplemented;
  return hint === NotImplemented ? otherwise : hint;
}

export { attrgetter, itemgetter, methodcaller, callValue as call, invert as inv };
export {
  add as __add__,
  sub as __sub__,
  mul as __mul__,
  truediv as __truediv__,
  floordiv as __floordiv__,
  mod as __mod__,
  pow as __pow__,
  matmul as __matmul__,
  lshift as __lshift__,
  rshift as __rshift__,
  and_ as __and__,
  or_ as __or__,
  xor as __xor__,
  eq as __eq__,
  ne as __ne__,
  lt as __lt__,
  le as __le__,
  gt as __gt__,
  ge as __ge__,
  getitem as __getitem__,
  contains as __contains__,
  neg as __neg__,
  not_ as __not__,
  index as __index__,
};
