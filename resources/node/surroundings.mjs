// What the tests set up around a call: the command line, the environment, the current folder, temporary files, the clock and chance.
import fs, { mkdirSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";
import { Unreplayable } from "./names.mjs";
import { PLACEHOLDER, ScratchDirectory } from "./scratch-directory.mjs";

const { readSync } = fs;
const hex = (text) => Buffer.from(text).toString("hex");

export class Surroundings {
  /** @type {string | undefined} The test that has a link which the sandbox cannot hold. */
  testWithDeniedLink;

  constructor(job) {
    const { scratch, files, objectModel } = job;
    this.scratch = scratch;
    this.scratchDirectory = new ScratchDirectory(job);
    this.home = this.folder = process.cwd();
    this.isHomeReadable = process.permission?.has("fs.read", this.home) ?? true;
    this.watchesVariables = files.some(({ text }) => (objectModel ? /\b(environ|putenv)\b/ : /\benv\b/).test(text));
    this.spellings = [
      [PLACEHOLDER, JSON.stringify(scratch).slice(1, -1)],
      [hex(PLACEHOLDER), hex(scratch)],
    ];
    this.replaced = {}; // Environment variables as they were before a call changed them.
    this.clock = undefined;
  }

  fromRecording(text) {
    return this.spellings.reduce((all, [recorded, here]) => all.replaceAll(recorded, () => here), text);
  }

  // The address in `<Token at 0x7f3a…>` is another in each run.
  toRecording(text) {
    const moved = this.spellings.reduce((all, [recorded, here]) => all.replaceAll(here, recorded), text);
    return moved
      .replace(/ at 0x[\da-fA-F]+>/g, " at 0x0>")
      .replace(/206174203078(?:3\d|6[1-6])+3e/g, "206174203078303e");
  }

  restoreFiles({ files = {}, test }) {
    if (!this.scratchDirectory.restore(files)) this.testWithDeniedLink = test;
    if (test !== undefined && test === this.testWithDeniedLink)
      throw new Unreplayable("a symbolic link leads out of the tests' temporary folder; allow it with --no-sandbox");
  }

  // The sandbox cannot show that a folder exists without showing all that is in it, so the scratch folder stands in.
  showFolders(folders = []) {
    for (const name of folders.length > 0 ? ["statSync", "lstatSync", "existsSync"] : []) {
      const real = fs[name];
      fs[name] = (path, ...rest) =>
        real(`${path}` && folders.includes(resolve(`${path}`)) ? this.scratch : path, ...rest);
    }
    syncBuiltinESMExports();
  }

  watchFiles(recording) {
    if (recording.includes(PLACEHOLDER)) this.scratchDirectory.watch();
  }

  variableChanges(before) {
    const names =
      before ? Object.keys({ ...before, ...process.env }).filter((name) => before[name] !== process.env[name]) : [];
    for (const name of names) if (!(name in this.replaced)) this.replaced[name] = before[name] ?? null;
    return Object.fromEntries(names.map((name) => [name, process.env[name] ?? null]));
  }

  // Returns a function that ends the call, and gives the environment variables that it changed.
  enter(call) {
    const { argv = [""], environment } = call;
    if (argv.length > 1 || process.argv.length > 2) process.argv.splice(2, Infinity, ...argv.slice(1));
    for (const [name, value] of Object.entries({ ...this.replaced, ...environment })) {
      if (!(name in this.replaced)) this.replaced[name] = process.env[name] ?? null;
      if (value === null) delete process.env[name];
      else process.env[name] = value;
    }
    if (call.input) this.giveInput(Buffer.from(call.input, "hex"));
    const folder = call.folder?.startsWith(this.scratch) ? call.folder : this.home;
    if (folder !== this.folder) this.enterFolder(folder);
    const variables = this.watchesVariables && { ...process.env };
    const outer = this.clock;
    this.clock =
      call.clock && Object.fromEntries(Object.entries(call.clock).map(([name, all]) => [name, all.toReversed()]));
    return () => ((this.clock = outer), this.variableChanges(variables));
  }

  giveInput(bytes) {
    fs.readSync = (file, buffer, ...rest) => {
      if (file !== 0) return readSync(file, buffer, ...rest);
      const count = bytes.copy(buffer);
      bytes = bytes.subarray(count);
      return count;
    };
    syncBuiltinESMExports();
  }

  // The sandbox may not let the process back into the folder that it started in, which then holds nothing for it anyway.
  enterFolder(folder) {
    this.folder = folder;
    if (folder !== this.home && mkdirSync(folder, { recursive: true })) this.scratchDirectory.takeChanges();
    if (folder !== this.home || this.isHomeReadable) process.chdir(folder);
  }

  // A port that reads the clock as often as the Python did gets the same readings. The last one stands after that.
  replayClock() {
    const reading = (...names) => {
      const readings = names.map((name) => this.clock?.[name]).find(Boolean);
      const found = readings?.length > 1 ? readings.pop() : readings?.[0];
      return Array.isArray(found) ? Number(found[2]) : found;
    };
    const milliseconds =
      (real, ...names) =>
      () => {
        const seconds = reading(...names);
        return seconds === undefined ? real() : seconds * 1000;
      };
    Date.now = milliseconds(Date.now, "time");
    performance.now = milliseconds(performance.now.bind(performance), "monotonic", "perf_counter", "process_time");
    const draw = crypto.getRandomValues.bind(crypto);
    crypto.getRandomValues = (/** @type {any} */ array) => {
      const readings = this.clock?.entropy;
      const isRecorded = array instanceof Uint8Array && readings?.at(-1)?.length === 2 * array.length;
      return isRecorded ? (array.set(Buffer.from(readings.pop(), "hex")), array) : draw(array);
    };
  }
}
