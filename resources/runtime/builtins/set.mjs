// The types set and frozenset: a Set, and a frozen Set.
import { createSet } from "../base/dicts.mjs";
import { tupleOf } from "../base/arrays.mjs";
import { KeyError } from "../base/errors.mjs";
import { guardRepr } from "../base/plain-values.mjs";
import { callMethod } from "../core/attributes.mjs";
import { iterate, toArray } from "../core/iteration.mjs";
import { builtinType, classMethod, methods, signature } from "../core/registry.mjs";
import { isSubtype, typeName, typeOf } from "../core/types.mjs";
import { signMethods } from "./arguments.mjs";
import { operatorMethod, reflectedMethod } from "./dispatch.mjs";
import { frozensetHash } from "./hash.mjs";
import { findKey } from "./keys.mjs";
import { genericAlias, isAnySet, isPlainSet } from "./kinds.mjs";
import { itemsRepr } from "./sequences.mjs";
import {
  addMembers,
  clearSet,
  copySet,
  difference,
  discardMembers,
  intersection,
  isSubset,
  removeMember,
  replaceMembers,
  setAdd,
  setDiscard,
  setHas,
  setOfItems,
  toggleMembers,
} from "./set-operations.mjs";
import { iterateSet, nextToPop, orderedMembers } from "./set-order.mjs";
import { keepsConstantSets } from "../versions.mjs";

export function set(items) {
  return items === undefined ? createSet() : addMembers(createSet(), items);
}
signature(set, "iterable=, /");
builtinType(set, { blank: () => new Set() });

export function frozenset(items) {
  return isPlainSet(items) && Object.isFrozen(items) ? items : Object.freeze(set(items));
}
signature(frozenset, "iterable=, /");
builtinType(frozenset, {});

export function setOf(...items) {
  return setOfItems(items);
}

// CPython compiles a display of three or more constants to a frozenset, may rebuild that, and copies it when it runs.
export function constantSet(...items) {
  const constant = setOfItems(items);
  return copySet(keepsConstantSets ? constant : setOfItems(orderedMembers(constant)));
}

// A result has the built-in type of the left operand.
function ofKind(self, result) {
  return (isPlainSet(self) ? Object.isFrozen(self) : isSubtype(typeOf(self), frozenset))
    ? Object.freeze(result)
    : result;
}

function unionOf(self, ...others) {
  return ofKind(self, others.filter((other) => other !== self).reduce(addMembers, copySet(self)));
}

function intersectionOf(self, ...others) {
  return ofKind(self, others.length === 0 ? copySet(self) : others.reduce(intersection, self));
}

function differenceOf(self, ...others) {
  return ofKind(
    self,
    others.length === 0 ? copySet(self) : others.slice(1).reduce(discardMembers, difference(self, others[0])),
  );
}

function symmetricDifferenceOf(self, other) {
  return ofKind(self, toggleMembers(set(other), self));
}

function setRepr(self) {
  const name = typeName(self);
  if (self.size === 0) return `${name}()`;
  return guardRepr(self, `${name}(...)`, () => {
    const members = `{${itemsRepr(toArray(self))}}`;
    return typeOf(self) === set ? members : `${name}(${members})`;
  });
}

function setMethods(type) {
  methods(type, {
    __repr__: setRepr,
    __len__: (self) => self.size,
    __iter__: iterateSet,
    __contains__: setHas,
    __eq__: operatorMethod(isAnySet, (a, b) => a.size === b.size && isSubset(a, b)),
    __ne__: operatorMethod(isAnySet, (a, b) => a.size !== b.size || !isSubset(a, b)),
    __lt__: operatorMethod(isAnySet, (a, b) => a.size < b.size && isSubset(a, b)),
    __le__: operatorMethod(isAnySet, isSubset),
    __gt__: operatorMethod(isAnySet, (a, b) => a.size > b.size && isSubset(b, a)),
    __ge__: operatorMethod(isAnySet, (a, b) => isSubset(b, a)),
    __or__: operatorMethod(isAnySet, unionOf),
    __ror__: reflectedMethod(isAnySet, unionOf),
    __and__: operatorMethod(isAnySet, intersectionOf),
    __rand__: reflectedMethod(isAnySet, intersectionOf),
    __sub__: operatorMethod(isAnySet, differenceOf),
    __rsub__: reflectedMethod(isAnySet, differenceOf),
    __xor__: operatorMethod(isAnySet, symmetricDifferenceOf),
    __rxor__: reflectedMethod(isAnySet, symmetricDifferenceOf),
    __class_getitem__: classMethod(genericAlias),
    __reduce__: (self) => tupleOf(typeOf(self), tupleOf(toArray(self)), callMethod(self, "__getstate__")),
    copy: (self) => (isPlainSet(self) && Object.isFrozen(self) ? self : unionOf(self)),
    difference: differenceOf,
    intersection: intersectionOf,
    isdisjoint(self, other) {
      const [searched, listed] = other instanceof Set && other.size > self.size ? [other, self] : [self, other];
      for (const item of listed instanceof Set ? listed.values() : iterate(listed)) {
        if (findKey(searched, item) !== undefined) return false;
      }
      return true;
    },
    issubset: (self, other) => isSubset(self, other instanceof Set ? other : set(other)),
    issuperset(self, other) {
      if (other instanceof Set) return isSubset(other, self);
      for (const item of iterate(other)) if (findKey(self, item) === undefined) return false;
      return true;
    },
    symmetric_difference: symmetricDifferenceOf,
    union: unionOf,
  });
}

setMethods(frozenset);
methods(frozenset, { __hash__: frozensetHash });

setMethods(set);
methods(set, {
  __init__(self, items = undefined) {
    clearSet(self);
    if (items !== undefined) addMembers(self, items);
    return null;
  },
  __hash__: null,
  __ior__: operatorMethod(isAnySet, addMembers),
  __iand__: operatorMethod(isAnySet, (self, other) => replaceMembers(self, intersection(self, other))),
  __isub__: operatorMethod(isAnySet, discardMembers),
  __ixor__: operatorMethod(isAnySet, toggleMembers),
  add: setAdd,
  clear: clearSet,
  difference_update(self, ...others) {
    others.reduce(discardMembers, self);
    return null;
  },
  discard(self, item) {
    setDiscard(self, item);
    return null;
  },
  intersection_update(self, ...others) {
    replaceMembers(self, intersectionOf(self, ...others));
    return null;
  },
  pop(self) {
    if (self.size === 0) throw new KeyError("pop from an empty set");
    const key = nextToPop(self);
    removeMember(self, key);
    return key;
  },
  remove(self, item) {
    if (!setDiscard(self, item)) throw new KeyError(item);
    return null;
  },
  symmetric_difference_update(self, other) {
    toggleMembers(self, other);
    return null;
  },
  update(self, ...others) {
    others.reduce(addMembers, self);
    return null;
  },
});
signMethods(set);
signMethods(frozenset);
