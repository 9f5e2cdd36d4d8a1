// The type bytearray. Its bytes are a view of the start of a larger buffer, so that it can grow.
import { tupleOf } from "../base/arrays.mjs";
import { IndexError, TypeError, ValueError } from "../base/errors.mjs";
import { isNumber } from "../base/numbers.mjs";
import { splitAtSeparators } from "../base/text-editing.mjs";
import { callMethod } from "../core/attributes.mjs";
import { toArray } from "../core/iteration.mjs";
import {
  builtinType,
  classMethod,
  methods,
  NotImplemented,
  signature,
  staticMethod,
  unwrap,
} from "../core/registry.mjs";
import { typeName, typeOf } from "../core/types.mjs";
import { signMethods } from "./arguments.mjs";
import { bufferOf, isBuffer, newBuffer, toByte } from "./buffers.mjs";
import {
  addBytes,
  bytesComparison,
  bytesContains,
  bytesCount,
  bytesDecode,
  bytesEndswith,
  bytesExpandtabs,
  bytesFind,
  bytesFromhex,
  bytesHex,
  bytesIndex,
  bytesItem,
  bytesJoin,
  bytesMaketrans,
  bytesRemoveprefix,
  bytesRemovesuffix,
  bytesReplace,
  bytesRepr,
  bytesRfind,
  bytesRindex,
  bytesSplitlines,
  bytesStartswith,
  bytesTranslate,
  bytesZfill,
  caseMethod,
  classTest,
  formatBytes,
  padMethod,
  partitionMethod,
  repeatBytes,
  splitMethod,
  stripMethod,
} from "./bytes-methods.mjs";
import { bytes } from "./bytes.mjs";
import { eq, ge, gt, isIterable, le, lt, ne } from "./comparisons.mjs";
import { positionOf } from "./items.mjs";
import { iteratorType, makeIterator } from "./iterators.mjs";
import { isString, nativeMembers } from "./kinds.mjs";
import { deleteListSlice } from "./list.mjs";
import { hasIndex, toSize } from "./numbers.mjs";
import { isSlice, selection } from "./slice.mjs";
import { capitalizeText, swapTextCase } from "./str-case.mjs";
import { searchBounds, splitTextFromEnd } from "./str-splitting.mjs";
import { extendWithTextMessage } from "../versions.mjs";

const CONTENTS = Symbol("contents");
const MAX_QUEUED_LENGTH = 16;

// Appended bytes wait in an array until they are read, since each longer view is costly to make.
function contentsOf(self) {
  const { data, appended } = self[CONTENTS];
  if (appended.length > 0) replaceBytes(self, data.length, 0, appended.splice(0));
  return self[CONTENTS].data;
}

export function bytearray(source, encoding, errors) {
  return byteArrayOf(newBuffer("bytearray", source, encoding, errors));
}
signature(bytearray, "source=, encoding=, errors=");
builtinType(bytearray, { blank: () => bytearray() });
nativeMembers(bytearray, {
  [Symbol.for("python.buffer")]() {
    return contentsOf(this);
  },
  [Symbol.iterator]() {
    return iterateByteArray(this);
  },
});

export function isByteArray(x) {
  return x instanceof bytearray;
}

// Takes over a Uint8Array that shares its buffer with nothing.
export function byteArrayOf(data) {
  const self = Object.create(bytearray.prototype);
  self[CONTENTS] = { data, appended: [] };
  return self;
}

function bytearray_iterator() {
  throw new TypeError("cannot create 'bytearray_iterator' instances");
}
iteratorType(bytearray_iterator);

function iterateByteArray(self) {
  let position = 0;
  return makeIterator(bytearray_iterator, () => {
    const byte = contentsOf(self)[position++];
    if (byte === undefined) position = Infinity;
    return byte;
  });
}

// Replaces `count` bytes from `start` by those of an array.
function replaceBytes(self, start, count, inserted) {
  const old = contentsOf(self);
  const length = old.length - count + inserted.length;
  const fits = length <= old.buffer.byteLength - old.byteOffset;
  const data = fits
    ? new Uint8Array(old.buffer, old.byteOffset, length)
    : new Uint8Array(new ArrayBuffer(length * 2), 0, length);
  if (!fits) data.set(old.subarray(0, start));
  if (start + count < old.length) data.set(old.subarray(start + count), start + inserted.length);
  data.set(inserted, start);
  self[CONTENTS] = { data, appended: [] };
  return null;
}

function replaceAllBytes(self, data) {
  return replaceBytes(self, 0, contentsOf(self).length, data);
}

function setByteSlice(self, key, values) {
  if (isNumber(unwrap(values)) || isString(unwrap(values))) {
    throw new TypeError("can assign only bytes, buffers, or iterables of ints in range(0, 256)");
  }
  const inserted = newBuffer("bytearray", values);
  const { start, step, count } = selection(key, contentsOf(self).length);
  if (step === 1) return replaceBytes(self, start, count, inserted);
  if (inserted.length === 0) return deleteByteSlice(self, key);
  if (inserted.length !== count) {
    throw new ValueError(`attempt to assign bytes of size ${inserted.length} to extended slice of size ${count}`);
  }
  inserted.forEach((byte, i) => (contentsOf(self)[start + i * step] = byte));
  return null;
}

function deleteByteSlice(self, key) {
  const { start, step, count } = selection(key, contentsOf(self).length);
  if (step === 1) return replaceBytes(self, start, count, []);
  const kept = [...contentsOf(self)];
  deleteListSlice(kept, key);
  return replaceAllBytes(self, kept);
}

function extendByteArray(self, items) {
  if (!isBuffer(items) && !isIterable(items)) throw new TypeError(`can't extend bytearray with ${typeName(items)}`);
  if (isString(items) && items !== "") throw new TypeError(extendWithTextMessage);
  const inserted = newBuffer("bytearray", isBuffer(items) ? items : toArray(items));
  if (inserted.length > MAX_QUEUED_LENGTH) return replaceBytes(self, contentsOf(self).length, 0, inserted);
  self[CONTENTS].appended.push(...inserted);
  return null;
}

function byteArrayRepr(self) {
  const shown = bytesRepr(self);
  return `${typeName(self)}(${shown[1] === '"' ? shown.replaceAll("'", "\\'") : shown})`;
}

methods(bytearray, {
  __init__: signature(
    (self, source, encoding, errors) => replaceAllBytes(self, newBuffer("bytearray", source, encoding, errors)),
    "self, /, source=, encoding=, errors=",
  ),
  __repr__: byteArrayRepr,
  __str__: byteArrayRepr,
  __hash__: null,
  __iter__: iterateByteArray,
  __reduce__: (self) => tupleOf(typeOf(self), tupleOf(bytes(self)), callMethod(self, "__getstate__")),
  __setitem__(self, key, value) {
    if (isSlice(key)) return setByteSlice(self, key, value);
    const byte = toByte(value);
    contentsOf(self)[positionOf(key, contentsOf(self).length, "bytearray")] = byte;
    return null;
  },
  __delitem__(self, key) {
    if (isSlice(key)) return deleteByteSlice(self, key);
    return replaceBytes(self, positionOf(key, contentsOf(self).length, "bytearray"), 1, []);
  },
  __iadd__(self, other) {
    if (!isBuffer(other)) return NotImplemented;
    extendByteArray(self, other);
    return self;
  },
  __imul__(self, times) {
    if (!hasIndex(times)) return NotImplemented;
    replaceAllBytes(self, bufferOf(repeatBytes(self, times)));
    return self;
  },
  append(self, given) {
    const byte = toByte(given);
    self[CONTENTS].appended.push(byte);
    return null;
  },
  clear: (self) => replaceAllBytes(self, []),
  copy: (self) => bytearray(self),
  extend: extendByteArray,
  insert(self, index, byte) {
    const [position] = searchBounds(contentsOf(self).length, toSize(index), null);
    return replaceBytes(self, Math.min(position, contentsOf(self).length), 0, [toByte(byte)]);
  },
  pop(self, index = -1) {
    const given = toSize(index);
    if (contentsOf(self).length === 0) throw new IndexError("pop from empty bytearray");
    const position = positionOf(given, contentsOf(self).length, "pop");
    const byte = contentsOf(self)[position];
    replaceBytes(self, position, 1, []);
    return byte;
  },
  remove(self, byte) {
    const position = contentsOf(self).indexOf(toByte(byte));
    if (position < 0) throw new ValueError("value not found in bytearray");
    return replaceBytes(self, position, 1, []);
  },
  resize(self, size) {
    const [length, current] = [toSize(size), contentsOf(self).length];
    if (length < 0) throw new ValueError(`Can only resize to positive sizes, got ${length}`);
    const kept = Math.min(length, current);
    return replaceBytes(self, kept, current - kept, new Uint8Array(length - kept));
  },
  take_bytes(self, count = null) {
    if (count !== null && !hasIndex(count)) throw new TypeError("n must be an integer or None");
    const { length } = contentsOf(self);
    const requested = count === null ? length : toSize(count, IndexError);
    const end = requested < 0 ? requested + length : requested;
    if (end < 0 || end > length) throw new IndexError(`can't take ${end} bytes outside size ${length}`);
    const taken = contentsOf(self).slice(0, end);
    replaceBytes(self, 0, end, []);
    return taken;
  },
  reverse(self) {
    contentsOf(self).reverse();
    return null;
  },
  __eq__: bytesComparison(isBuffer, eq),
  __ne__: bytesComparison(isBuffer, ne),
  __lt__: bytesComparison(isBuffer, lt),
  __le__: bytesComparison(isBuffer, le),
  __gt__: bytesComparison(isBuffer, gt),
  __ge__: bytesComparison(isBuffer, ge),
  __len__: (self) => bufferOf(self).length,
  __getitem__: bytesItem,
  __contains__: bytesContains,
  __add__: addBytes,
  __mul__: repeatBytes,
  __rmul__: repeatBytes,
  __mod__: formatBytes,
  capitalize: caseMethod((letters, offset) => (offset === 0 ? capitalizeText(letters) : letters.toLowerCase())),
  center: padMethod("center", "^"),
  count: bytesCount,
  decode: bytesDecode,
  endswith: bytesEndswith,
  expandtabs: bytesExpandtabs,
  find: bytesFind,
  fromhex: classMethod(bytesFromhex),
  hex: bytesHex,
  index: bytesIndex,
  isalnum: classTest(/^[a-z\d]+$/i),
  isalpha: classTest(/^[a-z]+$/i),
  isascii: classTest(/^[\0-\x7f]*$/),
  isdigit: classTest(/^\d+$/),
  islower: classTest(/^[^A-Za-z]*[a-z][^A-Z]*$/),
  isspace: classTest(/^[\t-\r ]+$/),
  istitle: classTest(/^[^A-Za-z]*([A-Z][a-z]*([^A-Za-z]+|$))+$/),
  isupper: classTest(/^[^A-Za-z]*[A-Z][^a-z]*$/),
  join: bytesJoin,
  ljust: padMethod("ljust", "<"),
  lower: caseMethod((letters) => letters.toLowerCase()),
  lstrip: stripMethod(true, false),
  maketrans: staticMethod(bytesMaketrans),
  partition: partitionMethod(false),
  removeprefix: bytesRemoveprefix,
  removesuffix: bytesRemovesuffix,
  replace: bytesReplace,
  rfind: bytesRfind,
  rindex: bytesRindex,
  rjust: padMethod("rjust", ">"),
  rpartition: partitionMethod(true),
  rsplit: splitMethod(splitTextFromEnd),
  rstrip: stripMethod(false, true),
  split: splitMethod(splitAtSeparators),
  splitlines: bytesSplitlines,
  startswith: bytesStartswith,
  strip: stripMethod(true, true),
  swapcase: caseMethod(swapTextCase),
  title: caseMethod(capitalizeText),
  translate: bytesTranslate,
  upper: caseMethod((letters) => letters.toUpperCase()),
  zfill: bytesZfill,
});
signMethods(bytearray);
