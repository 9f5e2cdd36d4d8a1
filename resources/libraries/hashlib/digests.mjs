// MD5, SHA-1 and SHA-2 where there is no Node. A browser's own digests cannot be waited for.
import { createHash } from "node:crypto";
import { joinBuffers } from "../../runtime/index.mjs";

function padded(data, block, isLittle) {
  const length = Math.ceil((data.length + 1 + block / 8) / block) * block;
  const all = new Uint8Array(length);
  all.set(data);
  all[data.length] = 0x80;
  const view = new DataView(all.buffer);
  view.setBigUint64(length - 8, BigInt(data.length) * 8n, isLittle);
  return view;
}

function wordBytes(words, isLittle) {
  const view = new DataView(new ArrayBuffer(4 * words.length));
  words.forEach((word, at) => view.setInt32(4 * at, word, isLittle));
  return new Uint8Array(view.buffer);
}

function rotated(word, bits) {
  return (word << bits) | (word >>> (32 - bits));
}

function md5Of(data) {
  const shifts = [7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21];
  const view = padded(data, 64, true);
  let state = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476];
  for (let start = 0; start < view.byteLength; start += 64) {
    let [a, b, c, d] = state;
    for (let i = 0; i < 64; i++) {
      const mixed = [(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)][i >> 4];
      const word = view.getInt32(start + 4 * ([i, 5 * i + 1, 3 * i + 5, 7 * i][i >> 4] & 15), true);
      const sum = (a + mixed + word + Math.floor(Math.abs(Math.sin(i + 1)) * 2 ** 32)) | 0;
      [a, b, c, d] = [d, (b + rotated(sum, shifts[(i >> 4) * 4 + (i & 3)])) | 0, b, c];
    }
    state = [a, b, c, d].map((word, at) => (word + state[at]) | 0);
  }
  return wordBytes(state, true);
}

function sha1Of(data) {
  const view = padded(data, 64, false);
  let state = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0];
  for (let start = 0; start < view.byteLength; start += 64) {
    let [a, b, c, d, e] = state;
    const w = [];
    for (let i = 0; i < 80; i++) {
      w[i] = i < 16 ? view.getInt32(start + 4 * i) : rotated(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1);
      const round = Math.floor(i / 20);
      const mixed = [(b & c) | (~b & d), b ^ c ^ d, (b & c) | (b & d) | (c & d), b ^ c ^ d][round];
      const constant = [0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6][round];
      [a, b, c, d, e] = [(rotated(a, 5) + mixed + e + constant + w[i]) | 0, a, rotated(b, 30), c, d];
    }
    state = [a, b, c, d, e].map((word, at) => (word + state[at]) | 0);
  }
  return wordBytes(state, false);
}

const primeRoots = {};

// The first 64 bits after the point, of that root of each of the first 80 primes.
function rootsOfPrimes(degree) {
  const primes = [];
  for (let n = 2n; primes.length < 80; n++) if (primes.every((prime) => n % prime !== 0n)) primes.push(n);
  return primes.map((prime) => {
    let root = 0n;
    for (let bit = 1n << 70n; bit > 0n; bit >>= 1n) if ((root + bit) ** degree <= prime << (64n * degree)) root += bit;
    return BigInt.asUintN(64, root);
  });
}

function sha2Of(data, bits) {
  const isWide = bits > 256;
  const size = isWide ? 64n : 32n;
  const cut = (word) => BigInt.asUintN(Number(size), word);
  const turns = isWide ? [1, 8, 7, 19, 61, 6, 28, 34, 39, 14, 18, 41] : [7, 18, 3, 17, 19, 10, 2, 13, 22, 6, 11, 25];
  const turned = (word, at) => (word >> BigInt(turns[at])) | cut(word << (size - BigInt(turns[at])));
  const sigma = (word, at) =>
    turned(word, at) ^ turned(word, at + 1) ^ (at < 6 ? word >> BigInt(turns[at + 2]) : turned(word, at + 2));
  const [squares, cubes] = [2n, 3n].map((degree) => (primeRoots[degree] ??= rootsOfPrimes(degree)));
  let state =
    bits % 256 === 0 ? squares.slice(0, 8).map((word) => word >> (64n - size)) : squares.slice(8, 16).map(cut);
  const view = padded(data, isWide ? 128 : 64, false);
  for (let start = 0; start < view.byteLength; start += isWide ? 128 : 64) {
    /** @type {bigint[]} */
    let [a, b, c, d, e, f, g, h] = state;
    const w = [];
    for (let i = 0; i < (isWide ? 80 : 64); i++) {
      if (i < 16) w[i] = isWide ? view.getBigUint64(start + 8 * i) : BigInt(view.getUint32(start + 4 * i));
      else w[i] = cut(w[i - 16] + sigma(w[i - 15], 0) + w[i - 7] + sigma(w[i - 2], 3));
      const first = h + sigma(e, 9) + ((e & f) ^ (~e & g)) + (cubes[i] >> (64n - size)) + w[i];
      const second = sigma(a, 6) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [cut(first + second), a, b, c, cut(d + first), e, f, g];
    }
    state = [a, b, c, d, e, f, g, h].map((word, at) => cut(word + state[at]));
  }
  const halves = state.flatMap((word) => (isWide ? [word >> 32n, word] : [word]));
  return wordBytes(
    halves.map((word) => Number(BigInt.asIntN(32, word))),
    false,
  ).slice(0, bits / 8);
}

class PortableHash {
  constructor(name, parts = []) {
    this.name = name;
    this.parts = parts;
  }

  update(data) {
    this.parts.push(data.slice());
    return this;
  }

  copy() {
    return new PortableHash(this.name, [...this.parts]);
  }

  digest() {
    const data = joinBuffers(this.parts);
    return this.name === "md5" ? md5Of(data) : this.name === "sha1" ? sha1Of(data) : sha2Of(data, +this.name.slice(3));
  }
}

/** What Node's `createHash` gives. */
export function startHash(name) {
  return !globalThis.process?.getBuiltinModule && /^(md5|sha\d+)$/.test(name)
    ? new PortableHash(name)
    : createHash(name);
}
