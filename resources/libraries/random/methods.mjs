import { startHash } from "../hashlib/digests.mjs";
import {
  abs,
  add,
  at,
  bool,
  bufferOf,
  callMethod,
  declareClass,
  div,
  doublePow,
  eq,
  float,
  fromBigInt,
  hasattr,
  hash,
  hasIndex,
  hexDigits,
  IndexError,
  int,
  isAnySet,
  isBytesOrArray,
  isinstance,
  isString,
  iterate,
  le,
  len,
  lookup,
  methods,
  mul,
  ne,
  pow,
  PyObject,
  rangeLength,
  setAt,
  signature,
  special,
  sub,
  toArray,
  toDouble,
  toFloat,
  toIndex,
  toSize,
  tupleOf,
  TypeError,
  typeOf,
  unpack,
  untranslated,
  unwrap,
  ValueError,
} from "../../runtime/index.mjs";
import {
  emptyChoiceIndexesSequence,
  emptySteppedRangeMessage,
  emptyUnitRangeMessage,
  negativeBitCountMessage,
  randintChecksBounds,
  randomAcceptsHashableSeedsAndSets,
  randrangeRequiresIntegers,
  randrangeStepRequiresStop,
  sampleAcceptsZeroTotal,
  seedTypeMessage,
} from "../../runtime/versions.mjs";
import { bisect_right } from "../bisect/bisect.mjs";
import { exp, sqrt } from "../math/math.mjs";
import { preciseCos, preciseLog, preciseSin } from "../math/precise.mjs";
import { urandom } from "../os/os.mjs";
import { drawBinomial } from "./binomial.mjs";
import { Twister } from "./generator.mjs";

const TWISTER = Symbol("twister");

function randomSeed() {
  return crypto.getRandomValues(new BigUint64Array(4)).reduce((seed, part) => (seed << 64n) | part);
}

function seedNumber(seed) {
  if (seed === null) return randomSeed();
  const data = isString(unwrap(seed)) ? callMethod(seed, "encode") : isBytesOrArray(seed) && bufferOf(seed);
  if (data) return BigInt(`0x${callMethod(data, "hex")}${hexDigits(startHash("sha512").update(data).digest())}`);
  if (isinstance(seed, int)) return BigInt(abs(int(seed)));
  if (isinstance(seed, float) || randomAcceptsHashableSeedsAndSets) return BigInt.asUintN(64, BigInt(hash(seed)));
  throw new TypeError(seedTypeMessage);
}

const twisterOf = (self) => (self[TWISTER] ??= new Twister().reseed(randomSeed()));
const fraction = (self) => +callMethod(self, "random");

/** A whole number from 0 up to `limit`. A subclass that brings only its own `random` is drawn from by that. */
function below(self, limit) {
  const isOwn = (name) => lookup(typeOf(self), name) !== lookup(Random, name);
  if (isOwn("random") && !isOwn("getrandbits")) {
    const highest = (2 ** 53 - (2 ** 53 % Number(limit))) / 2 ** 53;
    for (;;) {
      const drawn = fraction(self);
      if (limit >= 2 ** 53) return int(toFloat(drawn * Number(limit)));
      if (drawn < highest) return Math.floor(drawn * 2 ** 53) % limit;
    }
  }
  for (const width = limit.toString(2).length; ;) {
    const drawn = callMethod(self, "getrandbits", width);
    if (drawn < limit) return drawn;
  }
}

function rangeBound(value, name) {
  if (hasIndex(value) || randrangeRequiresIntegers) return toIndex(value);
  if (ne(int(value), value)) throw new ValueError(`non-integer ${name} for randrange()`);
  return int(value);
}

function runningTotals(weights) {
  const totals = [];
  for (const weight of iterate(weights)) totals.push(totals.length > 0 ? add(totals.at(-1), weight) : weight);
  return totals;
}

function samplePlaces(self, size, count) {
  if (count < 0 || count > size) throw new ValueError("Sample larger than population or is negative");
  // CPython draws from a copy while that is smaller than a set of the drawn places would be.
  if (size <= 21 + (count > 5 ? 4 ** Math.ceil(Math.log(count * 3) / Math.log(4)) : 0)) {
    const pool = Array.from({ length: size }, (_, i) => i);
    return Array.from({ length: count }, (_, i) => {
      const j = below(self, size - i);
      const drawn = pool[j];
      pool[j] = pool[size - i - 1];
      return drawn;
    });
  }
  const places = new Set();
  while (places.size < count) places.add(below(self, size));
  return [...places];
}

export class Random extends PyObject {
  __init__(seed = null) {
    callMethod(this, "seed", seed);
    this.gauss_next = null;
  }
}
declareClass(Random, "random", { __init__: "x=" });

methods(Random, {
  seed: signature((self, seed = null, version = 2) => {
    if (version !== 2) untranslated("random.seed with another version than 2");
    Object.assign(self, { [TWISTER]: new Twister().reseed(seedNumber(seed)), gauss_next: null });
  }, "self, a=, version="),
  getstate: (self) => tupleOf(3, tupleOf(...twisterOf(self).state, twisterOf(self).used), self.gauss_next),
  setstate(self, state) {
    const [, words, spare] = unpack(state, 3);
    if (len(words) !== 625) throw new ValueError("state vector is the wrong size");
    Object.assign(twisterOf(self), { state: Uint32Array.from(words.slice(0, 624)), used: words[624] });
    self.gauss_next = spare;
  },
  __getstate__: (self) => callMethod(self, "getstate"),
  __setstate__: (self, state) => callMethod(self, "setstate", state),
  random: (self) => toFloat(twisterOf(self).fraction()),
  _randbelow: below, // `secrets.randbelow` calls it.
  getrandbits(self, width) {
    if (toSize(width) < 0) throw new ValueError(negativeBitCountMessage);
    return twisterOf(self).bits(toSize(width));
  },
  randbytes: signature(
    (self, n) => callMethod(callMethod(self, "getrandbits", mul(n, 8)), "to_bytes", n, "little"),
    "self, n",
  ),
  randrange: signature((self, start, stop = null, step = 1) => {
    const first = rangeBound(start, "arg 1");
    if (stop === null) {
      if (step !== 1 && randrangeStepRequiresStop) throw new TypeError("Missing a non-None stop argument");
      if (first <= 0) throw new ValueError("empty range for randrange()");
      return below(self, first);
    }
    const [end, stride] = [rangeBound(stop, "stop"), rangeBound(step, "step")];
    if (stride === 0) throw new ValueError("zero step for randrange()");
    const size = rangeLength(first, end, stride);
    if (size > 0) return add(first, mul(stride, below(self, size)));
    throw new ValueError(
      stride === 1 ? emptyUnitRangeMessage(first, end, sub(end, first)) : emptySteppedRangeMessage(first, end, stride),
    );
  }, "self, start, stop=, step="),
  randint: signature((self, a, b) => {
    if (!randintChecksBounds) return callMethod(self, "randrange", a, add(b, 1));
    const [low, high] = [toIndex(a), toIndex(b)];
    if (high < low) throw new ValueError(`empty range in randint(${low}, ${high})`);
    return add(low, below(self, add(sub(high, low), 1)));
  }, "self, a, b"),
  choice: signature((self, items) => {
    if (len(items) === 0 && emptyChoiceIndexesSequence) return at(items, 0);
    if (len(items) === 0) throw new IndexError("Cannot choose from an empty sequence");
    return at(items, below(self, len(items)));
  }, "self, seq"),
  choices: signature((self, items, weights = null, { cum_weights = null, k = 1 } = {}) => {
    if (weights !== null && cum_weights !== null)
      throw new TypeError("Cannot specify both weights and cumulative weights");
    if (isinstance(weights, int)) {
      throw new TypeError(`The number of choices must be a keyword argument: k=${weights}`);
    }
    const [size, length] = [len(items), toSize(k)];
    const totals = weights === null ? cum_weights : runningTotals(weights);
    if (totals === null) return Array.from({ length }, () => at(items, Math.floor(fraction(self) * size)));
    if (len(totals) !== size) throw new ValueError("The number of weights does not match the population");
    const total = toDouble(at(totals, -1));
    if (total <= 0) throw new ValueError("Total of weights must be greater than zero");
    if (!Number.isFinite(total)) throw new ValueError("Total of weights must be finite");
    return Array.from({ length }, () => at(items, bisect_right(totals, toFloat(fraction(self) * total), 0, size - 1)));
  }, "self, population, weights=, *, cum_weights=, k="),
  shuffle: signature((self, items) => {
    for (let i = len(items) - 1; i > 0; i--) {
      const j = below(self, i + 1);
      const [first, second] = [at(items, j), at(items, i)];
      setAt(items, i, first);
      setAt(items, j, second);
    }
  }, "self, x"),
  sample: signature((self, items, k, { counts = null } = {}) => {
    if (randomAcceptsHashableSeedsAndSets && isAnySet(items)) items = toArray(items);
    if (!special(items, "__getitem__") || hasattr(items, "keys")) {
      throw new TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).");
    }
    if (counts === null) return samplePlaces(self, len(items), toSize(k)).map((place) => at(items, place));
    const totals = runningTotals(counts);
    if (totals.length !== len(items)) throw new ValueError("The number of counts does not match the population");
    const total = totals.pop() ?? 0;
    if (!isinstance(total, int)) throw new TypeError("Counts must be integers");
    if (total <= 0 && !sampleAcceptsZeroTotal) throw new ValueError("Total of counts must be greater than zero");
    if (total < 0) throw new ValueError("Counts must be non-negative");
    return samplePlaces(self, toSize(total), toSize(k)).map((place) => at(items, bisect_right(totals, place)));
  }, "self, population, k, *, counts="),
  uniform: signature((self, a, b) => add(a, mul(sub(b, a), callMethod(self, "random"))), "self, a, b"),
  expovariate: signature((self, rate = 1) => div(toFloat(-preciseLog(1 - fraction(self))), rate), "self, lambd="),
  gauss: signature((self, mu = 0, sigma = 1) => {
    let deviation = self.gauss_next;
    self.gauss_next = null;
    if (deviation === null) {
      const angle = fraction(self) * 2 * Math.PI;
      const radius = Math.sqrt(-2 * preciseLog(1 - fraction(self)));
      [deviation, self.gauss_next] = [preciseCos(angle) * radius, preciseSin(angle) * radius].map(toFloat);
    }
    return add(mu, mul(deviation, sigma));
  }, "self, mu=, sigma="),
  normalvariate: signature((self, mu = 0, sigma = 1) => {
    // Kinderman and Monahan's ratio of uniform deviates.
    for (;;) {
      const [top, bottom] = [fraction(self) - 0.5, 1 - fraction(self)];
      const z = (1.7155277699214135 * top) / bottom;
      if ((z * z) / 4 <= -preciseLog(bottom)) return add(mu, mul(toFloat(z), sigma));
    }
  }, "self, mu=, sigma="),
  lognormvariate: signature((self, mu, sigma) => exp(callMethod(self, "normalvariate", mu, sigma)), "self, mu, sigma"),
  paretovariate: signature((self, alpha) => pow(toFloat(1 - fraction(self)), div(-1, alpha)), "self, alpha"),
  weibullvariate: signature(
    (self, alpha, beta) => mul(alpha, pow(toFloat(-preciseLog(1 - fraction(self))), div(1, beta))),
    "self, alpha, beta",
  ),
  triangular: signature((self, low = toFloat(0), high = toFloat(1), mode = null) => {
    let u = fraction(self);
    if (mode !== null && eq(low, high)) return low;
    let peak = mode === null ? 0.5 : +div(sub(mode, low), sub(high, low));
    if (u > peak) [u, peak, low, high] = [1 - u, 1 - peak, high, low];
    return add(low, mul(sub(high, low), sqrt(u * peak)));
  }, "self, low=, high=, mode="),
  gammavariate: signature((self, alpha, beta) => {
    if (le(alpha, 0) || le(beta, 0)) throw new ValueError("gammavariate: alpha and beta must be > 0.0");
    return mul(toFloat(gammaDeviate(() => fraction(self), toDouble(alpha))), beta);
  }, "self, alpha, beta"),
  binomialvariate: signature((self, n = 1, p = 0.5) => {
    const [trialCount, probability] = [toDouble(n), toDouble(p)];
    if (trialCount < 0) throw new ValueError("n must be non-negative");
    if (probability === 0 || probability === 1) return probability === 0 ? 0 : n;
    if (probability < 0 || probability > 1) throw new ValueError("p must be in the range 0.0 <= p <= 1.0");
    if (trialCount === 1) return Number(fraction(self) < probability);
    if (probability > 0.5) return sub(n, callMethod(self, "binomialvariate", n, 1 - probability));
    return int(toFloat(drawBinomial(() => fraction(self), trialCount, probability)));
  }, "self, n=, p="),
  betavariate: signature((self, alpha, beta) => {
    const part = callMethod(self, "gammavariate", alpha, 1);
    return bool(part) ? div(part, add(part, callMethod(self, "gammavariate", beta, 1))) : part;
  }, "self, alpha, beta"),
});

/** Cheng's method above a shape of 1, and Ahrens and Dieter's below it. */
function gammaDeviate(draw, shape) {
  if (shape === 1) return -preciseLog(1 - draw());
  while (shape < 1) {
    const scale = (Math.E + shape) / Math.E;
    const p = scale * draw();
    const x = p <= 1 ? doublePow(p, 1 / shape) : -preciseLog((scale - p) / shape);
    if (draw() <= (p > 1 ? doublePow(x, shape - 1) : +exp(-x))) return x;
  }
  for (const root = Math.sqrt(2 * shape - 1); ;) {
    const first = draw();
    if (!(first > 1e-7 && first < 0.9999999)) continue;
    const z = first * first * (1 - draw());
    const v = preciseLog(first / (1 - first)) / root;
    const x = shape * exp(v);
    const r = shape - preciseLog(4) + (shape + root) * v - x;
    if (r + (1 + preciseLog(4.5)) - 4.5 * z >= 0 || r >= preciseLog(z)) return x;
  }
}

// It draws as many bytes at a time as CPython does, so that a replay can give it the recorded ones.
class SystemSource {
  fraction() {
    return Number(this.bits(53)) / 2 ** 53;
  }

  /** @param {number} width */
  bits(width) {
    const data = urandom(Math.ceil(width / 8));
    return fromBigInt(BigInt(`0x0${hexDigits(data)}`) >> BigInt(data.length * 8 - width));
  }
}

export class SystemRandom extends Random {
  seed() {
    this[TWISTER] = new SystemSource();
  }
}
declareClass(SystemRandom, "random");
methods(SystemRandom, { randbytes: signature((/** @type {unknown} */ _self, /** @type {number} */ n) => urandom(n), "self, n") });
