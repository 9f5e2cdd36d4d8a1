// Runs tsc with tsconfig.strict.json, and fails on any diagnostic outside the modules in loosely-typed.txt.
// tsc cannot exempt them itself: it checks every module that a checked module imports.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

process.chdir(`${import.meta.dirname}/..`);

const exemptPaths = new Set(readFileSync(".ci/loosely-typed.txt", "utf8").match(/^[^#\n].*/gm));
const { error, signal, stdout } = spawnSync("node_modules/.bin/tsc", ["-p", "tsconfig.strict.json", "--pretty", "false"], {
  encoding: "utf8",
  maxBuffer: Infinity,
  stdio: ["ignore", "pipe", "inherit"],
});
if (error || signal) throw error ?? new Error(`tsc was ended by ${signal}`);

// A diagnostic starts with `path(line,column)`, and continues on indented lines.
const failures = (stdout.match(/^\S.*(\n .*)*/gm) ?? []).filter((diagnostic) => {
  const [path] = diagnostic.split("(");
  return !exemptPaths.has(path) && !path.startsWith("build/generated/");
});
for (const path of exemptPaths) {
  if (!existsSync(path)) failures.push(`${path} does not exist. Remove it from .ci/loosely-typed.txt.`);
}
for (const failure of failures) console.error(failure);
process.exitCode = failures.length === 0 ? 0 : 1;
