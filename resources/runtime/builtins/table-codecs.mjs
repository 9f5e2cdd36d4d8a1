// Encodings of one or two bytes to a character. The translator writes the table of each that a port may need.
import { codecRegistry, recoverDecoding, recoverEncoding } from "./encodings.mjs";

const NO_CHARACTER = "\uffff";

// `singles` has the character of each byte, and `rows` those after each lead byte. `others` are encoded otherwise.
export function addTableCodec({ name, names, singles, rows, others }) {
  const isWide = Object.keys(rows).length > 0;
  const [label, undefinedReason] = isWide
    ? [name, "illegal multibyte sequence"]
    : ["charmap", "character maps to <undefined>"];
  let bytesFor;

  function invert() {
    const pairs = Object.entries(rows).flatMap(([lead, row]) => Array.from(row, (each, byte) => [each, [+lead, byte]]));
    const all = [...pairs, ...Array.from(singles, (each, byte) => [each, [byte]]), ...Object.entries(others)];
    return new Map([...all, [NO_CHARACTER, []]].map(([each, bytes]) => [each.codePointAt(0), bytes]));
  }

  function encode(text, errors) {
    bytesFor ??= invert();
    const [codes, out] = [Array.from(text, (each) => each.codePointAt(0)), []];
    const isKnown = (at) => bytesFor.get(codes[at])?.length > 0;
    for (let at = 0; at < codes.length;) {
      if (isKnown(at)) {
        out.push(...bytesFor.get(codes[at++]));
        continue;
      }
      let end = at + 1;
      while (!isWide && end < codes.length && !isKnown(end)) end++;
      const failure = { encoding: label, text, start: at, end, reason: undefinedReason };
      const [replacement, next] = recoverEncoding(errors, failure, codes);
      for (const byte of typeof replacement === "string" ? encode(replacement, "strict") : replacement) out.push(byte);
      at = next;
    }
    return Uint8Array.from(out);
  }

  function decode(data, errors) {
    let text = "";
    for (let at = 0; at < data.length;) {
      const isPair = isWide && singles[data[at]] === NO_CHARACTER;
      let [found, next] = isPair
        ? [rows[data[at]]?.[data[at + 1]] ?? NO_CHARACTER, at + 2]
        : [singles[data[at]], at + 1];
      if (found === NO_CHARACTER) {
        const reason = isPair && at + 1 === data.length ? "incomplete multibyte sequence" : undefinedReason;
        [found, next] = recoverDecoding(errors, label, data, at, at + 1, reason);
      }
      text += found;
      at = next;
    }
    return text;
  }

  // How many bytes at the start of the data are whole characters.
  function completeLength(data) {
    let at = 0;
    while (at < data.length) at += data[at] in rows ? 2 : 1;
    return at > data.length ? data.length - 1 : at;
  }

  for (const alias of names) codecRegistry.tables.set(alias, { name, encode, decode, completeLength });
}
