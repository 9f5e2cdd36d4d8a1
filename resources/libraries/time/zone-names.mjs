// The local time zone's abbreviations, from the TZif file (RFC 8536) that the C library reads.
import fs from "node:fs";

/** @typedef {{ offset: number, name: string }} LocalTimeType */
/** @typedef {{ start: number, type: LocalTimeType }} Transition */

const HEADER_SIZE = 44;

/** Return the transitions of the version 2 block of `data`, starting with the type that precedes them all. */
/** @param {Buffer} data @returns {Transition[]} */
function parseTransitions(data) {
  const readCounts = (/** @type {number} */ header) => [0, 1, 2, 3, 4, 5].map((index) => data.readUInt32BE(header + 20 + 4 * index));
  const fieldSizes = [1, 1, 8, 5, 6, 1]; // Of the version 1 block, in the order of the counts.
  const header = readCounts(0).reduce((size, count, index) => size + count * fieldSizes[index], HEADER_SIZE);
  const [, , , transitionCount, typeCount] = readCounts(header);
  const times = header + HEADER_SIZE;
  const [typeIndexes, types] = [times + 8 * transitionCount, times + 9 * transitionCount];
  const readType = (/** @type {number} */ index) => {
    const nameStart = types + 6 * typeCount + data[types + 6 * index + 5];
    return { offset: data.readInt32BE(types + 6 * index), name: data.toString("latin1", nameStart, data.indexOf(0, nameStart)) };
  };
  const transitions = Array.from({ length: transitionCount }, (_, index) => ({
    start: Number(data.readBigInt64BE(times + 8 * index)),
    type: readType(data[typeIndexes + index]),
  }));
  return [{ start: -Infinity, type: readType(0) }, ...transitions];
}

/** @type {{ key?: string, transitions?: Transition[] }} */
const localZone = {};

/** Return the local zone's name in the time zone database, or the path of its file. */
export function getZoneKey() {
  localZone.key ??=
    globalThis.process?.env.TZ?.replace(/^:/, "") ??
    Reflect.get(globalThis, "Temporal")?.Now.timeZoneId() ?? // Loading Intl takes tens of milliseconds.
    Intl.DateTimeFormat().resolvedOptions().timeZone;
  return localZone.key ?? "UTC";
}

function loadTransitions() {
  const { TZDIR = "/usr/share/zoneinfo" } = globalThis.process?.env ?? {};
  const name = getZoneKey();
  const path = name.startsWith("/") ? name : `${TZDIR}/${name}`;
  const isReadable = globalThis.process !== undefined && (process.permission?.has("fs.read", path) ?? true);
  const isFile = isReadable && fs.statSync(path, { throwIfNoEntry: false })?.isFile();
  return isFile ? parseTransitions(fs.readFileSync(path)) : [];
}

/** Return the abbreviation in force at `seconds`, when the offset is `offset`, or undefined without a zone file. */
/** @param {number} seconds @param {number} offset */
export function findZoneName(seconds, offset) {
  localZone.transitions ??= loadTransitions();
  // After the last transition the zone repeats its latest rules, so the latest type with that offset applies.
  return localZone.transitions.findLast(({ start, type }) => start <= seconds && type.offset === offset)?.type.name;
}
