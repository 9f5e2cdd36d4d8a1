// To JavaScript a deque is an array. V8 moves the whole of such an array on each shift or unshift, so it keeps
// unused places at its front, and a proxy closes that gap before anything but the deque's own methods sees the items.

export const STORE = Symbol("store");

const isItemKey = (key) => typeof key === "string" && (key === "length" || key[0] <= "9");

export class DequeStore {
  gap = 0;
  maxlen = null;
  changes = 0;

  constructor(array) {
    this.array = array;
  }

  get length() {
    return this.array.length - this.gap;
  }

  /** The array, with no gap. */
  items() {
    const { array, gap, length } = this;
    if (gap === 0) return array;
    for (let i = 0; i < length; i++) array[i] = array[gap + i];
    [array.length, this.gap] = [length, 0];
    return array;
  }

  /** The same, for a change that ends every iteration. */
  changedItems() {
    this.changes++;
    return this.items();
  }

  append(item) {
    this.changes++;
    this.array.push(item);
    if (this.length > (this.maxlen ?? Infinity)) this.popleft();
  }

  appendleft(item) {
    const { array } = this;
    this.changes++;
    if (this.gap === 0) {
      this.gap = (array.length >> 1) + 8;
      for (let i = 0; i < this.gap; i++) array.push(null);
      for (let i = array.length - 1; i >= 0; i--) array[i] = i < this.gap ? null : array[i - this.gap];
    }
    array[--this.gap] = item;
    if (this.length > (this.maxlen ?? Infinity)) this.pop();
  }

  pop() {
    this.changes++;
    return this.array.pop();
  }

  popleft() {
    const { array } = this;
    this.changes++;
    const item = array[this.gap];
    array[this.gap++] = null;
    if (this.gap > this.length + 64) this.items();
    return item;
  }
}

function closingGap(operation) {
  /** @this {{store: DequeStore}} */
  return function (array, key, ...rest) {
    if (key === undefined || isItemKey(key)) this.store.items();
    return operation(array, key, ...rest);
  };
}

/** @type {Record<string, any>} */
const DEQUE_TRAPS = {
  get(array, key, receiver) {
    if (key === STORE) return this.store;
    if (key === "constructor") return array.constructor;
    return Reflect.get(isItemKey(key) ? this.store.items() : array, key, receiver);
  },
  has: closingGap(Reflect.has),
  ownKeys: closingGap(Reflect.ownKeys),
  defineProperty: closingGap(Reflect.defineProperty),
  deleteProperty: closingGap(Reflect.deleteProperty),
  getOwnPropertyDescriptor: closingGap(Reflect.getOwnPropertyDescriptor),
};

export function withStore(array) {
  // @ts-expect-error: the traps find the store as `this.store`.
  return new Proxy(array, { ...DEQUE_TRAPS, store: new DequeStore(array) });
}
