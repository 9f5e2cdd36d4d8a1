// The name that CPython suggests for a misspelt one.

const MOVE_COST = 2;
const CASE_COST = 1;

/** @type {(first: string, second: string) => number} */
function computeEditDistance(first, second) {
  let row = Array.from({ length: second.length + 1 }, (_, index) => index * MOVE_COST);
  for (const character of first) {
    const next = [row[0] + MOVE_COST];
    for (let index = 0; index < second.length; index++) {
      const other = second[index];
      const cost = character === other ? 0 : character.toLowerCase() === other.toLowerCase() ? CASE_COST : MOVE_COST;
      next.push(Math.min(row[index] + cost, row[index + 1] + MOVE_COST, next[index] + MOVE_COST));
    }
    row = next;
  }
  return row[second.length];
}

/** The first of the closest `candidates`, unless more than a third of the characters would have to change. */
/** @type {(name: string, candidates: string[]) => string | undefined} */
export function findSimilarName(name, candidates) {
  let best;
  let bestDistance = Infinity;
  for (const candidate of candidates) {
    const distance = computeEditDistance(name, candidate);
    const limit = Math.floor(((name.length + candidate.length + 3) * MOVE_COST) / 6);
    if (distance <= limit && distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}
