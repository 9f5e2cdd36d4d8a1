// CPython's hash of a string under PYTHONHASHSEED=0, on which the order of a set of strings depends: SipHash, key 0.
const MASK = (1n << 64n) - 1n;
const START = [0x736f6d6570736575n, 0x646f72616e646f6dn, 0x6c7967656e657261n, 0x7465646279746573n];
const MAX_REMEMBERED = 200_000;

/** @type {(value: bigint, bits: bigint) => bigint} */
const rotate = (value, bits) => ((value << bits) | (value >> (64n - bits))) & MASK;

function round(state) {
  let [a, b, c, d] = state;
  [a, c] = [(a + b) & MASK, (c + d) & MASK];
  [b, d] = [rotate(b, 13n) ^ a, rotate(d, 16n) ^ c];
  [a, c] = [(rotate(a, 32n) + d) & MASK, (c + b) & MASK];
  return [a, rotate(b, 17n) ^ c, rotate(c, 32n), rotate(d, 21n) ^ a];
}

// As CPython stores it: in the narrowest of one, two and four bytes that holds every character.
function storage(text) {
  const points = Array.from(text, (character) => character.codePointAt(0));
  const widest = points.reduce((most, point) => Math.max(most, point), 0);
  return new Uint8Array(
    (widest < 0x100 ? Uint8Array
    : widest < 0x10000 ? Uint16Array
    : Uint32Array
    ).from(points).buffer,
  );
}

function sipHash(bytes, rounds, finalRounds) {
  const padded = Buffer.alloc((bytes.length & ~7) + 8);
  padded.set(bytes);
  padded[padded.length - 1] = bytes.length;
  let state = [...START];
  for (let at = 0; at < padded.length; at += 8) {
    const word = padded.readBigUInt64LE(at);
    state[3] ^= word;
    for (let count = 0; count < rounds; count++) state = round(state);
    state[0] ^= word;
  }
  state[2] ^= 0xffn;
  for (let count = 0; count < finalRounds; count++) state = round(state);
  return BigInt.asIntN(64, state[0] ^ state[1] ^ state[2] ^ state[3]);
}

// `none` and `classes` are the hashes that came from addresses, and `algorithm` is "siphash13" or "siphash24".
export function hashesOf({ none, classes = {}, algorithm }, python) {
  const known = new Map().set(null, BigInt(none)).set("", 0);
  const [rounds, finalRounds] = algorithm === "siphash24" ? [2, 4] : [1, 3];
  return (text) => {
    if (known.has(text)) return known.get(text);
    if (typeof text !== "string") {
      const { members, qualname } = python.classInfo(text);
      const hash = classes[`${members.get("__module__")}:${qualname}`];
      return hash && BigInt(hash);
    }
    const hash = sipHash(storage(text), rounds, finalRounds);
    if (known.size < MAX_REMEMBERED) known.set(text, hash);
    return hash;
  };
}
