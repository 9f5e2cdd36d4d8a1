// Each package's usual job, as work.py does it. It reads what to run from standard input.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const jobs = {
  boolean_py(boolean, formulas) {
    const algebra = new boolean.BooleanAlgebra();
    return formulas.map((formula) => String(algebra.parse(formula).simplify()));
  },
  diff_match_patch(module, pairs) {
    const differ = new module.diff_match_patch();
    return pairs.map(([old, changed]) => {
      const diffs = differ.diff_main(old, changed);
      differ.diff_cleanupSemantic(diffs);
      return differ.patch_apply(differ.patch_make(old, diffs), `A new beginning. ${old}`)[0];
    });
  },
  hpack(module, requests) {
    const [encoder, decoder] = [new module.Encoder(), new module.Decoder()];
    return requests.map((headers) => decoder.decode(encoder.encode(headers))[4][1]);
  },
  isodate: (module, moments) => moments.map((moment) => module.datetime_isoformat(module.parse_datetime(moment))),
  json5: (module, text) => module.dumps(module.loads(text)),
  mistune: (module, text) => module.html(text),
  semantic_version(module, texts) {
    const wanted = new module.NpmSpec("^1.4.0 || >=3.2.0 <3.9.0");
    return texts.filter((text) => wanted.match(new module.Version(text)));
  },
  sqids(module, lists) {
    const coder = new (module.Sqids ?? module.default)();
    return lists.map((numbers) => coder.decode(coder.encode(numbers)));
  },
  sqlparse: (module, queries) =>
    queries.map((query) => module.format(query, { reindent: true, keyword_case: "upper" })),
  tabulate: (module, rows) =>
    module.tabulate(rows, { headers: ["item", "count", "price", "code"], tablefmt: "github" }),
  unidiff: (module, text) => Array.from(new module.PatchSet(text), (file) => [file.path, file.added, file.removed]),
};

function measure(work, module, given, seconds) {
  let times, result;
  for (let round = 0; round < 2; round++) {
    times = [];
    for (const end = performance.now() + 1000 * seconds; times.length < 3 || performance.now() < end; ) {
      const start = performance.now();
      result = work(module, given);
      times.push((performance.now() - start) / 1000);
    }
  }
  return JSON.stringify({ seconds: times.sort((a, b) => a - b)[times.length >> 1], result });
}

async function inPyodide({ function: name, module, text, seconds, tools, path }) {
  const pyodide = await createRequire(`${tools}/`)("pyodide").loadPyodide();
  pyodide.mountNodeFS("/package", path);
  pyodide.runPython(`import sys; sys.dont_write_bytecode = True; sys.path.append("/package"); __name__ = "work"`);
  pyodide.runPython(readFileSync(new URL("work.py", import.meta.url), "utf8"));
  return pyodide.globals.get("measure")(name, module, text, seconds);
}

const job = JSON.parse(readFileSync(0, "utf8"));
if (job.path) console.log(await inPyodide(job));
else if (job.npm) {
  const module = createRequire(`${job.tools}/`)(job.npm);
  console.log(measure(jobs[job.function], module, JSON.parse(job.text), job.seconds));
} else {
  const module = await import(pathToFileURL(job.port));
  console.log(measure(jobs[job.function], module, JSON.parse(job.text), job.seconds));
}
