import {
  decode,
  encode,
  isString,
  nodeModule,
  special,
  TypeError,
  typeName,
  unwrap,
  ValueError,
} from "../../runtime/index.mjs";

const isPath = (value) => isString(unwrap(value)) || value instanceof Uint8Array;

/** Refuses what is no path in the words of CPython's compiled functions. */
export function checkPath(path, caller, kinds) {
  if (isPath(path) || special(path, "__fspath__")) return path;
  throw new TypeError(`${caller}: path should be string, ${kinds}, not ${typeName(path)}`);
}

export function fspath(path) {
  if (isPath(path)) return path;
  const convert = special(path, "__fspath__");
  if (!convert) throw new TypeError(`expected str, bytes or os.PathLike object, not ${typeName(path)}`);
  const result = convert(path);
  if (isPath(result)) return result;
  throw new TypeError(`expected ${typeName(path)}.__fspath__() to return str or bytes, not ${typeName(result)}`);
}

export function fsdecode(path) {
  const plain = unwrap(fspath(path));
  return isString(plain) ? plain : decode(plain, "utf-8", "surrogateescape");
}

export function fsencode(path) {
  const plain = unwrap(fspath(path));
  return isString(plain) ? encode(plain, "utf-8", "surrogateescape") : plain;
}

/** A path as Node takes it. */
export function nativePath(path) {
  const data = fsencode(path);
  if (data.includes(0)) throw new ValueError("embedded null byte");
  return nodeModule("node:buffer").Buffer.from(data);
}
