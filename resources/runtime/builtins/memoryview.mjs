// The type memoryview, in one dimension.
import { tupleOf } from "../base/arrays.mjs";
import { IndexError, TypeError, ValueError } from "../base/errors.mjs";
import { toFloat } from "../base/numbers.mjs";
import { untranslated } from "../base/untranslated.mjs";
import { getattr } from "../core/attributes.mjs";
import { builtinType, classMethod, getter, methods, signature } from "../core/registry.mjs";
import { typeName } from "../core/types.mjs";
import { signMethods, textArgument } from "./arguments.mjs";
import { bufferOf, isBuffer, joinBuffers } from "./buffers.mjs";
import { bytesHex } from "./bytes-methods.mjs";
import { bool, eq } from "./comparisons.mjs";
import { operatorMethod } from "./dispatch.mjs";
import { hex } from "./functions.mjs";
import { hash, id } from "./hash.mjs";
import { len } from "./items.mjs";
import { genericAlias, nativeMembers } from "./kinds.mjs";
import { hasIndex, toDouble, toIndex, toSize } from "./numbers.mjs";
import { isSlice, selection } from "./slice.mjs";
import { searchItems } from "./sequences.mjs";

const VIEW = Symbol("view");

// The size of an item in each format, and its name among the methods of DataView.
const ITEM_FORMATS = {
  B: [1, "Uint8"],
  b: [1, "Int8"],
  c: [1, "Uint8"],
  "?": [1, "Uint8"],
  H: [2, "Uint16"],
  h: [2, "Int16"],
  I: [4, "Uint32"],
  i: [4, "Int32"],
  L: [8, "BigUint64"],
  l: [8, "BigInt64"],
  Q: [8, "BigUint64"],
  q: [8, "BigInt64"],
  N: [8, "BigUint64"],
  n: [8, "BigInt64"],
  f: [4, "Float32"],
  d: [8, "Float64"],
};

export function memoryview(source) {
  if (source instanceof memoryview) return changedView(source, {});
  if (!isBuffer(source)) throw new TypeError(`memoryview: a bytes-like object is required, not '${typeName(source)}'`);
  const code = getattr(source, "typecode", "B");
  const size = ITEM_FORMATS[code][0];
  const count = bufferOf(source).length / size;
  const readonly = source instanceof Uint8Array;
  return viewOf({ source, sourceLength: count * size, code, size, offset: 0, stride: size, count, readonly });
}
signature(memoryview, "object");
builtinType(memoryview, { final: true });
nativeMembers(memoryview, {
  [Symbol.for("python.buffer")]() {
    const { size, stride, count } = layoutOf(this);
    if (stride === size) return itemBytes(this, 0, count);
    return joinBuffers(Array.from({ length: count }, (_, i) => itemBytes(this, i, 1)));
  },
});

function viewOf(layout) {
  const self = Object.create(memoryview.prototype);
  self[VIEW] = layout;
  return self;
}

function changedView(self, changes) {
  return viewOf({ ...layoutOf(self), ...changes });
}

function layoutOf(self) {
  if (self[VIEW] === null) throw new ValueError("operation forbidden on released memoryview object");
  const { source, sourceLength } = self[VIEW];
  // Python raises BufferError at the resize if the view is alive, which only this later use shows.
  if (bufferOf(source).length !== sourceLength) untranslated(`resizing a ${typeName(source)} that has a memoryview`);
  return self[VIEW];
}

function itemBytes(self, index, count) {
  const { source, offset, stride, size } = layoutOf(self);
  return bufferOf(source).subarray(offset + index * stride, offset + index * stride + size * count);
}

function itemView(self, index) {
  const data = itemBytes(self, index, 1);
  return new DataView(data.buffer, data.byteOffset, data.length);
}

function readItem(self, index) {
  const { code } = layoutOf(self);
  const value = itemView(self, index)[`get${ITEM_FORMATS[code][1]}`](0, true);
  if (code === "c" || code === "?") return code === "c" ? Uint8Array.of(value) : value !== 0;
  return code === "f" || code === "d" ? toFloat(value) : toIndex(value);
}

function writeItem(self, index, value) {
  const { code, size } = layoutOf(self);
  const refuse = (Failure, what) => new Failure(`memoryview: invalid ${what} for format '${code}'`);
  let stored;
  if (code === "?") stored = Number(bool(value));
  else if (code === "f" || code === "d") stored = toDouble(value);
  else {
    if (code === "c" ? !(value instanceof Uint8Array) : !hasIndex(value)) throw refuse(TypeError, "type");
    const big = BigInt(code === "c" ? (value.length === 1 ? value[0] : -1) : toIndex(value));
    if (("bhilqn".includes(code) ? BigInt.asIntN : BigInt.asUintN)(size * 8, big) !== big)
      throw refuse(ValueError, "value");
    stored = size === 8 ? big : Number(big);
  }
  itemView(self, index)[`set${ITEM_FORMATS[code][1]}`](0, stored, true);
}

function viewItems(self) {
  return Array.from({ length: layoutOf(self).count }, (_, i) => readItem(self, i));
}

function viewPosition(self, key) {
  if (!hasIndex(key)) throw new TypeError("memoryview: invalid slice key");
  const [index, { count }] = [toSize(key, IndexError), layoutOf(self)];
  if (index < -count || index >= count) throw new IndexError("index out of bounds on dimension 1");
  return index < 0 ? index + count : index;
}

function sliceView(self, key) {
  const layout = layoutOf(self);
  const { start, step, count } = selection(key, layout.count);
  return changedView(self, { offset: layout.offset + start * layout.stride, stride: layout.stride * step, count });
}

function assignView(target, values) {
  const data = bufferOf(values).slice();
  const { code, size, count } = layoutOf(target);
  if (layoutOf(memoryview(values)).code !== code || data.length !== size * count) {
    throw new ValueError("memoryview assignment: lvalue and rvalue have different structures");
  }
  for (let i = 0; i < count; i++) itemBytes(target, i, 1).set(data.subarray(i * size, (i + 1) * size));
}

function castView(self, given, shape) {
  const [code, old] = [textArgument(given).replace(/^@/, ""), layoutOf(self)];
  if (shape !== undefined && len(shape) !== 1) untranslated("a memoryview of several dimensions");
  if (!isContiguous(self)) throw new TypeError("memoryview: casts are restricted to C-contiguous views");
  if (!Object.hasOwn(ITEM_FORMATS, code)) {
    throw new ValueError(
      "memoryview: destination format must be a native single character format prefixed with an optional '@'",
    );
  }
  const size = ITEM_FORMATS[code][0];
  if (size > 1 && old.size > 1) throw new TypeError("memoryview: cannot cast between two non-byte formats");
  if ((old.count * old.size) % size !== 0) throw new TypeError("memoryview: length is not a multiple of itemsize");
  return changedView(self, { code, size, stride: size, count: (old.count * old.size) / size });
}

function isContiguous(self) {
  return layoutOf(self).stride === layoutOf(self).size || layoutOf(self).count === 1;
}

function releaseView(self) {
  if (self[VIEW] !== null) layoutOf(self);
  self[VIEW] = null;
  return null;
}

function viewsEqual(self, other) {
  if (self[VIEW] === null || other[VIEW] === null) return self === other;
  const [ours, theirs] = [viewItems(self), viewItems(memoryview(other))];
  return ours.length === theirs.length && ours.every((item, i) => eq(item, theirs[i]));
}

methods(memoryview, {
  __repr__: (self) => `<${self[VIEW] === null ? "released " : ""}memory at ${hex(id(self))}>`,
  __len__: (self) => layoutOf(self).count,
  __getitem__: (self, key) => (isSlice(key) ? sliceView(self, key) : readItem(self, viewPosition(self, key))),
  __setitem__(self, key, value) {
    if (layoutOf(self).readonly) throw new TypeError("cannot modify read-only memory");
    if (isSlice(key)) assignView(sliceView(self, key), value);
    else writeItem(self, viewPosition(self, key), value);
    return null;
  },
  __eq__: operatorMethod(isBuffer, viewsEqual),
  __hash__(self) {
    if (!layoutOf(self).readonly) throw new ValueError("cannot hash writable memoryview object");
    return hash(bufferOf(self));
  },
  __enter__: (self) => layoutOf(self) && self,
  __exit__: (self, ..._details) => releaseView(self),
  obj: getter((self) => layoutOf(self).source),
  format: getter((self) => layoutOf(self).code),
  itemsize: getter((self) => layoutOf(self).size),
  nbytes: getter((self) => layoutOf(self).size * layoutOf(self).count),
  ndim: getter((self) => layoutOf(self) && 1),
  readonly: getter((self) => layoutOf(self).readonly),
  shape: getter((self) => tupleOf(layoutOf(self).count)),
  strides: getter((self) => tupleOf(layoutOf(self).stride)),
  suboffsets: getter((self) => layoutOf(self) && tupleOf()),
  contiguous: getter(isContiguous),
  c_contiguous: getter(isContiguous),
  f_contiguous: getter(isContiguous),
  cast: signature(castView, "self, /, format, shape="),
  __class_getitem__: classMethod(genericAlias),
  count: (self, value) => viewItems(self).filter((item) => eq(item, value)).length,
  index(self, value, start = undefined, stop = undefined) {
    const index = searchItems(viewItems(self), value, start, stop);
    if (index < 0) throw new ValueError("memoryview.index(x): x not found");
    return index;
  },
  hex: bytesHex,
  release: releaseView,
  tobytes: signature((self) => bufferOf(self).slice(), "self, /, order="),
  tolist: viewItems,
  toreadonly: (self) => changedView(self, { readonly: true }),
});
signMethods(memoryview);
