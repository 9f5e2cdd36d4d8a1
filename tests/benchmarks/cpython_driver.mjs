// Runs the methods of one translated test module from a given one on, and prints a line of JSON for each.
import { writeSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";

const [file, first, count] = process.argv.slice(2);
const { run_case: runCase } = await import(pathToFileURL(file));
globalThis.runCase = runCase;
Error.stackTraceLimit = 40;
writeSync(1, "\n@loaded\n");

for (let number = Number(first); number < Number(count); number++) {
  let outcome = ["passed", ""];
  try {
    runInThisContext(`runCase(${number})`, { timeout: 10_000, displayErrors: false });
  } catch (error) {
    const place = /test_\w+\.mjs:\d+|_tests\.mjs:\d+/.exec(error.stack)?.[0] ?? "";
    outcome = [
      error.code === "ERR_UNTRANSLATED" ? "untranslated" : "failed",
      `${error.name}: ${error.message.slice(0, 200)} ${place}`,
    ];
  }
  writeSync(1, `\n@${JSON.stringify(outcome)}\n`);
}
