// Replays recorded calls on the port, or runs it as a program: `node main.mjs JOB`.
import { subscribe } from "node:diagnostics_channel";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { Aftermath } from "./aftermath.mjs";
import { replacedBuiltIns } from "./builtins.mjs";
import { parse, stringify } from "./canonical.mjs";
import { Coverage } from "./coverage.mjs";
import { Output } from "./effects.mjs";
import { serve } from "./exploring.mjs";
import { Loader } from "./load.mjs";
import { Names } from "./names.mjs";
import { OutcomeLines } from "./outcomes.mjs";
import { createPortAccess, createProgramOutcome, Performer } from "./perform.mjs";
import { Surroundings } from "./surroundings.mjs";
import { Tracer } from "./tracer.mjs";

const UNSETTLED_STATUS = 13; // Node's own, for a top-level await that never ends.
const { openSync, readFileSync, writeFileSync, writeSync } = fs;
const exit = process.reallyExit.bind(process);
const now = Date.now;

const job = parse(readFileSync(process.argv[2], "utf8"));
// Only where needed, since every start counts.
const { loadObjectModel = undefined } = job.objectModel ? await import("./object-model/index.mjs") : {};
const outcomes = openSync(job.outcomes, "w");
const loader = new Loader(job);
const summary = {};
const output = new Output();
const aftermath = new Aftermath();
const tracer = new Tracer(
  job,
  () => output.text,
  (looping) => finish({ looping }),
);
const coverage = job.counters && new Coverage(job.counters);
const idle = new Set(job.idle); // Calls that run for their coverage alone.
const handles = new Map();
const surroundings = new Surroundings(job);
let running = -1; // The index of the call that is under way.

function finish(news = {}) {
  tracer.end();
  const hits = [...tracer.hits.keys()].filter((id) => tracer.hits[id]);
  if (coverage) summary.reached = coverage.reached();
  writeFileSync(job.summary, stringify({ ...summary, ...news, hits, replaced: replacedBuiltIns() }));
  exit(0);
}

// The port may replace built-ins, so the comparator that decides the verdict gets a context of its own.
const comparatorSource = readFileSync(`${import.meta.dirname}/comparator.mjs`, "utf8").replace(/^export /gm, "");
const compareOutcomes = runInNewContext(`(() => { "use strict"; ${comparatorSource}\nreturn compareOutcomes; })()`);
const outcomeLines = new OutcomeLines(surroundings, compareOutcomes, job.tolerance);
const report = (value) => writeSync(outcomes, `${stringify(value)}\n`);
const reportOutcome = (ending, expectedLine) => writeSync(outcomes, outcomeLines.formatOutcome(ending, expectedLine));

async function runProgram() {
  const ended = (status, error) => {
    tracer.end();
    reportOutcome(createProgramOutcome(job, status, output, error), job.programOutcome);
    finish();
  };
  const crashed = (error) => ended(1, loader.describe(error));
  process.argv.splice(1, Infinity, job.files[job.main].path);
  process.on("uncaughtException", (error) => process.listenerCount("uncaughtException") === 1 && crashed(error));
  // After the port's own exit handlers, which may still print.
  process.reallyExit = (status) => ended(status ?? 0);
  let settled = false;
  process.on("beforeExit", () => setImmediate(() => (settled ? process.exit() : process.exit(UNSETTLED_STATUS))));
  report(null);
  running = 0;
  tracer.begin(0, now() + job.patience[0]);
  await loader.load(loader.files[job.main]).catch((error) => {
    const failure = loader.describeLoadFailure(error);
    // With no line of the port's own on the stack, the program has not begun.
    const isInImport = failure.load.stack.length === 0 && failure.frames.length > 0;
    if (isInImport || ["unparsed", "unresolved", "unlinked"].some((key) => failure[key])) finish(failure);
    crashed(error);
  });
  settled = true;
}

async function perform(performer, index, call, expected) {
  try {
    const task = performer.prepare(call, expected, "serial" in call);
    if (!task.work) return task;
    tracer.begin(index, now() + (job.patience[index] ?? Infinity));
    running = index;
    if (call.async) await aftermath.during(index, () => performer.runAsync(task));
    else aftermath.during(index, () => performer.run(task));
    running = undefined;
    tracer.end();
    if (idle.has(index) && !Array.isArray(task.wanted.result)) return null;
    const ending = performer.conclude(task);
    if (call.isSupplied) (summary.supplied ??= []).push(index);
    if (performer.observer.isReordered) (summary.reordered ??= []).push(index);
    return ending;
  } catch (error) {
    return performer.obstacle(error);
  }
}

// An error that nothing catches would end Node. It is held against the call that began the work, even one that has returned.
function strayError(error) {
  const index = aftermath.call ?? -1;
  if (index === running || (index < 0 && running !== undefined)) finish({ stray: loader.describe(error) });
  (summary.late ??= {})[index] ??= loader.describe(error);
}

// The port may catch a denial, and the call is still not comparable. Node's own module resolution causes some too.
function noteDenial(message) {
  const { permission, resource } = message;
  const index = aftermath.call ?? running;
  const isOnImportPath =
    /\b(node_modules|package\.json)\b/.test(resource) || job.files.some(({ path }) => path.startsWith(resource));
  // The run time looks for this beside any file that does not exist.
  const isOmissionsFile = `${resource}`.endsWith("/.workbench-omitted.json");
  const isResolution = permission === "FileSystemRead" && (index < 0 || isOnImportPath || isOmissionsFile);
  if (index !== undefined && !isResolution) (summary.denied ??= {})[index] ??= { permission, resource };
}

async function replayCalls() {
  process.on("uncaughtException", strayError);
  aftermath.watchTimers();
  process.on("beforeExit", () => finish({ unsettled: true }));
  process.reallyExit = (status) => finish({ exited: status, at: loader.describe(new Error()) });
  const names = new Names(loader, job);
  let port;
  try {
    tracer.begin(-1, now() + (job.patience[-1] ?? Infinity));
    surroundings.showFolders(job.folders);
    if (job.objectModel) surroundings.replayClock();
    const printers = [];
    output.onText = () =>
      printers.length < 100 && printers.push([output.text.length, loader.describe(new Error()).stack.at(-1)]);
    const helpers = job.helpers ? await import(pathToFileURL(job.helpers).href) : undefined;
    port = await (loadObjectModel ?? createPortAccess)(names, handles, job, helpers, output);
    for (const index of job.imports) await loader.load(loader.files[index]);
    Object.assign(summary, { printed: output.take().text, printers });
    output.onText = running = undefined;
  } catch (error) {
    finish(loader.describeLoadFailure(error));
  }
  await names.loadAdapter(job.adapter).catch((error) => finish({ adapter: loader.describe(error) }));
  summary.conventions = names.conventions;
  report(null); // Tells the workbench that loading is over.
  const performer = new Performer(port, { job, loader, handles, surroundings, output });
  if (job.channel) {
    report(coverage.reached());
    return serve(job.channel, { aftermath, coverage, handles, performer, outcomeLines });
  }
  const recording = readFileSync(job.calls, "utf8");
  const lines = recording.split("\n");
  surroundings.watchFiles(recording);
  const [leftOut, uncounted] = [new Set(job.leave), new Set(job.uncounted)];
  for (let index = 0; 2 * index + 1 < lines.length && index <= (job.last ?? Infinity); index++) {
    const [call, expectedLine] = [outcomeLines.parseLine(lines[2 * index]), lines[2 * index + 1]];
    for (const [handle, definition] of Object.entries(call.defines ?? {}))
      port.builder.definitions.set(+handle, definition);
    const hits = uncounted.has(index) && tracer.hits.slice();
    const isRun = !leftOut.has(index) && !call.skip;
    reportOutcome(
      isRun ? await perform(performer, index, call, outcomeLines.parseLine(expectedLine)) : null,
      expectedLine,
    );
    for (const handle of call.forget ?? []) handles.delete(handle);
    if (hits) tracer.hits.set(hits);
  }
  output.take();
  output.onText = () =>
    job.output &&
    ((summary.late ??= {})[aftermath.call ?? -1] ??= { ...loader.describe(new Error()), printed: output.text });
  if (job.last === undefined) await aftermath.settle();
  finish();
}

async function runExperiments() {
  const { experiment } = await import("./experiments.mjs");
  await experiment({ job, surroundings, output, outcomeLines }, report);
  finish();
}

Error.stackTraceLimit = 50;
if (job.statements) Object.defineProperty(globalThis, "__wb", { value: tracer });
if (coverage) Object.defineProperty(globalThis, "__wbc", { value: coverage });
output.capture(() => job.output && finish({ flood: loader.describe(new Error()) }));
for (const scope of ["fs", "net", "child", "worker"]) subscribe(`node:permission-model:${scope}`, noteDenial);
if (job.experiments) runExperiments();
else if (job.main === null) replayCalls();
else runProgram();
