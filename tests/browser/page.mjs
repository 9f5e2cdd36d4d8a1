// The replay of a built-in translation, as it runs in the page. It follows `main.mjs` of the package.
import { compareOutcomes } from "replay/comparator.mjs";
import { Output } from "replay/effects.mjs";
import { Names } from "replay/names.mjs";
import { loadObjectModel } from "replay/object-model/index.mjs";
import { OutcomeLines } from "replay/outcomes.mjs";
import { createPortAccess, Performer } from "replay/perform.mjs";
import { Surroundings } from "replay/surroundings.mjs";

// A page has a clock, but no files, command line or environment.
class Page extends Surroundings {
  restoreFiles() {}

  enter(call) {
    const outer = this.clock;
    this.clock = call.clock && Object.fromEntries(Object.entries(call.clock).map(([name, all]) => [name, all.toReversed()]));
    return () => ((this.clock = outer), {});
  }
}

function page() {
  return Object.assign(Object.create(Page.prototype), { spellings: [], scratchDirectory: { takeChanges: () => ({}) } });
}

async function load(job, { helpers: loadHelpers, modules, libraries }, output) {
  const helpers = await loadHelpers();
  const streams = job.objectModel ? helpers.python.parts().streams : {};
  if (streams.stdout) streams.stdout.write = (text) => ((output.text += text), text.length);
  if (streams.stderr) streams.stderr.write = (text) => ((output.errors += text), text.length);
  const files = job.files.map((file, index) => ({ ...file, index }));
  const describe = (thrown) => ({ type: `${thrown?.name}`, message: `${thrown?.message}`, code: thrown?.code, stack: [] });
  const loader = { files, loaded: [], describe };
  const [names, handles] = [new Names(loader, job), new Map()];
  // The libraries are in the bundle, and not on a disk.
  const settings = { ...job, objectModel: { ...job.objectModel, libraries: [] } };
  const port = await (job.objectModel ? loadObjectModel : createPortAccess)(names, handles, settings, helpers, output);
  for (const [name, loadLibrary] of Object.entries(libraries)) port.builder.names.modules.set(name, await loadLibrary());
  for (const index of new Set([...job.imports, ...Object.values(job.homes)])) {
    if (index === null) continue;
    const exports = await modules[index]();
    loader.loaded.push(Object.assign(files[index], { exports, reach: (code, value) => exports.reach$.get(code)(value) }));
  }
  return { port, loader, handles };
}

async function perform(performer, call, expected) {
  try {
    const task = performer.prepare(call, expected, "serial" in call);
    if (!task.work) return task;
    await (call.async ? performer.runAsync(task) : performer.run(task));
    return performer.conclude(task);
  } catch (error) {
    return performer.obstacle(error);
  }
}

export async function replay({ job, recording, tests }, bundled) {
  const [output, surroundings] = [new Output(), page()];
  const outcomeLines = new OutcomeLines(surroundings, compareOutcomes, job.tolerance);
  surroundings.replayClock();
  const { port, loader, handles } = await load(job, bundled, output);
  output.take();
  const performer = new Performer(port, { job, loader, handles, surroundings, output });
  const compared = new Map(Object.values(tests).flatMap((calls) => calls.filter((each) => !each[2])));
  const [lines, counts] = [recording.split("\n"), { agree: 0, differ: 0, needNode: 0, examples: [] }];
  const needingNode = new Set(); // Tests in which a call did, since their later calls may build on it.
  for (let index = 0; 2 * index + 1 < lines.length; index++) {
    const [call, expected] = [0, 1].map((side) => outcomeLines.parseLine(lines[2 * index + side]));
    for (const [handle, definition] of Object.entries(call.defines ?? {})) port.builder.definitions.set(+handle, definition);
    const isLeft = call.skip || job.leave.includes(index);
    const written = outcomeLines.formatOutcome(isLeft ? null : await perform(performer, call, expected), lines[2 * index + 1]);
    for (const handle of call.forget ?? []) handles.delete(handle);
    if (!compared.has(index)) continue;
    const comparison = JSON.parse(written)?.[4];
    const usesNode = written.includes("outside Node") || ["argv", "input", "files", "environment", "reads"].some((key) => key in call);
    if (usesNode) needingNode.add(call.test);
    if (comparison && !comparison.symptom) counts.agree++;
    else if (needingNode.has(call.test)) counts.needNode++;
    else if (counts.differ++ < 3) counts.examples.push([compared.get(index), lines[2 * index + 1].slice(0, 300), written.slice(0, 500)]);
  }
  return counts;
}
