// Formats texts as Prettier does by default: `format.mjs JOB ANSWER`. Both files are JSON objects of texts by path.
import { readFileSync, writeFileSync } from "node:fs";
import * as babel from "./node_modules/prettier/plugins/babel.mjs";
import * as estree from "./node_modules/prettier/plugins/estree.mjs";
import * as markdown from "./node_modules/prettier/plugins/markdown.mjs";
import * as typescript from "./node_modules/prettier/plugins/typescript.mjs";
import { format } from "./node_modules/prettier/standalone.mjs";

const ROUNDS = 3; // Prettier sometimes changes its own output again.
const texts = JSON.parse(readFileSync(process.argv[2], "utf8"));
for (const filepath of Object.keys(texts)) {
  for (let round = 0, before; round < ROUNDS && before !== texts[filepath]; round++) {
    before = texts[filepath];
    texts[filepath] = await format(before, { filepath, plugins: [babel, estree, markdown, typescript] }).catch(() => before);
  }
}
writeFileSync(process.argv[3], JSON.stringify(texts));
