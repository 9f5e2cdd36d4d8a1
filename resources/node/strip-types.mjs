// Strips the types of TypeScript texts: `strip-types.mjs DESCRIPTOR`. The socket DESCRIPTOR carries one JSON string
// to a line, and one JSON response for each. An unexpected error ends the process, which the workbench restarts.
import { stripTypeScriptTypes } from "node:module";
import { Socket } from "node:net";
import { createInterface } from "node:readline";

const ERROR_CODES = ["ERR_INVALID_TYPESCRIPT_SYNTAX", "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX"];
const NON_ASCII = /\P{ASCII}/gu;

/**
 * Node preserves UTF-16 offsets. This pads each blanked character to its length in UTF-8, to preserve byte offsets.
 * @type {(source: string, stripped: string) => string}
 */
function restoreByteOffsets(source, stripped) {
  let [result, end] = ["", 0];
  for (const { 0: character, index } of source.matchAll(NON_ASCII)) {
    const replacement = stripped.slice(index, index + character.length);
    if (replacement === character) continue;
    result += stripped.slice(end, index) + replacement.replace(NON_ASCII, " ").padEnd(Buffer.byteLength(character));
    end = index + character.length;
  }
  return result + stripped.slice(end);
}

/** @param {string} source */
function stripTypes(source) {
  // Node removes a byte-order mark, which would move every offset.
  const text = source.replace(/^\uFEFF/, "   ");
  try {
    return { code: restoreByteOffsets(text, stripTypeScriptTypes(text)) };
  } catch (error) {
    const { code, message, stack } = Object(error);
    if (!ERROR_CODES.includes(code)) throw error;
    const line = Number(/^:(\d+)\n/.exec(stack)?.[1] ?? 1);
    return { error: { line, message, is_unsupported: code === "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX" } };
  }
}

const socket = new Socket({ fd: Number(process.argv[2]) });
for await (const line of createInterface({ input: socket })) {
  socket.write(`${JSON.stringify(stripTypes(JSON.parse(line)))}\n`);
}
