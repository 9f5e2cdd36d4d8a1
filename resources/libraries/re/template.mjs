// Replacement templates, as in `re.sub(pattern, r"\2-\g<name>", text)`.
import { IndexError, repr } from "../../runtime/index.mjs";
import { Reader, isDigit, isIdentifier } from "./reader.mjs";

function groupAfter(reader, token, { groups, names }) {
  let position = reader.position - 1;
  let index;
  if (token === "\\g") {
    if (!reader.accept("<")) reader.fail("missing <");
    position = reader.position;
    const name = reader.takeUntil(">", "group name");
    index = isIdentifier(name) ? reader.findNamedGroup(names, name, position) : reader.groupNumber(name, position);
    if (index === undefined) throw new IndexError(`unknown group name ${repr(name)}`);
  } else {
    index = +(token[1] + reader.takeWhile(isDigit, 1));
  }
  if (index > groups) reader.fail(`invalid group reference ${index}`, position);
  return index;
}

/** A list of texts and group numbers. */
export function parseTemplate(template, text, engine) {
  const reader = new Reader(template, text);
  const parts = [];
  while (reader.next !== undefined) {
    const start = reader.position;
    const token = reader.take();
    let part = token;
    if (token === "\\g" || (/^\\[1-9]/.test(token) && !reader.octalFollows(token[1]))) {
      part = groupAfter(reader, token, engine);
    } else if (/^\\[xuUN]/.test(token)) {
      reader.fail(`bad escape ${token}`, start);
    } else if (/^\\[a-zA-Z0-9\\]/.test(token)) {
      part = String.fromCharCode(reader.code(token, start));
    }
    if (typeof part === "string" && typeof parts.at(-1) === "string") parts[parts.length - 1] += part;
    else parts.push(part);
  }
  return parts;
}

export function fillTemplate(parts, texts) {
  let result = "";
  for (const part of parts) result += typeof part === "string" ? part : (texts[part] ?? "");
  return result;
}
