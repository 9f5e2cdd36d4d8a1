// What a call of the port's leaves behind: text on both streams, warnings, environment variables and files.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const MAX_PRINTED = 8_000_000;
const { writeFileSync, writeSync } = fs;
const [ERRORS, VARIABLE, FILE] = ["standard error", "the environment variable ", "the file "];
const METADATA_LABELS = { mode: "permission mode", mtime: "modification time", links: "link count" };

export class Output {
  text = "";
  errors = "";
  warnings = []; // Each is a class, if the port names one, and a message.
  onText = undefined;

  // `flood` is called when the port has printed more than can be compared.
  capture(flood) {
    const keep = (number, chunk) => {
      const name = number === 1 ? "text" : "errors";
      this[name] += typeof chunk === "string" ? chunk : Buffer.from(chunk).toString();
      if (number === 1) this.onText?.();
      if (this[name].length <= MAX_PRINTED) return;
      flood();
      this[name] = "";
    };
    for (const [number, stream] of /** @type {const} */ ([
      [1, process.stdout],
      [2, process.stderr],
    ])) {
      stream.write = (chunk, ...rest) => {
        keep(number, chunk);
        if (typeof rest.at(-1) === "function") process.nextTick(rest.at(-1));
        return true;
      };
    }
    const diverted =
      (real) =>
      (file, chunk, ...rest) =>
        file === 1 || file === 2 ? (keep(file, chunk), Buffer.byteLength(chunk)) : real(file, chunk, ...rest);
    Object.assign(fs, { writeSync: diverted(writeSync), writeFileSync: diverted(writeFileSync) });
    syncBuiltinESMExports();
    process.emitWarning = (warning, options) => {
      const type = warning instanceof Error ? warning.name : (options?.type ?? options);
      if (type !== "ExperimentalWarning") this.warnings.push([type, `${warning?.message ?? warning}`]);
    };
  }

  // Returns what was there, and starts afresh or with what an earlier `take` returned.
  take(next = { text: "", errors: "", warnings: [] }) {
    const { text, errors, warnings } = this;
    Object.assign(this, next);
    return { text, errors, warnings };
  }
}

// `job.reports` says that SOURCE may warn or log, which a port does on standard error in a layout of its own.
export function effectsPart(job, wanted, { errors }, variables = {}, files = {}) {
  const keys = wanted?.[2] ?? [];
  const expected = keys[0] === ERRORS ? keys[1] : "";
  const isAmongReports = job.reports && expected.split("\n").every((line) => errors.includes(line));
  const said = !job.output || isAmongReports ? expected : errors;
  const members = said ? [ERRORS, said] : [];
  for (const [name, text] of Object.entries(variables)) members.push(VARIABLE + name, text);
  for (const [name, { content, ...metadata }] of Object.entries(files)) {
    const shown = Array.isArray(content) ? `a link to ${content[0]}` : content;
    members.push(FILE + name, typeof content === "string" ? ["bytes", "Uint8Array", content] : shown);
    for (const [key, value] of Object.entries(metadata))
      members.push(`the ${METADATA_LABELS[key]} of ${name}`, key === "mode" ? `0o${value.toString(8)}` : value);
  }
  return ["map", "Map", members];
}

// Why the port's warnings, log or file times would not pass the tests that look at them, as an outcome.
export function unreported({ looks, setsTimes, warns = [], ignores = [], logs = [] }, wanted, { errors, warnings }) {
  if (looks?.includes("warnings")) {
    for (const [type, message] of warns) {
      const fits = ([own, text]) => text.includes(message) && [type, undefined, "Warning", "Error"].includes(own);
      if (!warnings.some(fits) && !errors.includes(message))
        return ["opaque", "warning", `does not warn with ${type}: ${message}`];
    }
    // Python records no warning that the test's filters ignore, so the same filters apply to the port.
    const ignored = warnings.filter(([type]) => ignores.includes(type));
    const otherErrors = ignored.reduce(
      (text, [type, message]) => text.replace(new RegExp(`.*${RegExp.escape(`${type}: ${message}`)}\n`), ""),
      errors,
    );
    const stray =
      warnings.find((warning) => !ignored.includes(warning))?.[1] ??
      (logs.length === 0 && wanted[2][0] !== ERRORS && otherErrors);
    if (warns.length === 0 && stray)
      return ["opaque", "warning", `warns where the Python does not: ${stray.trim().slice(0, 200)}`];
  }
  if (looks?.includes("logs") && !logs.every((message) => message !== null && errors.includes(message))) {
    return [
      "opaque",
      "unreplayable",
      "the tests read its log, and the port does not write the same messages to standard error",
    ];
  }
  const isTimeCompared = wanted[2].some(
    (key) => typeof key === "string" && key.startsWith(`the ${METADATA_LABELS.mtime}`),
  );
  if (setsTimes && looks?.includes("times") && !isTimeCompared)
    return ["opaque", "unreplayable", "it gives a file a time that differs in each run, and the test reads that time"];
  return undefined;
}
