// Elementary functions rounded correctly, by arithmetic on pairs of doubles. V8's own are off by one unit in the last
// place for a few arguments in a hundred, and Python's (the C library's) almost never are.

const LN2_PAIR = [0.6931471805599453, 2.3190468138462996e-17];
const HALF_PI_PARTS = [1.5707963267948966, 6.123233995736766e-17, -1.4973849048591698e-33];

export function exactSum(a, b) {
  const sum = a + b;
  const part = sum - a;
  return [sum, a - (sum - part) + (b - part)];
}

export function exactProduct(a, b) {
  const [scaledA, scaledB] = [a * 134217729, b * 134217729];
  const [highA, highB] = [scaledA - (scaledA - a), scaledB - (scaledB - b)];
  const product = a * b;
  return [product, highA * highB - product + highA * (b - highB) + (a - highA) * highB + (a - highA) * (b - highB)];
}

function addPairs(a, b) {
  const sum = exactSum(a[0], b[0]);
  return exactSum(sum[0], sum[1] + a[1] + b[1]);
}

function multiplyPairs(a, b) {
  const product = exactProduct(a[0], b[0]);
  return exactSum(product[0], product[1] + a[0] * b[1] + a[1] * b[0]);
}

function dividePairs(a, b) {
  const quotient = a[0] / b[0];
  return exactSum(quotient, addPairs(a, multiplyPairs(b, [-quotient, 0]))[0] / b[0]);
}

/** 1 + x/d(1) * (1 + x/d(2) * (...)). Terms past the fourth are small enough for plain doubles. */
function nestedSeries(x, divisor, terms) {
  let tail = 1;
  for (let n = terms; n > 4; n--) tail = 1 + (x[0] / divisor(n)) * tail;
  let sum = [tail, 0];
  for (let n = 4; n > 0; n--) sum = addPairs([1, 0], dividePairs(multiplyPairs(x, sum), [divisor(n), 0]));
  return sum;
}

function expPair(x) {
  const twos = Math.round(x / LN2_PAIR[0]);
  const rest = addPairs([x, 0], multiplyPairs(LN2_PAIR, [-twos, 0]));
  return nestedSeries(rest, (n) => n, 17).map((part) => part * 2 ** twos);
}

function logPair(x) {
  const twos = Math.round(Math.log2(x));
  const scaled = x / 2 ** (twos >> 1) / 2 ** (twos - (twos >> 1));
  const guess = Math.log(scaled);
  const correction = addPairs(multiplyPairs([scaled, 0], expPair(-guess)), [-1, 0]);
  return addPairs(multiplyPairs(LN2_PAIR, [twos, 0]), addPairs([guess, 0], correction));
}

/** The sine of x plus some quarter turns. */
function sinePair(x, quarters = 0) {
  const turns = Math.round(x / HALF_PI_PARTS[0]);
  const rest = HALF_PI_PARTS.reduce((sum, part) => addPairs(sum, exactProduct(part, -turns)), [x, 0]);
  const square = multiplyPairs(rest, [-rest[0], -rest[1]]);
  const odd = (turns + quarters) & 1;
  const series = nestedSeries(square, (n) => 2 * n * (2 * n + (odd ? -1 : 1)), 11);
  const value = odd ? series : multiplyPairs(rest, series);
  return (turns + quarters) & 2 ? [-value[0], -value[1]] : value;
}

/** One step of Newton's method from `guess` to the angle of the point (x, y). */
function refinedAngle(guess, y, x) {
  const [sine, cosine] = [sinePair(guess), sinePair(guess, 1)];
  const error = addPairs(multiplyPairs(y, cosine), multiplyPairs([-x[0], -x[1]], sine));
  return guess + error[0] / (x[0] * cosine[0] + y[0] * sine[0]);
}

function otherSide(x) {
  const square = addPairs([1, 0], exactProduct(x, -x));
  const root = Math.sqrt(square[0]);
  return [root, addPairs(square, exactProduct(root, -root))[0] / (2 * root)];
}

const isModerate = (x, most = 1e9) => Math.abs(x) > 1e-100 && Math.abs(x) < most;
const hasLog = (x) => x > 0 && x < Infinity;

export const preciseExp = (x) => (isModerate(x, 670) ? expPair(x)[0] : Math.exp(x));
export const preciseLog = (x) => (hasLog(x) ? logPair(x)[0] : Math.log(x));
export const preciseLog2 = (x) => (hasLog(x) ? dividePairs(logPair(x), LN2_PAIR)[0] : Math.log2(x));
export const preciseSin = (x) => (isModerate(x) ? sinePair(x)[0] : Math.sin(x));
export const preciseCos = (x) => (isModerate(x) ? sinePair(x, 1)[0] : Math.cos(x));
export const preciseTan = (x) => (isModerate(x) ? dividePairs(sinePair(x), sinePair(x, 1))[0] : Math.tan(x));
export const preciseAsin = (x) => (isModerate(x, 1) ? refinedAngle(Math.asin(x), [x, 0], otherSide(x)) : Math.asin(x));
export const preciseAcos = (x) => (isModerate(x, 1) ? refinedAngle(Math.acos(x), otherSide(x), [x, 0]) : Math.acos(x));

export function preciseAtan2(y, x) {
  const guess = Math.atan2(y, x);
  return isModerate(x, 1e100) && isModerate(y, 1e100) ? refinedAngle(guess, [y, 0], [x, 0]) : guess;
}

/** Not the nearest double: the C library scales the natural logarithm in these steps. */
export function preciseLog10(x) {
  if (!hasLog(x) || x < 2 ** -1022) return Math.log10(x);
  const exponent = splitFloat(x)[1] - 1;
  const twos = exponent < 0 ? exponent + 1 : exponent;
  return twos * 3.694239077158931e-13 + 0.4342944819032518 * preciseLog(x / 2 ** twos) + twos * 0.30102999566361177;
}

/** A fraction in [0.5, 1) and a power of two. */
export function splitFloat(x) {
  if (x === 0 || !Number.isFinite(x)) return [x, 0];
  let exponent = Math.floor(Math.log2(Math.abs(x)));
  let fraction = x / 2 ** (exponent >> 1) / 2 ** (exponent - (exponent >> 1));
  for (; Math.abs(fraction) >= 1; exponent++) fraction /= 2;
  return [fraction, exponent];
}

export function preciseHypot(sides) {
  const rough = Math.hypot(...sides);
  if (!hasLog(rough) || rough < 1e-300) return rough;
  const scale = 2 ** (splitFloat(rough)[1] - 1);
  const square = sides.reduce((sum, side) => addPairs(sum, exactProduct(side / scale, side / scale)), [0, 0]);
  const root = Math.sqrt(square[0]);
  return (root + addPairs(square, exactProduct(root, -root))[0] / (2 * root)) * scale;
}

export function preciseErf(x) {
  if (!(Math.abs(x) < 6)) return Math.sign(x);
  if (Math.abs(x) < 1e-100) return x * 1.1283791670955126;
  const square = exactProduct(x, x);
  let [term, sum] = [
    [x, 0],
    [x, 0],
  ];
  for (let n = 1; Math.abs(term[0]) > 1e-25 * Math.abs(sum[0]); n++) {
    term = dividePairs(multiplyPairs(term, square), [n + 0.5, 0]);
    sum = addPairs(sum, term);
  }
  const weight = multiplyPairs(expPair(-square[0]), [1, -square[1]]);
  return multiplyPairs(multiplyPairs(sum, weight), [1.1283791670955126, 1.533545961316588e-17])[0];
}

export function preciseErfc(x) {
  if (!(x >= 0.5)) return 1 - preciseErf(x);
  if (x > 28) return 0;
  let fraction = x;
  for (let n = 1000; n > 0; n--) fraction = x + n / 2 / fraction;
  const [square, error] = exactProduct(x, x);
  return (preciseExp(-square) * (1 - error) * 0.5641895835477563) / fraction;
}

/** The logarithm of |Γ(x)| as a pair, by Stirling's series after raising x to 30 or more. */
export function logGammaPair(x) {
  let [z, product] = [
    [x, 0],
    [1, 0],
  ];
  for (; z[0] < 30; z = addPairs(z, [1, 0])) product = multiplyPairs(product, z);
  /** @param {number[]} pair */
  const logOf = ([high, low]) => addPairs(logPair(Math.abs(high)), [low / high, 0]);
  const series = [1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12].reduce((sum, c) => sum / (z[0] * z[0]) + c) / z[0];
  const main = addPairs(multiplyPairs(addPairs(z, [-0.5, 0]), logOf(z)), [-z[0], -z[1]]);
  const constant = addPairs([0.9189385332046728, -3.8782941580672414e-17], [series, 0]);
  return addPairs(addPairs(main, constant), multiplyPairs(logOf(product), [-1, 0]));
}
