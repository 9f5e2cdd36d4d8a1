// What the probes call: writes steps, and notes which statements ran. The Python tracer is its counterpart.
import { openSync, writeSync } from "node:fs";
import { types } from "node:util";
import { isObject, Snapshot, stringify } from "./canonical.mjs";

const [BEGIN, END, CUT] = [0, 1, 2];
const ABSENT = Symbol("absent");
const { getOwnPropertyDescriptor } = Object;
const write = writeSync;
const now = Date.now;
// How many statements run between looks at the clock.
const CLOCK_EVERY = 1 << 16;

export class Tracer {
  constructor(job, printed, stop) {
    this.plan = job.trace;
    this.summary = job.summary;
    this.printed = printed;
    this.stop = stop;
    this.hits = new Uint8Array(job.statements);
    this.lastRun = new Float64Array(job.statements);
    this.clock = this.written = this.frames = 0;
    this.nextLook = CLOCK_EVERY;
    this.ran = [];
    this.on = false;
    this.crumbs = this.crumbsUntil = undefined;
    this.left = Infinity;
    this.top = this.current = { id: 0, depth: 1, at: -1, parent: undefined };
    if (this.plan) {
      this.file = openSync(this.plan.file, "w");
      this.snapshot = new Snapshot(this.plan.limits);
    }
  }

  begin(index, deadline) {
    this.index = index;
    this.deadline = deadline;
    if (deadline < Infinity) {
      this.crumbs ??= openSync(this.summary, "w");
      [this.nextLook, this.crumbsUntil] = [0, this.clock + CLOCK_EVERY];
    }
    this.current = this.top;
    this.top.at = -1;
    this.window = this.plan?.windows[index];
    if (!this.window) return;
    this.steps = this.size = 0;
    this.takeRan();
    this.signal(BEGIN);
    this.on = !this.window.start && !this.window.stride;
    this.left = this.window.start || this.window.stride;
  }

  end(signal = END) {
    if (this.window) this.signal(signal);
    this.on = false;
    this.left = Infinity;
    this.window = undefined;
  }

  // The statements that ran since the last step, the latest last.
  takeRan() {
    const ran = this.ran.sort((first, second) => this.lastRun[first] - this.lastRun[second]);
    this.ran = [];
    this.written = this.clock;
    return ran;
  }

  signal(point) {
    write(this.file, `${stringify([point, 0, this.index, this.current.id, this.current.at, this.takeRan()])}\n`);
  }

  // ---- The probes. `frame` is null in a function that has no counterpart.

  enter(scope, traced) {
    this.hits[scope] = 1;
    if (!traced) return null;
    const parent = this.current;
    return (this.current = { id: ++this.frames, depth: parent.depth + 1, at: parent.at, parent, away: false });
  }

  at(frame, statement) {
    this.hits[statement] = 1;
    if (this.lastRun[statement] <= this.written) this.ran.push(statement);
    this.lastRun[statement] = ++this.clock;
    if (frame) {
      if (frame.away) Object.assign(frame, { away: false, parent: this.current, depth: this.current.depth + 1 });
      frame.at = statement;
      this.current = frame;
    }
    if (this.clock >= this.nextLook) this.look(statement);
  }

  // An endless loop is what still runs in a stretch of statements long after the call should have ended.
  look(statement) {
    const early = this.clock < this.crumbsUntil;
    this.nextLook = this.clock + (early ? 1 : CLOCK_EVERY);
    // One statement can also hang or run out of memory by itself, and then nothing more is written.
    if (early) write(this.crumbs, `{"looping":[${statement}]}`.padEnd(32), 0);
    if (early || !(now() > this.deadline)) return;
    if (this.overdueSince) this.stop([...this.lastRun.keys()].filter((id) => this.lastRun[id] > this.overdueSince));
    this.overdueSince = this.clock;
  }

  // True where a counted tracepoint is to be written.
  mark() {
    if (--this.left > 0) return false;
    this.left = this.window.stride;
    this.on = !this.left;
    return true;
  }

  // A `return` or `yield`. `variables` is false while nothing is being written.
  give(frame, point, value, variables) {
    if (this.on && variables) this.step(frame, point, variables, value);
    frame.away = true;
    this.current = frame.parent;
    return value;
  }

  field(owner, name) {
    const found = isObject(owner) && !types.isProxy(owner) ? getOwnPropertyDescriptor(owner, name) : undefined;
    return found && "value" in found ? found.value : ABSENT;
  }

  step(frame, point, readers, result) {
    try {
      const step = [point, frame.depth, frame.id, frame.parent?.id ?? 0, frame.at, this.takeRan()];
      this.plan.points[point].forEach(([slot, name], index) => {
        const value =
          name === "<result>" ? result
          : name === "<printed>" ? this.tail()
          : read(readers[index]);
        if (value !== ABSENT) step.push(slot, this.snapshot.take(value));
      });
      this.size += write(this.file, `${stringify(step)}\n`);
    } catch {
      return this.end(CUT); // The stack is nearly full. The port must not see an error of ours.
    }
    if (++this.steps >= this.window.steps || this.size >= this.window.bytes) this.end(CUT);
  }

  tail() {
    const most = this.plan.limits.printed;
    return [...this.printed().slice(-2 * most)].slice(-most).join("");
  }
}

// A variable may be out of scope, or not yet initialised.
function read(reader) {
  try {
    return reader();
  } catch {
    return ABSENT;
  }
}
