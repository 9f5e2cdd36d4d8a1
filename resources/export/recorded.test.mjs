// Replays the calls that the Python tests made, and holds the port to what the Python did. Run it with `node --test`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { describe, it } from "node:test";
import { fileURLToPath, URL } from "node:url";

const inPackage = (name) => realpathSync(fileURLToPath(new URL(`../${name.split("/").map(encodeURIComponent).join("/")}`, import.meta.url)));
const read = (path) => readFileSync(path, "utf8").replace(/^\ufeff/, "");
const { suites } = JSON.parse(read(inPackage("replay/suites.json")));

// The tests assign to these variables of a module, which the port may have made constants.
const assignable = (text, names) =>
  text.replace(/^((?:export )?)const( +([\w$]+))/gm, (all, head, rest, name) => (names.includes(name) ? `${head}let  ${rest}` : all));

// In a process of its own, so that a port that hangs or exits fails its tests and no others.
function replay({ job, seconds, assigned }) {
  const scratch = mkdtempSync(join(tmpdir(), "replay-"));
  try {
    const [outcomes, summary, file] = ["outcomes", "summary", "job"].map((name) => join(scratch, name));
    const files = job.files.map((one) => ({ ...one, path: inPackage(one.path), text: assignable(read(inPackage(one.path)), assigned) }));
    const [helpers, adapter] = [job.helpers, job.adapter].map((path) => path && inPackage(path));
    // As long a path as the Python had, since a result may depend on that.
    const temporary = mkdtempSync(join(realpathSync(scratch), "files-").padEnd(job.scratchLength - 6, "-"));
    writeFileSync(file, JSON.stringify({ ...job, files, helpers, adapter, calls: inPackage(job.calls), outcomes, summary, scratch: temporary, trace: null }));
    for (const path of [outcomes, summary]) writeFileSync(path, "");
    const run = spawnSync(process.execPath, ["--no-warnings", inPackage("replay/main.mjs"), file], { timeout: Math.ceil(1000 * seconds) });
    const ending = JSON.parse(read(summary) || "{}");
    const problem = (ending.load ?? ending.stray)?.message ?? run.error?.message ?? `Node ended with status ${run.status}`;
    return { lines: read(outcomes).split("\n").slice(1, -1), problem };
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

const shown = (line) => (line.length > 2000 ? `${line.slice(0, 2000)}…` : line);

it("the package loads", () => import("../index.js"));

for (const suite of suites) {
  const recorded = read(inPackage(suite.job.calls)).split("\n");
  const rounded = new Set(suite.rounded); // The Python tests pass on the floats of these calls, which are not quite Python's.
  let replayed;
  for (const [test, calls] of Object.entries(suite.tests)) {
    describe(test, () => {
      for (const [index, text, skip] of calls) {
        it(text, { skip: skip ?? false }, () => {
          replayed ??= replay(suite);
          const [wanted, got] = [recorded[2 * index + 1], replayed.lines[index]];
          assert.ok(got, `The port did not get this far: ${replayed.problem}`);
          const comparison = JSON.parse(got)?.[4];
          assert.ok(comparison === "same" || (comparison?.rounded && rounded.has(index)), `Python:     ${shown(wanted)}\nJavaScript: ${shown(got)}`);
        });
      }
    });
  }
}
