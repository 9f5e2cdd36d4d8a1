// How an operator finds the special method that answers it.
import { TypeError } from "../base/errors.mjs";
import { call } from "../core/calls.mjs";
import { NotImplemented, unwrap } from "../core/registry.mjs";
import { isSubtype, lookup, special, typeName, typeOf } from "../core/types.mjs";
import { isBytesOrArray } from "./buffers.mjs";
import { isList, isTuple } from "./kinds.mjs";

// A class that sets a method to None refuses the operation, whatever the other operand offers.
function operatorOf(x, name) {
  const method = special(x, name);
  return method === null ? () => call(null) : method;
}

// What the left operand's method or the right operand's reflected one gives, or NotImplemented.
export function tryBinary(a, b, name, reflectedName) {
  const [left, right] = [typeOf(a), typeOf(b)];
  let reflection = left === right ? undefined : operatorOf(b, reflectedName);
  if (reflection && isSubtype(right, left) && lookup(right, reflectedName) !== lookup(left, reflectedName)) {
    const result = reflection(b, a);
    if (result !== NotImplemented) return result;
    reflection = undefined;
  }
  const method = operatorOf(a, name);
  const result = method ? method(a, b) : NotImplemented;
  return result === NotImplemented && reflection ? reflection(b, a) : result;
}

export function binary(a, b, name, reflectedName, symbol) {
  const result = tryBinary(a, b, name, reflectedName);
  if (result === NotImplemented) throw unsupportedOperands(a, b, symbol);
  return result;
}

export function inPlace(a, b, inPlaceName, name, reflectedName, symbol) {
  const method = operatorOf(a, inPlaceName);
  const result = method ? method(a, b) : NotImplemented;
  return result === NotImplemented ? binary(a, b, name, reflectedName, symbol) : result;
}

export function unary(x, name, description) {
  const method = special(x, name);
  if (!method) throw new TypeError(`bad operand type for ${description}: '${typeName(x)}'`);
  return method(x);
}

function unsupportedOperands(a, b, symbol) {
  const [left, right] = [typeName(a), typeName(b)];
  const isSequence = (x) => typeof unwrap(x) === "string" || Array.isArray(x) || isBytesOrArray(x);
  if ((symbol === "+" || symbol === "+=") && isSequence(a)) {
    if (isBytesOrArray(a)) return new TypeError(`can't concat ${right} to ${left}`);
    const kind = isList(a) ? "list" : isTuple(a) ? "tuple" : "str";
    return new TypeError(`can only concatenate ${kind} (not "${right}") to ${kind}`);
  }
  if ((symbol === "*" || symbol === "*=") && (isSequence(a) || isSequence(b))) {
    return new TypeError(`can't multiply sequence by non-int of type '${isSequence(a) ? right : left}'`);
  }
  return new TypeError(`unsupported operand type(s) for ${symbol}: '${left}' and '${right}'`);
}

// A special method of a built-in type: `operation(self, other)` where `accepts(other)`, else NotImplemented.
export function operatorMethod(accepts, operation) {
  return (self, other) => (accepts(unwrap(other)) ? operation(self, unwrap(other)) : NotImplemented);
}

export function reflectedMethod(accepts, operation) {
  return (self, other) => (accepts(unwrap(other)) ? operation(unwrap(other), self) : NotImplemented);
}
