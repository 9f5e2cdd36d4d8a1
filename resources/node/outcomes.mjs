// Reading a recording's lines, and writing the port's outcomes, each with its comparison to Python's.
import { parse, stringify } from "./canonical.mjs";

const TAGGED_FLOAT = /\["float","float","(-?\d+\.0)"\]/g;

/** @type {(key: string, value: unknown, context?: { source?: string }) => unknown} `JSON.parse` alone makes 2.0 an integer. */
const tagWholeFloat = (_key, value, context) =>
  typeof value === "number" && context?.source?.endsWith(".0") ? ["float", "float", context.source] : value;

export class OutcomeLines {
  /**
   * @param {import("./surroundings.mjs").Surroundings} surroundings
   * @param {typeof import("./comparator.mjs").compareOutcomes} compareOutcomes
   * @param {import("./comparator.mjs").Tolerance} tolerance
   */
  constructor(surroundings, compareOutcomes, tolerance) {
    this.surroundings = surroundings;
    this.compareOutcomes = compareOutcomes;
    this.tolerance = tolerance;
  }

  /** @param {string} line */
  parseLine(line) {
    return parse(this.surroundings.fromRecording(line), /\d\.0[,\]}]/.test(line) ? tagWholeFloat : undefined);
  }

  /**
   * The line for `outcome`, which is null for a call that was not run. The comparison is its fifth element.
   * @param {any[] | null} outcome
   * @param {string} expectedLine
   */
  formatOutcome(outcome, expectedLine) {
    if (outcome === null) return "null\n";
    const text = stringify([outcome[0], outcome[1], outcome[2], outcome[3] ?? {}]);
    const line = this.surroundings.toRecording(text).replace(TAGGED_FLOAT, "$1");
    return `${line.slice(0, -1)},${this.compareOutcomes(expectedLine, line, this.tolerance)}]\n`;
  }
}
