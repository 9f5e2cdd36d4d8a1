// Binomial deviates for a probability of at most 0.5, drawn from the same uniform deviates as in CPython.
import { untranslated } from "../../runtime/index.mjs";
import { lgamma } from "../math/math.mjs";
import { preciseLog, preciseLog2 } from "../math/precise.mjs";

// Devroye's method: the gaps between successes are geometric.
/** @param {() => number} drawUniform @param {number} trialCount @param {number} probability */
function countGeometricGaps(drawUniform, trialCount, probability) {
  const logFailure = preciseLog2(1 - probability);
  if (logFailure === 0) return 0;
  for (let successCount = 0, trial = 0; ;) {
    const uniform = drawUniform();
    if (uniform === 0) continue;
    trial += Math.floor(preciseLog2(uniform) / logFailure) + 1;
    if (trial > trialCount) return successCount;
    successCount++;
  }
}

// Hörmann's transformed rejection with squeeze (BTRS), whose paper gives the constants and the names a, b and alpha.
/** @param {() => number} drawUniform @param {number} trialCount @param {number} probability */
function sampleByRejection(drawUniform, trialCount, probability) {
  const deviation = Math.sqrt(trialCount * probability * (1 - probability));
  const b = 1.15 + 2.53 * deviation;
  const a = -0.0873 + 0.0248 * b + 0.01 * probability;
  const alpha = (2.83 + 5.1 / b) * deviation;
  const mode = Math.floor((trialCount + 1) * probability);
  const logFactorial = (/** @type {number} */ count) => +lgamma(count + 1);
  for (;;) {
    const offset = drawUniform() - 0.5;
    const margin = 0.5 - Math.abs(offset);
    const candidate = Math.floor(((2 * a) / margin + b) * offset + (trialCount * probability + 0.5));
    if (candidate < 0 || candidate > trialCount) continue;
    const height = drawUniform();
    if (margin >= 0.07 && height <= 0.92 - 4.2 / b) return candidate;
    const logRatio =
      logFactorial(mode) +
      logFactorial(trialCount - mode) -
      logFactorial(candidate) -
      logFactorial(trialCount - candidate) +
      (candidate - mode) * preciseLog(probability / (1 - probability));
    if (preciseLog(height * (alpha / (a / (margin * margin) + b))) <= logRatio) return candidate;
  }
}

/** @param {() => number} drawUniform @param {number} trialCount @param {number} probability */
export function drawBinomial(drawUniform, trialCount, probability) {
  if (Number.isNaN(trialCount * probability)) untranslated("binomialvariate with a NaN");
  const draw = trialCount * probability < 10 ? countGeometricGaps : sampleByRejection;
  return draw(drawUniform, trialCount, probability);
}
