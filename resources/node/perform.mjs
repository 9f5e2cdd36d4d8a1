// Makes one recorded call on the port, with the calls that its callbacks make in turn.
import { Builder } from "./build.mjs";
import { parse } from "./canonical.mjs";
import { effectsPart, unreported } from "./effects.mjs";
import { ExactExceptions, ExactObserver } from "./exact-types.mjs";
import { Exceptions } from "./exceptions.mjs";
import { getBindingKey, Missing, Unreplayable } from "./names.mjs";
import { Observer } from "./observer.mjs";
import { Operations } from "./operations.mjs";
import { Script } from "./script.mjs";

const list = (items) => ["seq", "Array", items];

export function outcome(raised, parts, error) {
  const members = [];
  for (const name of Object.keys(parts)) members.push(name, parts[name]);
  return ["obj", "outcome", ["raised", raised, ...members], error ?? {}];
}

// After another status than 0, standard error has Node's own report.
export function createProgramOutcome(job, status, output, error) {
  const parts = parse(job.programOutcome)[2];
  const effects = status === 0 && { effects: effectsPart(job, parts[parts.indexOf("effects") + 1], output) };
  return outcome(false, { result: status & 255, ...effects, ...(job.output && { printed: output.text }) }, error);
}

// How the port's values are built, read and operated on. object-model/index.mjs extends the first three.
// `helpers` has the exports of a built-in translation's helper module.
export function createPortAccess(names, handles, job, helpers = undefined) {
  const builder = new Builder(names, handles, helpers?.python.toFloat);
  return {
    builder,
    observer: job.hasExactTypes ? new ExactObserver(builder) : new Observer(builder, job.isStrict),
    exceptions: job.hasExactTypes ? new ExactExceptions(names) : new Exceptions(names, job.isStrict),
    operations: new Operations(names, builder, job),
  };
}

// Keeps `promise` in `unawaited` until it is awaited. With another `constructor`, `await` calls its `then`.
function watchAwait(promise, unawaited) {
  unawaited.add(promise);
  const then = (...handlers) => (unawaited.delete(promise), Reflect.apply(Promise.prototype.then, promise, handlers));
  return Object.defineProperties(promise, { constructor: { value: undefined }, then: { value: then } });
}

export class Performer {
  constructor({ builder, observer, exceptions, operations }, { job, loader, handles, surroundings, output }) {
    this.builder = builder;
    this.observer = Object.assign(observer, { hasBareFloats: job.hasBareFloats });
    this.exceptions = exceptions;
    this.operations = operations;
    this.job = job;
    this.loader = loader;
    this.handles = handles;
    this.surroundings = surroundings;
    this.output = output;
    this.scripts = [];
    this.builder.answer = (handle, args) => this.answer(handle, args);
    this.builder.listCallbackArguments = (handle) => this.scripts.at(-1)?.listArguments(handle) ?? [];
  }

  // Returns a function that makes the call, or for what is no call, the outcome.
  prepare(call, expected, lenient) {
    const { builder, observer, operations } = this;
    this.surroundings.restoreFiles(call);
    if (call.internal && !operations.hasObjectModel) return expected;
    const wanted = {};
    for (let at = 0; at < expected[2].length; at += 2) wanted[expected[2][at]] = expected[2][at + 1];
    const binding = { ...this.job.defaults, ...this.job.bindings[getBindingKey(call)] };
    builder.begin({ ...binding, values: { ...this.job.values, ...binding.values } });
    if (call.op === "update") {
      call.args.forEach((item) => builder.refill(item));
      return outcome(false, { shared: observer.observeShared(wanted.shared) });
    }
    if (call.op === "unpickle") {
      if (!operations.hasObjectModel) operations.storeCopy(call);
      return expected;
    }
    const args = call.args.map((item, position) => builder.argument(item, position, call));
    const named = Object.entries(call.keywords ?? {}).map(([name, item]) => [name, builder.argument(item, name, call)]);
    const keywords = Object.fromEntries(named);
    const on = call.on[1] === "module" && call.on[0] === "ref" ? undefined : builder.buildReceiver(call.on);
    if (call.stored) {
      operations.store(call, on, args);
      return expected;
    }
    call.givesFunction = wanted.result?.[0] === "ref" && /^(function|named|class|library|type)$/.test(wanted.result[1]);
    const script = new Script(call.callbacks ?? [], wanted.nested?.[2] ?? [], observer, lenient);
    const given = [...args, ...Object.values(keywords), on];
    return {
      call,
      expected,
      wanted,
      script,
      given,
      collections: builder.filled,
      work: operations.prepare(call, on, args, keywords, wanted),
    };
  }

  begin(task) {
    task.outer = { output: this.output.take(), style: this.builder.style, leave: this.surroundings.enter(task.call) };
    this.scripts.push(task.script);
  }

  end(task) {
    this.scripts.pop();
    task.variables = task.outer.leave();
    task.files = this.surroundings.scratchDirectory.takeChanges();
    task.output = this.output.take(task.outer.output);
  }

  run(task) {
    this.begin(task);
    try {
      task.result = task.work();
    } catch (thrown) {
      task.failure = { thrown };
    }
    this.end(task);
  }

  async runAsync(task) {
    this.begin(task);
    try {
      task.result = await task.work();
    } catch (thrown) {
      task.failure = { thrown };
    }
    this.end(task);
  }

  conclude({ call, expected, wanted, script, given, collections, result, failure, output, variables, files }) {
    const { observer, operations } = this;
    if (script.obstacle) throw script.obstacle;
    if (script.unawaited.size > 0 && !failure)
      return ["opaque", "late", "does not await an async callback that Python awaits"];
    observer.begin(call, collections);
    const parts = {};
    let error;
    if (failure) {
      error = this.loader.describe(failure.thrown);
      const thrown = this.exceptions.observe(failure.thrown, { call, expected, wanted }, error, parts);
      if (expected[3].handle) this.handles.set(expected[3].handle, thrown);
    } else if ("result" in wanted || wanted.raised) {
      const isAlike = call.name === "__exit__" && !result && !wanted.result; // Only its truth counts.
      const isIgnored = wanted.result === null && operations.isChaining?.(call, result, given.at(-1));
      parts.result = isAlike || isIgnored ? wanted.result : observer.observeResult(result, wanted.result);
      this.builder.returned.note(call, parts.result);
    }
    parts.arguments = list(
      wanted.arguments[2].map((item, position) => item && observer.observe(given[position], item)),
    );
    parts.callbacks = list(script.seen);
    if (wanted.nested) parts.nested = list(script.nested);
    if (wanted.shared) parts.shared = observer.observeShared(wanted.shared);
    parts.effects = effectsPart(this.job, wanted.effects, output, variables, files);
    if (this.job.output) parts.printed = output.text;
    return (
      (Boolean(failure) === wanted.raised && unreported(call, wanted.effects, output)) ||
      outcome(Boolean(failure), parts, error)
    );
  }

  answer(handle, args) {
    const script = this.scripts.at(-1);
    const entry = script?.take(handle, args);
    if (!entry) return this.builder.unanswered;
    const style = this.builder.style;
    const tasks = script.callsOf(entry);
    // The port may catch what is thrown here, so it is also kept for the end of the call.
    const guarded = (work) => {
      try {
        return work();
      } catch (error) {
        script.obstacle ??= error;
        throw error;
      }
    };
    const prepare = (call) => guarded(() => this.prepare(call, script.expected[call.slot], script.lenient));
    const note = (call, task) => (script.nested[call.slot] = task.work ? guarded(() => this.conclude(task)) : task);
    const respond = () => {
      this.builder.begin(style);
      if (entry.error) throw guarded(() => this.builder.buildError(entry));
      return guarded(() => this.builder.build(entry.result));
    };
    if (entry.async) {
      const promise = Promise.resolve().then(async () => {
        for (const call of tasks) {
          const task = prepare(call);
          if (task.work) await (call.async ? this.runAsync(task) : this.run(task));
          note(call, task);
        }
        return respond();
      });
      return this.operations.hasObjectModel ? promise : watchAwait(promise, script.unawaited);
    }
    for (const call of tasks) {
      const task = prepare(call);
      if (task.work) this.run(task);
      note(call, task);
    }
    return respond();
  }

  // The outcome of a call that could not be made.
  obstacle(error) {
    if (error instanceof Missing) return ["opaque", "missing", error.message];
    if (error instanceof Unreplayable) return ["opaque", "unreplayable", error.message];
    return ["opaque", "threw", null, this.loader.describe(error)]; // From a getter or constructor that we had to run.
  }
}
