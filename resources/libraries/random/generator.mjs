// The Mersenne Twister, seeded and drawn from as in CPython, so that a seed gives the same sequence.
import { fromBigInt } from "../../runtime/index.mjs";

export class Twister {
  state = new Uint32Array(624);
  used = 624;

  /** `seed` is a BigInt that is not negative. */
  reseed(seed) {
    const { state } = this;
    const key = [];
    for (let rest = seed; rest || key.length === 0; rest >>= 32n) key.push(Number(rest & 0xffffffffn));
    const mixed = (i, factor) => Math.imul(state[i - 1] ^ (state[i - 1] >>> 30), factor);
    state[0] = 19650218;
    for (let i = 1; i < 624; i++) state[i] = mixed(i, 1812433253) + i;
    let i = 1;
    const advance = () => {
      if (++i === 624) [state[0], i] = [state[623], 1];
    };
    for (let k = 0; k < Math.max(624, key.length); k++, advance()) {
      state[i] = (state[i] ^ mixed(i, 1664525)) + key[k % key.length] + (k % key.length);
    }
    for (let k = 0; k < 623; k++, advance()) state[i] = (state[i] ^ mixed(i, 1566083941)) - i;
    state[0] = 0x80000000;
    this.used = 624;
    return this;
  }

  word() {
    const { state } = this;
    if (this.used >= 624) {
      for (let i = 0; i < 624; i++) {
        const joined = (state[i] & 0x80000000) | (state[(i + 1) % 624] & 0x7fffffff);
        state[i] = state[(i + 397) % 624] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
      }
      this.used = 0;
    }
    let bits = state[this.used++];
    bits ^= bits >>> 11;
    bits ^= (bits << 7) & 0x9d2c5680;
    bits ^= (bits << 15) & 0xefc60000;
    return (bits ^ (bits >>> 18)) >>> 0;
  }

  fraction() {
    return ((this.word() >>> 5) * 2 ** 26 + (this.word() >>> 6)) / 2 ** 53;
  }

  bits(width) {
    if (width <= 32) return width && this.word() >>> (32 - width);
    let result = 0n;
    for (let done = 0; done < width; done += 32) {
      result |= BigInt(this.word() >>> Math.max(32 - (width - done), 0)) << BigInt(done);
    }
    return fromBigInt(result);
  }
}
