// Keeps the port loaded, and replays batch after batch of the scenarios that the Python child has just run.
import { closeSync, openSync, readFileSync, readSync, writeSync } from "node:fs";
import { parse, stringify } from "./canonical.mjs";

// Counts probes, so that an endless loop is told quickly and alike in every run.
const budgetFor = (pythonCost) => 300_000 + 100 * pythonCost;
const ENDLESS = ["opaque", "timeout", "does not end"];
const [read, write] = [readSync, writeSync];

function* requests(channel) {
  const buffer = Buffer.alloc(1 << 16);
  for (let size; write(channel, "\n") && (size = read(channel, buffer));) yield parse(buffer.toString("utf8", 0, size));
}

function perform(performer, call, expected) {
  try {
    const task = performer.prepare(call, expected, false);
    performer.run(task);
    return performer.conclude(task);
  } catch (error) {
    return performer.obstacle(error);
  }
}

// Timers fire without their delay, so a promise that is pending once none is left will never settle.
async function performAsync(performer, aftermath, call, expected) {
  try {
    const task = performer.prepare(call, expected, false);
    let isSettled = false;
    performer.runAsync(task).then(() => (isSettled = true));
    await aftermath.settle();
    return isSettled ? performer.conclude(task) : ENDLESS;
  } catch (error) {
    return performer.obstacle(error);
  }
}

// Each scenario is a line about it, and two for each call. Its answer is a line about it, and one for each call.
export async function serve(channel, { aftermath, coverage, handles, performer, outcomeLines }) {
  for (const [source, answer] of requests(channel)) {
    const lines = readFileSync(source, "utf8").split("\n");
    const answers = openSync(answer, "a");
    for (let at = 0; at < lines.length - 1;) {
      const { steps, cost } = parse(lines[at++]);
      let text = "";
      const supplied = []; // The indices of the calls that run none of the port's code.
      handles.clear();
      coverage.begin(budgetFor(cost));
      for (let index = 0; index < steps.length; index++, at += 2) {
        const [call, expected] = [lines[at], lines[at + 1]].map((line) => outcomeLines.parseLine(line));
        const ending =
          call.async ? await performAsync(performer, aftermath, call, expected) : perform(performer, call, expected);
        if (call.isSupplied) supplied.push(index);
        text += outcomeLines.formatOutcome(coverage.left < 0 ? ENDLESS : ending, lines[at + 1]);
      }
      write(answers, `${stringify({ ...coverage.end(), supplied })}\n${text}`);
    }
    closeSync(answers);
  }
}
