// Loads each of the job's `entries`, and writes a line for each with how it failed or null: `node trial-load.mjs JOB`.
import { openSync, readFileSync, writeSync } from "node:fs";
import { Loader } from "./load.mjs";

/** @type {{ files: { path: string, text: string, kind: "module" }[], entries: string[], outcomes: string }} */
const job = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const outcomes = openSync(job.outcomes, "w");
const loader = new Loader(job);
/** @param {unknown} failure */
const report = (failure) => writeSync(outcomes, `${JSON.stringify(failure)}\n`);

Error.stackTraceLimit = 200;
report(null); // Tells the workbench that loading begins.
for (const path of job.entries) {
  try {
    const file = loader.byPath.get(path);
    if (file) await loader.load(file);
    // An import probe exports `value`. If its statement had no rule, it is a proxy that throws on any use.
    if (typeof file?.exports?.value === "function") Object.getPrototypeOf(file.exports.value);
    report(null);
  } catch (error) {
    report(loader.describeLoadFailure(error));
  }
}
process.exit(0); // A module may have left a timer running.
