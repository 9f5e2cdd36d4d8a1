// Slices as values, and the positions that they select.
import { tupleOf } from "../base/arrays.mjs";
import { ValueError } from "../base/errors.mjs";
import { builtinType, classMethod, getter, methods } from "../core/registry.mjs";
import { checkCount, signMethods } from "./arguments.mjs";
import { eq, ge, gt, le, lt, ne } from "./comparisons.mjs";
import { operatorMethod } from "./dispatch.mjs";
import { hasIndex, toIndex } from "./numbers.mjs";
import { add, sub } from "./operators.mjs";
import { rangeLength } from "./range.mjs";
import { repr } from "./text.mjs";
import { hasHashableSlices, sliceIndexMessage } from "../versions.mjs";
import { hashItemsOnly } from "./hash.mjs";
import { genericAlias } from "./kinds.mjs";

export function slice(...bounds) {
  checkCount("slice", bounds, 1, 3);
  const self = Object.create(slice.prototype);
  self.start = bounds.length > 1 ? bounds[0] : null;
  self.stop = bounds.length > 1 ? bounds[1] : bounds[0];
  self.step = bounds[2] ?? null;
  return self;
}
builtinType(slice, { final: true });

export function isSlice(x) {
  return x instanceof slice;
}

export function sliceIndex(bound, message = sliceIndexMessage) {
  if (!hasIndex(bound)) throw new TypeError(message);
  return toIndex(bound);
}

export function toOptionalIndex(bound) {
  return bound === null || bound === undefined ? null : sliceIndex(bound);
}

// [start, stop, step] as `slice.indices` gives them, for a length of any size.
export function sliceIndices(self, length, message = "slice indices must be integers or None or have an __index__ method") {
  const step = self.step === null ? 1 : sliceIndex(self.step, message);
  if (step === 0) throw new ValueError("slice step cannot be zero");
  const [lowest, highest] = step < 0 ? [-1, sub(length, 1)] : [0, length];
  const clamp = (bound, absent) => {
    if (bound === null) return absent;
    const given = sliceIndex(bound, message);
    const index = given < 0 ? add(given, length) : given;
    return index < lowest ? lowest : index > highest ? highest : index;
  };
  return [clamp(self.start, step < 0 ? highest : lowest), clamp(self.stop, step < 0 ? lowest : highest), step];
}

// The `count` positions start, start + step... that a slice selects from a sequence.
export function selection(self, length) {
  const [start, stop, step] = sliceIndices(self, length, sliceIndexMessage);
  return { start, step: Number(clampStep(step)), count: rangeLength(start, stop, step) };
}

function clampStep(step) {
  return typeof step === "bigint" ? Number.MAX_SAFE_INTEGER * (step < 0n ? -1 : 1) : step;
}

// A new array of what a slice selects from an array or typed array.
export function selectItems(items, key) {
  const { start, step, count } = selection(key, items.length);
  const selected = [];
  for (let i = 0; i < count; i++) selected.push(items[start + i * step]);
  return selected;
}

function sliceParts(self) {
  return tupleOf(self.start, self.stop, self.step);
}

function sliceComparison(compare) {
  return operatorMethod(isSlice, (self, other) => compare(sliceParts(self), sliceParts(other)));
}

methods(slice, {
  __repr__: (self) => `slice${repr(sliceParts(self))}`,
  __eq__: sliceComparison(eq),
  __ne__: sliceComparison(ne),
  __lt__: sliceComparison(lt),
  __le__: sliceComparison(le),
  __gt__: sliceComparison(gt),
  __ge__: sliceComparison(ge),
  __hash__: hasHashableSlices ? (self) => hashItemsOnly(sliceParts(self)) : null,
  __class_getitem__: classMethod(genericAlias),
  __reduce__: (self) => tupleOf(slice, sliceParts(self)),
  start: getter((self) => self.start),
  stop: getter((self) => self.stop),
  step: getter((self) => self.step),
  indices(self, length) {
    const size = toIndex(length);
    if (size < 0) throw new ValueError("length should not be negative");
    return Object.freeze(sliceIndices(self, size));
  },
});
signMethods(slice);
