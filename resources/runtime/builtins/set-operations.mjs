// Operations on sets. Each takes the same steps as CPython's, because the steps decide the order of the result.
import { createSet } from "../base/dicts.mjs";
import { iterate } from "../core/iteration.mjs";
import { special } from "../core/types.mjs";
import { claimKey, findKey, removeAllKeys, removeKey } from "./keys.mjs";
import { isPlainDict } from "./kinds.mjs";
import { forgetOrder, moveOrder, noteAdded, orderedMembers, slotTableOf, hasStringFirstKey } from "./set-order.mjs";
import { frozenset, set } from "./set.mjs";

// A set is looked up as the frozenset with the same members.
function findMember(self, item) {
  const mutable = item instanceof Set && !special(item, "__hash__");
  return findKey(self, mutable ? frozenset(item) : item);
}

export function setHas(self, item) {
  return findMember(self, item) !== undefined;
}

export function setAdd(self, item) {
  const size = self.size;
  const key = claimKey(self, item);
  self.add(key);
  if (self.size > size) noteAdded(self, key);
  return null;
}

// Whether the item was there.
export function setDiscard(self, item) {
  const key = findMember(self, item);
  if (key !== undefined) removeMember(self, key);
  return key !== undefined;
}

export function removeMember(self, key) {
  slotTableOf(self)?.remove(key);
  removeKey(self, key);
}

export function clearSet(self) {
  removeAllKeys(self);
  forgetOrder(self);
  return null;
}

export function setOfItems(items) {
  const self = createSet();
  for (const item of items) setAdd(self, item);
  return self;
}

export function addMembers(self, source) {
  if (source instanceof Set) mergeSets(self, source);
  else {
    if (isPlainDict(source) && !hasStringFirstKey(source)) slotTableOf(self)?.reserve(source.size);
    for (const item of iterate(source)) setAdd(self, item);
  }
  return self;
}

function mergeSets(self, other) {
  if (other === self || other.size === 0) return;
  const source = slotTableOf(other);
  const table = source && slotTableOf(self);
  table?.reserve(other.size);
  if (table?.filled === 0) {
    table.copyFrom(source.slots, source.hashes, table.mask === source.mask && source.filled === source.used);
    for (const key of other.values()) self.add(claimKey(self, key));
  } else {
    for (const key of orderedMembers(other)) setAdd(self, key);
  }
}

export function copySet(self) {
  return addMembers(createSet(), self);
}

export function intersection(self, other) {
  if (other === self) return copySet(self);
  const swap = other instanceof Set && other.size > self.size;
  const [searched, listed] = swap ? [other, self] : [self, other];
  const common = createSet();
  for (const item of listed instanceof Set ? orderedMembers(listed) : iterate(listed)) {
    if (findKey(searched, item) === undefined) continue;
    setAdd(common, item);
    if (common.size === searched.size) break;
  }
  return common;
}

export function replaceMembers(self, source) {
  removeAllKeys(self);
  for (const key of source.values()) self.add(claimKey(self, key));
  moveOrder(self, source);
  return self;
}

export function difference(self, other) {
  if (!(other instanceof Set || isPlainDict(other)) || self.size >> 2 > other.size) {
    return discardMembers(copySet(self), other);
  }
  return setOfItems(orderedMembers(self).filter((item) => findKey(other, item) === undefined));
}

export function discardMembers(self, other) {
  if (other === self) clearSet(self);
  for (const item of other instanceof Set ? other.values() : iterate(other)) {
    const key = findKey(self, item);
    if (key !== undefined) removeMember(self, key);
  }
  const table = slotTableOf(self);
  if (table && table.filled - table.used > table.mask >> 2) table.grow();
  return self;
}

// Keeps what is in exactly one of the two.
export function toggleMembers(self, other) {
  if (other === self) clearSet(self);
  const items = isPlainDict(other) ? other.keys() : orderedMembers(other instanceof Set ? other : set(other));
  for (const item of items) {
    const key = findKey(self, item);
    if (key === undefined) setAdd(self, item);
    else removeMember(self, key);
  }
  return self;
}

export function isSubset(self, other) {
  if (self.size > other.size) return false;
  for (const item of self.values()) if (findKey(other, item) === undefined) return false;
  return true;
}
