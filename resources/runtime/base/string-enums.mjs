// A StrEnum whose members are its strings. `members` is the frozen object that stands for the class.
import { ValueError } from "./errors.mjs";
import { formatPlainRepr } from "./plain-values.mjs";
import { textRepr } from "./text-repr.mjs";
import { untranslated } from "./untranslated.mjs";

/** @type {(members: Readonly<Record<string, string>>, member: string) => string} */
export function getEnumName(members, member) {
  const name = Object.keys(members).find((key) => members[key] === member);
  if (name === undefined) throw new RangeError(`${textRepr(member)} is not one of ${Object.values(members)}`);
  return name;
}

/** @type {(members: Readonly<Record<string, string>>, member: string | null, className: string) => string} */
export function formatEnumMember(members, member, className) {
  return member === null ? "None" : `<${className}.${getEnumName(members, member)}: ${textRepr(member)}>`;
}

/** @type {<T extends string>(members: Readonly<Record<string, T>>, text: unknown, className: string) => T} */
export function parseEnumMember(members, text, className) {
  if (Object(text) === text) untranslated(`looking up an object in ${className}`);
  const member = Object.values(members).find((value) => value === text);
  if (member === undefined) throw new ValueError(`${formatPlainRepr(text)} is not a valid ${className}`);
  return member;
}
