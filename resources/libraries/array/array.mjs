// The items are kept as Python values, and are packed only when their bytes are asked for.
import {
  at,
  BUFFER,
  bufferOf,
  builtinType,
  callMethod,
  chr,
  classMethod,
  contains,
  delAt,
  eq,
  ge,
  genericAlias,
  getter,
  gt,
  hasIndex,
  imul,
  IndexError,
  isBytesOrArray,
  isSlice,
  isString,
  iter,
  iterate,
  joinBuffers,
  le,
  len,
  lt,
  methods,
  nativeMembers,
  operatorMethod,
  ord,
  OverflowError,
  positionOf,
  repeatItems,
  repr,
  setAt,
  special,
  textArgument,
  textLength,
  toDouble,
  toFloat,
  toIndex,
  tuple,
  TypeError,
  typeName,
  ValueError,
} from "../../runtime/index.mjs";
import {
  arrayCharacterMessage,
  arrayTypecodes,
  arrayTypecodesAreTuple,
  badTypecodeList,
  unicodeArrayDescription,
} from "../../runtime/versions.mjs";
import { registerAs } from "../abc/registrations.mjs";
import { calcsize, iter_unpack, pack, unpack } from "../struct/struct.mjs";

const ITEMS = Symbol("items");
const STORED = Symbol("stored");
const TYPECODE = Symbol("typecode");

const TYPECODES = arrayTypecodes.split(" ");
export const typecodes = arrayTypecodesAreTuple ? tuple(TYPECODES) : TYPECODES.join("");
export { array as ArrayType };

const isTextCode = (/** @type {string} */ code) => code === "u" || code === "w";
const packedCode = (self) => (isTextCode(self[TYPECODE]) ? "I" : self[TYPECODE]);
const isArray = (value) => value instanceof array;

function checkedItem(self, value) {
  const code = self[TYPECODE];
  if (code === "d" || code === "f") return toFloat(code === "f" ? Math.fround(toDouble(value)) : toDouble(value));
  if (code === "e") return unpack(code, pack(code, toFloat(toDouble(value))))[0];
  if (code[0] === "Z") return unpack(code, pack(code, special(value, "__complex__") ? value : toDouble(value)))[0];
  if (isTextCode(code)) {
    if (isString(value) && textLength(value) === 1) return value;
    throw new TypeError(arrayCharacterMessage(isString(value) ? `a string of length ${len(value)}` : typeName(value)));
  }
  const [number, span] = [toIndex(value), 2 ** (8 * calcsize(code))];
  const [least, kind] = code >= "a" ? [-span / 2, "signed"] : [0, "unsigned"];
  if (number >= least && number < least + span) return number;
  if (number < 0 && "ILQ".includes(code)) throw new OverflowError("can't convert negative value to unsigned int");
  if ("qQ".includes(code)) throw new OverflowError("int too big to convert");
  const name = { b: "char", B: "byte integer", h: "short integer", H: "short", i: "integer", I: "int" }[code] ?? "long";
  throw new OverflowError(`${kind} ${name} is ${number < least ? "less than minimum" : "greater than maximum"}`);
}

function withItems(model, items) {
  return Object.assign(Object.create(array.prototype), {
    [TYPECODE]: model[TYPECODE],
    [STORED]: { items, data: null },
  });
}

function itemsOfSameKind(self, other) {
  if (!isArray(other)) throw new TypeError(`can only append array (not "${typeName(other)}") to array`);
  if (other[TYPECODE] !== self[TYPECODE]) throw new TypeError("bad argument type for built-in operation");
  return [...other[ITEMS]];
}

function extendArray(self, items) {
  for (const item of iterate(items === self ? [...self[ITEMS]] : items)) self[ITEMS].push(checkedItem(self, item));
  return null;
}

function addBytesTo(self, data) {
  if (bufferOf(data).length % calcsize(packedCode(self)))
    throw new ValueError("bytes length not a multiple of item size");
  for (const [item] of iter_unpack(packedCode(self), data))
    self[ITEMS].push(isTextCode(self[TYPECODE]) ? chr(item) : item);
  return null;
}

const packedItems = (self) =>
  self[ITEMS].map((item) => pack(packedCode(self), isTextCode(self[TYPECODE]) ? ord(item) : item));

export function array(typecode = "b", initial = []) {
  if (!TYPECODES.includes(textArgument(typecode, "array() argument 1"))) {
    throw new ValueError(`bad typecode (must be ${badTypecodeList})`);
  }
  if (isString(initial) && !isTextCode(typecode))
    throw new TypeError(`cannot use a str to initialize an array with typecode '${typecode}'`);
  const self = withItems({ [TYPECODE]: typecode }, []);
  (isBytesOrArray(initial) ? addBytesTo : extendArray)(self, initial);
  return self;
}
builtinType(array, { module: "array" });
registerAs(array, "collections.abc.MutableSequence");
nativeMembers(array, {
  [BUFFER]() {
    return (this[STORED].data ??= joinBuffers(packedItems(this)));
  },
  // Whoever was given the bytes may have changed them.
  get [ITEMS]() {
    const { items, data } = this[STORED];
    if (data) {
      [this[STORED].data, items.length] = [null, 0];
      addBytesTo(this, data);
    }
    return items;
  },
});

/** @param {any} self @param {string} methodName */
function requireTextArray(self, methodName) {
  if (isTextCode(self[TYPECODE])) return self;
  throw new ValueError(`${methodName}() may only be called on ${unicodeArrayDescription}`);
}

// Delegates to the list of items. Its lookup errors are reworded for an array.
const onItems =
  (name) =>
  (self, ...args) => {
    try {
      return callMethod(self[ITEMS], name, ...args);
    } catch (error) {
      if (error instanceof ValueError) throw new ValueError(`array.${name}(x): x not in array`);
      throw error instanceof IndexError && self[ITEMS].length === 0 ? new IndexError("pop from empty array") : error;
    }
  };
const comparingItems = (compare) => operatorMethod(isArray, (self, other) => compare(self[ITEMS], other[ITEMS]));
const repeatArray = (self, times) => withItems(self, repeatItems(self[ITEMS], times));

methods(array, {
  __len__: (self) => self[ITEMS].length,
  __iter__: (self) => iter(self[ITEMS]),
  __contains__: (self, item) => contains(self[ITEMS], item),
  __getitem__: (self, key) =>
    isSlice(key) ? withItems(self, at(self[ITEMS], key)) : self[ITEMS][positionOf(key, len(self), "array")],
  __setitem__(self, key, value) {
    if (isSlice(key)) setAt(self[ITEMS], key, itemsOfSameKind(self, value));
    else self[ITEMS][positionOf(key, len(self), "array", "array assignment index")] = checkedItem(self, value);
  },
  __delitem__: (self, key) => delAt(self[ITEMS], key),
  __eq__: comparingItems(eq),
  __lt__: comparingItems(lt),
  __le__: comparingItems(le),
  __gt__: comparingItems(gt),
  __ge__: comparingItems(ge),
  __hash__: null,
  __add__: (self, other) => withItems(self, [...self[ITEMS], ...itemsOfSameKind(self, other)]),
  __iadd__: (self, other) => extendArray(self, itemsOfSameKind(self, other)) ?? self,
  __mul__: operatorMethod(hasIndex, repeatArray),
  __rmul__: operatorMethod(hasIndex, repeatArray),
  __imul__: operatorMethod(hasIndex, (self, times) => imul(self[ITEMS], times) && self),
  __copy__: (self) => repeatArray(self, 1),
  __deepcopy__: (self) => repeatArray(self, 1),
  __repr__(self) {
    const shown = len(self) === 0 ? "" : `, ${repr(isTextCode(self[TYPECODE]) ? self[ITEMS].join("") : self[ITEMS])}`;
    return `${typeName(self)}('${self[TYPECODE]}'${shown})`;
  },
  __class_getitem__: classMethod(genericAlias),
  typecode: getter((self) => self[TYPECODE]),
  itemsize: getter((self) => calcsize(packedCode(self))),
  append: (self, item) => extendArray(self, [item]),
  insert: (self, index, item) => callMethod(self[ITEMS], "insert", index, checkedItem(self, item)),
  extend: extendArray,
  fromlist: extendArray,
  fromunicode: (self, text) => extendArray(requireTextArray(self, "fromunicode"), text),
  frombytes: addBytesTo,
  tolist: (self) => [...self[ITEMS]],
  tounicode: (self) => requireTextArray(self, "tounicode")[ITEMS].join(""),
  tobytes: (self) => bufferOf(self).slice(),
  tofile: (self, file) => void callMethod(file, "write", bufferOf(self).slice()),
  byteswap(self) {
    const data = joinBuffers(packedItems(self));
    const wordSize = calcsize(packedCode(self).at(-1)); // The parts of a complex item are swapped separately.
    for (let offset = 0; offset < data.length; offset += wordSize) data.subarray(offset, offset + wordSize).reverse();
    self[ITEMS].length = 0;
    return addBytesTo(self, data);
  },
  clear: onItems("clear"),
  count: onItems("count"),
  index: onItems("index"),
  pop: onItems("pop"),
  remove: onItems("remove"),
  reverse: onItems("reverse"),
});
