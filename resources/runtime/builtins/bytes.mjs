// The type bytes: a Uint8Array.
import { tupleOf } from "../base/arrays.mjs";
import { TypeError } from "../base/errors.mjs";
import { splitAtSeparators } from "../base/text-editing.mjs";
import { builtinType, classMethod, methods, signature, staticMethod } from "../core/registry.mjs";
import { special, typeName } from "../core/types.mjs";
import { createResultError, signMethods } from "./arguments.mjs";
import { bufferOf, latin1Text, newBuffer } from "./buffers.mjs";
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
import { eq, ge, gt, le, lt, ne } from "./comparisons.mjs";
import { hash } from "./hash.mjs";
import { iteratorType } from "./iterators.mjs";
import { positionIterator } from "./sequences.mjs";
import { capitalizeText, swapTextCase } from "./str-case.mjs";
import { splitTextFromEnd } from "./str-splitting.mjs";

export function bytes(source, encoding, errors) {
  const method = source !== undefined && encoding === undefined && errors === undefined && special(source, "__bytes__");
  if (!method) return newBuffer("bytes", source, encoding, errors);
  const result = method(source);
  if (!(result instanceof Uint8Array)) throw createResultError(source, "__bytes__", "a bytes", result, `__bytes__ returned non-bytes (type ${typeName(result)})`);
  return result;
}
signature(bytes, "source=, encoding=, errors=");
builtinType(bytes, {});

function bytes_iterator() {
  throw new TypeError("cannot create 'bytes_iterator' instances");
}
iteratorType(bytes_iterator);

function isBytes(x) {
  return x instanceof Uint8Array;
}

methods(bytes, {
  __repr__: bytesRepr,
  __str__: bytesRepr,
  __hash__: (self) => hash(latin1Text(bufferOf(self))),
  __bytes__: bufferOf,
  __iter__: (self) => positionIterator(bytes_iterator, self),
  __getnewargs__: (self) => tupleOf(bufferOf(self)),
  __eq__: bytesComparison(isBytes, eq),
  __ne__: bytesComparison(isBytes, ne),
  __lt__: bytesComparison(isBytes, lt),
  __le__: bytesComparison(isBytes, le),
  __gt__: bytesComparison(isBytes, gt),
  __ge__: bytesComparison(isBytes, ge),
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
signMethods(bytes);
