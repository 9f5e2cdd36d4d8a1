// A pattern as the source of a native RegExp, for the patterns on which the two engines agree.
import { anchorSource, setSource } from "./characters.mjs";
import { widthOf } from "./parser.mjs";

function groupsIn(node) {
  const inner = (node.items ?? (node.body ? [node.body] : [])).flatMap(groupsIn);
  return node.kind === "group" ? [node.index, ...inner] : inner;
}

/** Null where JavaScript would match or capture something else. */
export function nativeSource(tree) {
  let exact = true;
  // `captured` holds the groups that every way to this point has set.
  const write = (node, captured) => {
    switch (node.kind) {
      case "set":
        return setSource(node);
      case "anchor":
        return anchorSource(node);
      case "sequence":
        return node.items.map((item) => write(item, captured)).join("");
      case "branch":
        return `(?:${node.items.map((item) => write(item, new Set(captured))).join("|")})`;
      case "group": {
        const body = write(node.body, captured);
        captured.add(node.index);
        return `(${body})`;
      }
      case "reference":
        // In JavaScript a reference to an unset group matches the empty string.
        exact &&= captured.has(node.index) && !node.folding;
        return `\\${node.index}`;
      case "look":
        // JavaScript matches a look-behind from right to left.
        exact &&= !((node.behind || node.negated) && groupsIn(node.body).length);
        return `(?${node.behind ? "<" : ""}${node.negated ? "!" : "="}${write(node.body, captured)})`;
      case "repeat":
        return writeRepeat(node, captured);
      default:
        exact = false;
        return "";
    }
  };
  const writeRepeat = ({ body, min, max, mode }, outer) => {
    const captured = min > 0 ? outer : new Set(outer);
    const source = write(body, captured);
    exact &&= mode !== "possessive";
    // JavaScript refuses an optional round that matches nothing, and clears the captures on every round.
    if (min === 0 && max === 1) return mode === "lazy" ? `(?:|${source})` : `(?:${source}|)`;
    exact &&= (min === max || widthOf(body)[0] > 0) && groupsIn(body).every((index) => captured.has(index));
    return `(?:${source}){${min},${max === Infinity ? "" : max}}${mode === "lazy" ? "?" : ""}`;
  };
  const source = write(tree, new Set());
  return exact ? source : null;
}
