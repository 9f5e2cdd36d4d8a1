// What the user's interpreter has and the run time lacks. Using it throws the error that no `except` catches.
import { hasKeywords } from "../base/keywords.mjs";
import { untranslated } from "../base/untranslated.mjs";
import { classInfo } from "./class-info.mjs";
import { declarations, knownNotesOf, notesOf } from "./registry.mjs";
import { methodBehind } from "./descriptors.mjs";

/**
 * The linker fills this in from the interpreter, for the names that a port may use. `members` and `absentMembers` give
 * for each attribute name the classes, as "module.name", that have it and that do not have it yet. `keywords` gives
 * those that each callable takes, or null if they are not known.
 */
/** @type {{members: Map<string, string[]>, absentMembers: Map<string, string[]>, keywords: Map<string, string[] | null>}} */
const interpreter = { members: new Map(), absentMembers: new Map(), keywords: new Map() };

/** @param {Record<string, object>} tables */
export function describeInterpreter(tables) {
  for (const [name, table] of Object.entries(tables)) Reflect.set(interpreter, name, new Map(Object.entries(table)));
}

/** @param {any} cls */
function getQualifiedName(cls) {
  const { members, name } = classInfo(cls);
  return `${declarations.get(cls)?.module ?? members.get("__module__")}.${name}`;
}

/** The class among the bases of `cls` that has the attribute `name` in the interpreter. */
/** @type {(cls: any, name: string) => string | undefined} */
export function findInterpreterOwner(cls, name) {
  const owners = interpreter.members.get(name);
  if (owners === undefined) return undefined;
  // A class of the run time that has `__getattr__` supplies some of its members through that.
  const bases = classInfo(cls).mro.filter((/** @type {any} */ base) => !classInfo(base).members.has("__getattr__"));
  return bases.map(getQualifiedName).find((/** @type {string} */ base) => owners.includes(base));
}

/** To be called where `cls` has no member `name`. */
/** @type {(cls: any, name: string) => void} */
export function checkSupportedMember(cls, name) {
  const owner = findInterpreterOwner(cls, name);
  if (owner !== undefined) untranslated(`${owner}.${name}`);
}

/** Whether the member `name` of `cls` came with a later version than the user's interpreter. */
/** @type {(cls: any, name: string) => boolean} */
export function isAbsentMember(cls, name) {
  return interpreter.absentMembers.get(name)?.includes(getQualifiedName(cls)) ?? false;
}

/** To be called where a callable of the run time rejects `keyword`. */
/** @type {(callableName: string, keyword: string) => void} */
export function checkSupportedKeyword(callableName, keyword) {
  const names = interpreter.keywords.get(callableName.replace(/\.__(init|new)__$/, ""));
  if (names === null || names?.includes(keyword)) untranslated(`the keyword ${keyword} of ${callableName}()`);
}

/** Notes the functions of a library, and the methods of those of its classes that exist already. */
/** @type {(module: string, library: object) => void} */
export function markLibrary(module, library) {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(library))) {
    if (typeof value !== "function") continue;
    const notes = notesOf(value);
    notes.libraryName ??= `${module}.${name}`;
    for (const [key, member] of notes.info?.kind === "defined" ? notes.info.members : []) {
      if (typeof member === "function") notesOf(member).libraryName ??= `${module}.${name}.${key}`;
    }
  }
}

/** Rejects the keywords in `args` if `target`, which has no signature, would take them for a positional argument. */
/** @type {(target: any, args: any[]) => void} */
export function checkUnsignedCall(target, args) {
  const name = hasKeywords(args) ? knownNotesOf(target)?.libraryName : undefined;
  if (name === undefined) return;
  const source = String(methodBehind(target) ?? target);
  const parameters = (source.startsWith("class") ? /\bconstructor\([^)]*/ : /^[^)]*?(\)|=>)/).exec(source)?.[0];
  if (parameters !== undefined && !/\.\.\.|\{/.test(parameters)) {
    untranslated(`the keyword ${Object.keys(args.at(-1)).join(", ")} of ${name}()`);
  }
}
