// Bundles and minifies an exported package, and replays its recorded calls in Chromium: `node replay.mjs PACKAGE`.
// It prints how many calls agree, differ, or need what only Node has. The port itself is given no stand-in for Node.
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { chromium } from "playwright-core";

const folder = resolve(process.argv[2]);
const here = fileURLToPath(new URL(".", import.meta.url));
const read = (path) => readFileSync(join(folder, path), "utf8");
const { suites } = JSON.parse(read("replay/suites.json"));

function isName(word) {
  try {
    new Function(`"use strict"; let ${word}`);
    return word !== "await";
  } catch {
    return false;
  }
}

// Tests also call and patch what a module does not export, and a minified module has no such names to evaluate.
function opened(text, recording, assigned) {
  const named = new Set(recording.match(/[A-Za-z_]\w*/g));
  const words = [...new Set(text.match(/[A-Za-z_]\w*/g))].filter((word) => named.has(word) && isName(word));
  for (const name of assigned) text = text.replace(new RegExp(`^(export )?const ${name}\\b`, "m"), `$1let ${name}`);
  const own = assigned.filter((name) => new RegExp(`^(export )?(let|var|function) ${name}\\b`, "m").test(text));
  const table = [
    ...words.map((word) => `["${word}", () => ${word}]`),
    ...own.map((word) => `["${word} = value", (value$) => (${word} = value$)]`),
  ];
  return `${text}\nexport const reach$ = new Map([${table}]);`;
}

async function bundle({ job, assigned }, recording) {
  const lazily = (path) => `() => import(${JSON.stringify(join(folder, path))})`;
  const libraries = (job.objectModel?.libraries ?? []).filter((name) => existsSync(join(folder, `lib/py-modules/${name}.mjs`)));
  const contents = `
    import { replay } from ${JSON.stringify(join(here, "page.mjs"))};
    globalThis.replay = (given) => replay(given, {
      helpers: ${job.helpers ? lazily(job.helpers) : null},
      modules: [${job.files.map((file) => lazily(file.path))}],
      libraries: { ${libraries.map((name) => `"${name}": ${lazily(`lib/py-modules/${name}.mjs`)}`)} },
    });`;
  const own = new Set(job.files.map((file) => join(folder, file.path)));
  const standIns = join(here, "stand-ins.mjs");
  const isReplay = (path) => path.startsWith(join(folder, "replay"));
  const setup = (bundler) => {
    bundler.onResolve({ filter: /^replay\// }, ({ path }) => ({ path: join(folder, path) }));
    bundler.onResolve({ filter: /^node:/ }, ({ importer }) => (isReplay(importer) ? { path: standIns } : undefined));
    bundler.onLoad({ filter: /\.m?js$/ }, ({ path }) => {
      const text = readFileSync(path, "utf8");
      if (isReplay(path)) return { contents: `import { Buffer } from "node:buffer";${text}` };
      return own.has(path) ? { contents: opened(text, recording, assigned) } : undefined;
    });
  };
  const options = { bundle: true, minify: true, format: "esm", platform: "browser", write: false, logLevel: "error" };
  const built = await build({ ...options, stdin: { contents, resolveDir: here }, plugins: [{ name: "replay", setup }] });
  return built.outputFiles[0].text;
}

const counts = { agree: 0, differ: 0, needNode: 0, examples: [] };
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
for (const suite of suites) {
  const recording = read(suite.job.calls);
  const script = await bundle(suite, recording);
  const server = createServer(({ url }, response) => {
    response.setHeader("content-type", url === "/" ? "text/html" : "text/javascript; charset=utf-8");
    response.end(url === "/" ? '<script type="module" src="/bundle.js"></script>' : script);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const job = { ...suite.job, files: suite.job.files.map((file) => ({ ...file, text: read(file.path) })) };
  const given = JSON.stringify({ job, recording, tests: suite.tests });
  const found = await page.evaluate((text) => globalThis.replay(JSON.parse(text)), given);
  for (const key of ["agree", "differ", "needNode"]) counts[key] += found[key];
  counts.examples.push(...found.examples);
  server.close();
}
await browser.close();
console.log(JSON.stringify(counts));
