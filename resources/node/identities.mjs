// Which of the port's objects stands for each handle of the recording.

export const SEPARATE_IN_PYTHON = "the very same one as before, where Python has a separate one";

export class Identities {
  /** @type {WeakMap<object, number>} The handle that each of the port's objects got last. */
  #latestHandles = new WeakMap();
  /** @type {number[] | undefined} The handles that were bound in the current trial. */
  #trialHandles;

  /** @param {Map<number, any>} handles */
  constructor(handles) {
    this.handles = handles;
  }

  get isInTrial() {
    return this.#trialHandles !== undefined;
  }

  /** @type {(handle: number, actual: unknown) => void} */
  bind(handle, actual) {
    if (!this.handles.has(handle)) this.#trialHandles?.push(handle);
    this.handles.set(handle, actual);
  }

  /** @type {(handle: number, actual: object) => void} Also lets `getLatestHandle` find `handle`. */
  register(handle, actual) {
    this.bind(handle, actual);
    this.#latestHandles.set(actual, handle);
  }

  /** @param {object} actual */
  getLatestHandle(actual) {
    return this.#latestHandles.get(actual);
  }

  /**
   * Whether `actual` stands for a value that Python still has.
   * @param {object} actual
   * @param {number | undefined} handle
   */
  isLive(actual, handle = this.getLatestHandle(actual)) {
    return handle !== undefined && this.handles.get(handle) === actual;
  }

  /**
   * Unbinds the handles that `predicate` has bound, unless it returns true.
   * @param {() => boolean} predicate
   */
  runTrial(predicate) {
    const [outerHandles, trialHandles] = [this.#trialHandles, (this.#trialHandles = [])];
    try {
      const isAccepted = predicate();
      for (const handle of trialHandles) {
        if (isAccepted) outerHandles?.push(handle);
        else this.#unbind(handle);
      }
      return isAccepted;
    } finally {
      this.#trialHandles = outerHandles;
    }
  }

  /** @param {number} handle */
  #unbind(handle) {
    const actual = this.handles.get(handle);
    if (this.#latestHandles.get(actual) === handle) this.#latestHandles.delete(actual);
    this.handles.delete(handle);
  }
}
