// The replay's copy of the tests' temporary files. The entries are those of the recorder's scratch.py.
import fs, {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";

/**
 * @typedef {string | true | [target: string] | null} Content Hexadecimal bytes, a directory, a link, or nothing.
 * @typedef {{ content: Content, mode?: number, mtime?: number, links?: number }} Entry
 */

export const PLACEHOLDER = "/tmp/workbench-files";
const CLOCK_MARGIN_MS = 2000;
const CLOCK_TICK_MS = 50;
const SET_GROUP_ID = 0o2000; // A new directory inherits it.
const now = Date.now;

/**
 * The relative paths of all that is in `root`. Unlike the `recursive` option, this follows no symbolic link.
 * @param {string} root
 * @returns {string[]}
 */
function listTree(root, directory = "") {
  return readdirSync(join(root, directory), { withFileTypes: true }).flatMap((entry) => {
    const name = join(directory, entry.name);
    return entry.isDirectory() ? [name, ...listTree(root, name)] : [name];
  });
}

export class ScratchDirectory {
  /** @type {Map<string, { entry: Entry, changeTime: number, readTime: number }> | undefined} Set once it is watched. */
  snapshot;
  startTime = now();

  /** @param {{ scratch: string, umask?: number, linkTargets?: string[], linkDirectory?: string }} job */
  constructor({ scratch, umask = 0o022, linkTargets = [], linkDirectory = "" }) {
    this.path = scratch;
    this.umask = umask;
    /** A link that the workbench made, by its target. */
    this.links = new Map(linkTargets.map((target, index) => [target, join(linkDirectory, `${index}`)]));
  }

  watch() {
    this.snapshot = new Map();
    process.umask(this.umask);
  }

  /** @param {Content} content */
  getDefaultMode(content) {
    return (content === true ? 0o777 : 0o666) & ~this.umask;
  }

  /**
   * Returns false if the sandbox does not allow one of the links.
   * @param {Record<string, Entry>} entries
   */
  restore(entries) {
    const targets = Object.entries(entries)
      .map(([name, entry]) => ({ ...entry, path: join(this.path, name) }))
      .filter(({ path }) => path.startsWith(this.path + sep));
    const results = targets.map(({ path, content }) => this.restoreContent(path, content));
    for (const { path, content, mode, mtime } of targets.toReversed()) {
      if (content === null || Array.isArray(content)) continue;
      chmodSync(path, mode ?? this.getDefaultMode(content));
      if (mtime !== undefined) fs.utimesSync(path, new Date(mtime), new Date(mtime));
    }
    if (targets.length > 0) this.takeChanges();
    return results.every(Boolean);
  }

  /**
   * @param {string} path
   * @param {Content} content
   */
  restoreContent(path, content) {
    const existing = fs.existsSync(dirname(path) + sep) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
    // A file is overwritten in place, and so keeps its position in the directory's listing.
    if (existing?.isDirectory() ? content === true : existing?.isFile() && typeof content === "string")
      chmodSync(path, 0o700);
    else if (existing?.isDirectory()) rmSync(path, { recursive: true });
    else if (existing) fs.unlinkSync(path);
    if (content === null) return true;
    mkdirSync(content === true ? path : dirname(path), { recursive: true });
    if (typeof content === "string") writeFileSync(path, Buffer.from(content, "hex"));
    if (!Array.isArray(content)) return true;
    const preparedLink = this.links.get(content[0].replace(this.path, PLACEHOLDER));
    if (preparedLink) fs.linkSync(preparedLink, path);
    else if (process.permission) return false;
    else fs.symlinkSync(content[0], path);
    return true;
  }

  /**
   * As `_describe_entry` in the recorder's scratch.py.
   * @param {string} path
   * @param {fs.Stats} status
   * @returns {Entry}
   */
  describeEntry(path, status) {
    if (status.isSymbolicLink()) return { content: [readlinkSync(path)] };
    const content = !status.isFile() || readFileSync(path, "hex");
    const mode = status.mode & 0o7777 & ~(content === true ? SET_GROUP_ID : 0);
    const isRecent = this.startTime - CLOCK_MARGIN_MS <= status.mtimeMs && status.mtimeMs <= now() + CLOCK_MARGIN_MS;
    return {
      content,
      ...(mode !== this.getDefaultMode(content) && { mode }),
      ...(!isRecent && { mtime: Math.round(status.mtimeMs) }),
      ...(status.nlink > 1 && content !== true && { links: status.nlink }),
    };
  }

  /** Returns the entries that differ from when this was last called. */
  takeChanges() {
    const previous = this.snapshot;
    /** @type {Record<string, Entry>} */
    const changes = {};
    if (!previous) return changes;
    this.snapshot = new Map();
    for (const name of listTree(this.path)) {
      const status = lstatSync(join(this.path, name));
      const before = previous.get(name);
      // The system's clock is coarse, so a recent file may have changed again within one tick.
      const isUnchanged = before?.changeTime === status.ctimeMs && before.readTime > status.ctimeMs + CLOCK_TICK_MS;
      const entry = isUnchanged ? before.entry : this.describeEntry(join(this.path, name), status);
      this.snapshot.set(name, { entry, changeTime: status.ctimeMs, readTime: now() });
      if (!isDeepStrictEqual(entry, before?.entry)) changes[name] = entry;
    }
    for (const name of previous.keys()) if (!this.snapshot.has(name)) changes[name] = { content: null };
    return changes;
  }
}
