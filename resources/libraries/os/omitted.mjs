// Data files that the Python has and that were left out of the port. Using one must not look like a missing file.
import { Untranslated } from "../../runtime/base/untranslated.mjs";
import { createHash } from "node:crypto";
import * as fs from "node:fs";

const OMISSIONS_FILE = ".workbench-omitted.json";

/** @param {string} directory @returns {{ digests: string[], names: string[] } | null} */
function readOmissions(directory) {
  try {
    return JSON.parse(fs.readFileSync(`${directory}/${OMISSIONS_FILE}`, "utf8"));
  } catch {
    return null;
  }
}

/** @param {string} subject @returns {never} */
function throwOmitted(subject) {
  throw new Untranslated(`${subject} was left out of the port. Name it with --data, and translate again.`);
}

/** Throws if `path`, which does not exist, was left out. */
/** @param {string} path */
export function checkOmittedFile(path) {
  const nameIndex = path.lastIndexOf("/") + 1;
  const omissions = readOmissions(path.slice(0, nameIndex) || ".");
  if (omissions?.digests.includes(createHash("sha256").update(path.slice(nameIndex)).digest("hex"))) {
    throwOmitted(`The data file ${path}`);
  }
}

/**
 * Adds the files that were left out to the `names` in `directory`, or throws if their names are not known.
 * @param {string} directory @param {Uint8Array[]} names @returns {Uint8Array[]}
 */
export function addOmittedNames(directory, names) {
  const texts = names.map((name) => new TextDecoder().decode(name));
  const omissions = texts.includes(OMISSIONS_FILE) ? readOmissions(directory) : null;
  if (!omissions) return names;
  if (omissions.names.length < omissions.digests.length) throwOmitted(`A data file in ${directory}`);
  return [
    ...names.filter((_, index) => !texts[index]?.startsWith(".workbench-")),
    ...omissions.names.filter((name) => !texts.includes(name)).map((name) => new TextEncoder().encode(name)),
  ];
}
