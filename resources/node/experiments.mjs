// Tries small edits of the port, each on a fresh load, and reports the calls that each one mends.
import { readFileSync } from "node:fs";
import vm from "node:vm";
import { Loader } from "./load.mjs";
import { Names } from "./names.mjs";
import { createPortAccess, createProgramOutcome, Performer } from "./perform.mjs";

const [guard, context] = [new vm.Script("work()"), vm.createContext()];

class Exit {
  constructor(status) {
    this.status = status ?? 0;
  }
}

// Many edits make a loop endless. The port cannot catch this stop.
function within(milliseconds, work) {
  context.work = work;
  return guard.runInContext(context, { timeout: Math.ceil(milliseconds) });
}

const FLOATS = { nan: NaN, inf: Infinity, "-inf": -Infinity };

// The Python's value in the form of the port's own. A collection is changed in place, since others may refer to it.
function shaped(value, own) {
  if (!Array.isArray(value)) return typeof own === "bigint" && Number.isInteger(value) ? BigInt(value) : value;
  const [kind, , payload] = value;
  if (kind === "int") return typeof own === "bigint" ? BigInt(payload) : Number(payload);
  if (kind === "float") return FLOATS[payload];
  if (!Array.isArray(payload) || payload.some((member) => member?.[0] === "cut")) return own;
  if (kind === "seq") {
    const items = Array.isArray(own) || ArrayBuffer.isView(own) ? own : [];
    payload.forEach((member, at) => (items[at] = shaped(member, items[at])));
    if (Array.isArray(items)) items.length = payload.length;
    return items;
  }
  if (kind === "set" && own instanceof Set) {
    own.clear();
    for (const member of payload) own.add(shaped(member));
  }
  if (kind !== "map") return own;
  const isMap = own instanceof Map;
  const table = isMap || own?.constructor === Object ? own : {};
  const old = new Map(isMap ? table : Object.entries(table));
  for (const key of old.keys()) isMap ? table.delete(key) : delete table[key];
  for (let at = 0; at < payload.length; at += 2) {
    const key = shaped(payload[at]);
    if (isMap) table.set(key, shaped(payload[at + 1], old.get(key)));
    else table[key] = shaped(payload[at + 1], old.get(String(key)));
  }
  return table;
}

// What an edit reads the Python's trace through. Each visit to a tracepoint takes the Python's next step there.
// Past the end of the trace, the port keeps what it has.
class PythonTrace {
  lines;
  reached;

  constructor(file) {
    this.calls = new Map();
    let lines;
    for (const line of readFileSync(file, "utf8").split("\n")) {
      if (line.startsWith("[0,")) this.calls.set(JSON.parse(line)[2], (lines = []));
      else lines?.push(line);
    }
  }

  begin(index) {
    [this.lines, this.reached] = [this.calls.get(index) ?? [], new Map()];
  }

  step(point) {
    let at = (this.reached.get(point) ?? -1) + 1;
    while (at < this.lines.length && !this.lines[at].startsWith(`[${point},`)) at++;
    this.reached.set(point, at);
    this.current = this.lines[at] ? JSON.parse(this.lines[at]) : [];
    return at;
  }

  value(slot, own) {
    for (let at = 6; at < this.current.length; at += 2) {
      if (this.current[at] === slot) return shaped(this.current[at + 1], own);
    }
    return own;
  }

  // The step is taken before the condition runs, which may come here again.
  branch(point, body) {
    for (let at = this.step(point) + 1; this.lines[at]; at++) {
      const [next, depth] = this.lines[at].slice(1).split(",", 2).map(Number);
      if (depth > 0 && depth <= this.current[1]) return () => next === body;
    }
    return (own) => own;
  }
}

class Experiment {
  constructor({ job, lines, surroundings, output, outcomeLines }, [file, start, end, text]) {
    const bytes = Buffer.from(job.files[file].text);
    const edited = { ...job.files[file], text: `${bytes.subarray(0, start)}${text}${bytes.subarray(end)}` };
    this.job = job;
    this.lines = lines;
    this.surroundings = surroundings;
    this.output = output;
    this.outcomeLines = outcomeLines;
    this.files = job.files.with(file, edited);
  }

  async loaded(indices, milliseconds) {
    const loader = new Loader({ ...this.job, files: this.files });
    for (const index of indices) {
      try {
        within(milliseconds, () => loader.loadSync(loader.files[index]));
      } catch (error) {
        if (error?.code !== "ERR_REQUIRE_ASYNC_MODULE") throw error;
        await loader.load(loader.files[index]); // Only the workbench's timeout for the whole run applies.
      }
    }
    return loader;
  }

  agrees(recorded, ending) {
    return !JSON.parse(this.outcomeLines.formatOutcome(ending, recorded))[4].symptom;
  }

  async program() {
    const { job, output } = this;
    let status = 0;
    await this.loaded([job.main], job.patience[0]).catch((thrown) => {
      if (!(thrown instanceof Exit)) throw thrown;
      status = thrown.status;
    });
    return this.agrees(job.programOutcome, createProgramOutcome(job, status, output)) ? [0] : null;
  }

  // The calls that agree, or null as soon as one of `needed` does not.
  async calls(indices, needed) {
    const { job, surroundings, output } = this;
    const [loader, handles, agreeing] = [await this.loaded(job.imports, job.patience[-1]), new Map(), []];
    const names = new Names(loader, job);
    await names.loadAdapter(job.adapter);
    const port = createPortAccess(names, handles, job);
    const performer = new Performer(port, { job, loader, handles, surroundings, output });
    for (const [handle, definition] of this.job.definitions) port.builder.definitions.set(+handle, definition);
    output.take();
    for (const index of indices) {
      const call = this.outcomeLines.parseLine(this.lines[2 * index]);
      if (await this.call(performer, index, call)) agreeing.push(index);
      else if (needed.has(index)) return null;
      for (const handle of call.forget ?? []) handles.delete(handle);
    }
    return agreeing;
  }

  async call(performer, index, call) {
    try {
      globalThis.__wb_python?.begin(index);
      const ending = within(this.job.patience[index], () => {
        const task = performer.prepare(call, this.outcomeLines.parseLine(this.lines[2 * index + 1]), "serial" in call);
        return task.work ? (performer.run(task), performer.conclude(task)) : task;
      });
      return this.agrees(this.lines[2 * index + 1], ending);
    } catch (error) {
      if (error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      return false;
    }
  }

  // A few calls go first, since most edits fail them.
  async run({ first, every, needed }) {
    try {
      this.output.take();
      globalThis.__wb_python?.begin(0);
      if (this.job.main !== null) return await this.program();
      return (await this.calls(first, needed)) && (await this.calls(every, needed));
    } catch {
      return null;
    }
  }
}

export async function experiment(given, report) {
  const { job } = given;
  const lines = readFileSync(job.calls, "utf8").split("\n");
  const calls = job.main === null ? lines.filter((line, at) => at % 2 === 0 && line.includes('"defines"')) : [];
  job.definitions = calls.flatMap((line) => Object.entries(given.outcomeLines.parseLine(line).defines ?? {}));
  const { edits, first, every, needed, trace } = job.experiments;
  if (trace) globalThis.__wb_python = new PythonTrace(trace);
  const plan = { first, every, needed: new Set(needed) };
  process.on("uncaughtException", () => {});
  process.exit = (status) => {
    throw new Exit(status);
  };
  // Node caches what the port depends on. Loading that here keeps it out of the timeout of each edit's load.
  const loader = new Loader(job);
  for (const index of job.main === null ? job.imports : []) await loader.load(loader.files[index]).catch(() => {});
  for (const edit of edits) report(await new Experiment({ ...given, lines }, edit).run(plan));
}
