// The order in which CPython lists a set: that of the slots of its hash table.
//
// While a set has only been added to, its table follows from the order of insertion, which the Set remembers. So the
// table is built only when the set is listed or changed in another way, and kept in step from then on. A set that
// holds a string, or anything else whose hash differs between runs of Python, has no fixed order and no table.
import { RuntimeError, TypeError } from "../base/errors.mjs";
import { computeHash, fixedHashes, hashed } from "./hash.mjs";
import { iteratorType, makeIterator } from "./iterators.mjs";
import { isString } from "./kinds.mjs";

const slotTables = new WeakMap();
const popCursors = new WeakMap();
const REMOVED = Symbol("removed");
const LINEAR_PROBES = 9;

class SlotTable {
  used = 0;
  // Slots that are used or once were.
  filled = 0;
  // Where `pop` goes on searching.
  finger = 0;
  arbitrary = false;

  constructor() {
    this.allocate(8);
  }

  allocate(size) {
    this.slots = new Array(size).fill(undefined);
    this.hashes = new Array(size * 2).fill(0);
    this.mask = size - 1;
  }

  // The slot that holds the key, or else the one to put it in.
  probe(key, high, low) {
    const { slots, mask } = this;
    let reusable = -1;
    for (let start = low & mask; ; start = (start * 5 + 1 + low) & mask) {
      const last = start + LINEAR_PROBES <= mask ? start + LINEAR_PROBES : start;
      for (let slot = start; slot <= last; slot++) {
        if (slots[slot] === undefined) return reusable < 0 ? slot : reusable;
        if (slots[slot] === REMOVED) reusable = slot;
        else if (Object.is(slots[slot], key)) return slot;
      }
      low = (low >>> 5) | (high << 27);
      high >>>= 5;
    }
  }

  place(slot, key, high, low) {
    if (this.slots[slot] === undefined) this.filled++;
    this.used++;
    this.slots[slot] = key;
    this.hashes[slot * 2] = high;
    this.hashes[slot * 2 + 1] = low;
  }

  insert(key) {
    if (this.arbitrary) return;
    hashed.arbitrary = false;
    computeHash(key);
    this.arbitrary = hashed.arbitrary;
    const filled = this.filled;
    this.place(this.probe(key, hashed.high, hashed.low), key, hashed.high, hashed.low);
    if (this.filled > filled && this.filled * 5 >= this.mask * 3) this.grow();
  }

  remove(key) {
    if (this.arbitrary) return;
    computeHash(key);
    const slot = this.probe(key, hashed.high, hashed.low);
    // A key whose hash has changed is lost to the table.
    this.arbitrary = !Object.is(this.slots[slot], key);
    this.slots[slot] = REMOVED;
    this.used--;
  }

  grow() {
    this.resize(this.used * (this.used > 50000 ? 2 : 4));
  }

  resize(least) {
    const { slots, hashes } = this;
    let size = 8;
    while (size <= least) size *= 2;
    this.allocate(size);
    this.used = this.filled = 0;
    this.copyFrom(slots, hashes, false);
  }

  copyFrom(slots, hashes, sameSlots) {
    for (let i = 0; i < slots.length; i++) {
      if (slots[i] === undefined || slots[i] === REMOVED) continue;
      const [high, low] = [hashes[i * 2], hashes[i * 2 + 1]];
      this.place(sameSlots ? i : this.probe(slots[i], high, low), slots[i], high, low);
    }
  }

  // Makes room for many keys at once.
  reserve(count) {
    if ((this.filled + count) * 5 >= this.mask * 3) this.resize((this.used + count) * 2);
  }

  keys() {
    return this.slots.filter((key) => key !== undefined && key !== REMOVED);
  }

  nextToPop() {
    let slot = this.finger & this.mask;
    while (this.slots[slot] === undefined || this.slots[slot] === REMOVED) slot = (slot + 1) & this.mask;
    this.finger = slot + 1;
    return this.slots[slot];
  }
}

// A quick way to see that the keys of a set or dict have no fixed order.
export function hasStringFirstKey(keyed) {
  return fixedHashes.of === null && isString(keyed.keys().next().value);
}

// The table of a set, or null if it has no fixed order.
export function slotTableOf(members) {
  let table = slotTables.get(members);
  if (table?.arbitrary && members.size > 0) return null;
  if (table === undefined || table.arbitrary || table.used !== members.size) {
    if (table === undefined && members.size < 64 && hasStringFirstKey(members)) return null;
    table = new SlotTable();
    for (const key of members.values()) table.insert(key);
    slotTables.set(members, table);
  }
  return table.arbitrary ? null : table;
}

export function noteAdded(members, key) {
  slotTables.get(members)?.insert(key);
}

// For a set that has been cleared. Its `pop` still goes on from the same slot.
export function forgetOrder(members) {
  if (slotTables.has(members)) moveOrder(members, new Set());
}

// Gives `target` the table of `source`, whose members it has taken over.
export function moveOrder(target, source) {
  const finger = slotTables.get(target)?.finger ?? 0;
  const table = slotTableOf(source);
  if (table) slotTables.set(target, Object.assign(table, { finger }));
  else slotTables.delete(target);
}

// The member that `pop` takes, of a set that is not empty.
export function nextToPop(members) {
  const table = slotTableOf(members);
  if (table) return table.nextToPop();
  // A new iterator would have to pass over the gaps that earlier pops left.
  if (!popCursors.has(members)) popCursors.set(members, members.values());
  return popCursors.get(members).next().value;
}

export function orderedMembers(members) {
  return (members.size > 1 && slotTableOf(members)?.keys()) || [...members.values()];
}

function set_iterator() {
  throw new TypeError("cannot create 'set_iterator' instances");
}
iteratorType(set_iterator);

export function iterateSet(members) {
  let size = members.size;
  const table = size > 0 ? slotTableOf(members) : null;
  let slot = 0;
  const inserted = table ? null : members.values();
  let ended = false;
  return makeIterator(set_iterator, () => {
    if (ended) return undefined;
    if (members.size !== size) {
      size = -1;
      throw new RuntimeError("Set changed size during iteration");
    }
    let key = inserted?.next().value;
    while (table && slot < table.slots.length && (key === undefined || key === REMOVED)) key = table.slots[slot++];
    ended = key === undefined || key === REMOVED;
    return ended ? undefined : key;
  });
}
