// What the tests' callbacks did during one recorded call. Their counterparts answer from it.
import { fingerprint } from "./canonical.mjs";

const MAX_LISTED_CALLS = 200;

export class Script {
  // `expected` holds the outcomes of the calls that the callbacks made. `lenient` lets the port pass over callbacks.
  constructor(entries, expected, observer, lenient) {
    this.entries = entries;
    this.expected = expected;
    this.observer = observer;
    this.lenient = lenient;
    this.pending = entries.filter((entry) => !entry.pure).reverse();
    this.nested = [...expected];
    this.played = new Set();
    this.listed = new Map();
    this.seen = [];
    this.unawaited = new Set(); // The promises of async callbacks that the port has not awaited.
  }

  // JavaScript's own methods add arguments, such as the index in `map`; only as many as Python passed count.
  given(args, entry, handle) {
    const [number, ...wanted] = entry?.seen[2] ?? [handle, ...args.map(() => null)];
    const observed = wanted.map((item, index) =>
      item?.[1] === "default" ? item : this.observer.observe(args[index], item),
    );
    return ["seq", "Array", [number, ...observed]];
  }

  // The recorded arguments of each call of the function `handle`.
  listArguments(handle) {
    const isFor = (entry) => entry.seen[2][0] === handle || entry.also?.includes(handle);
    const list = () =>
      this.entries
        .filter(isFor)
        .slice(0, MAX_LISTED_CALLS)
        .map((entry) => entry.seen[2].slice(1));
    return this.listed.getOrInsertComputed(handle, list);
  }

  // A pure function may be called in any order and any number of times.
  pureEntry(handle, args) {
    if (!this.pure) {
      this.pure = new Map();
      for (const entry of this.entries.filter(({ pure }) => pure)) {
        for (const number of [entry.seen[2][0], ...(entry.also ?? [])]) {
          if (!this.pure.has(number)) this.pure.set(number, { entries: [], next: 0 });
          this.pure.get(number).entries.push(entry);
        }
      }
    }
    const known = this.pure.get(handle);
    if (!known) return undefined;
    const { entries } = known;
    // The search begins where the last one ended, so a port that keeps Python's order gets Python's answers in turn.
    for (let tried = 0; tried < entries.length; tried++) {
      const at = (known.next + tried) % entries.length;
      if (tried === 1 && (known.byArguments ??= byFingerprint(entries)).size > 1) {
        const plain = args.slice(0, entries[0].seen[2].length - 1).map((item) => this.observer.observe(item));
        const found = known.byArguments.get(fingerprint(["seq", "", plain]));
        if (found && this.fits(args, found)) return found;
      }
      if (this.fits(args, entries[at])) {
        known.next = at + 1;
        return entries[at];
      }
    }
    return undefined;
  }

  // The handles that a trial gives out are taken back if it fails.
  fits(args, entry) {
    return this.observer.identities.runTrial(() => fingerprint(this.given(args, entry)) === fingerprint(entry.seen));
  }

  // The entry that answers this call of a callback. One that Python did not make stands in `seen`, and so differs.
  take(handle, args) {
    const isFor = (entry) => entry.seen[2][0] === handle || entry.also?.includes(handle);
    const pure = this.pureEntry(handle, args);
    if (pure) return pure;
    const at = this.lenient ? this.pending.findLastIndex(isFor) : this.pending.length - 1;
    const [entry] = at >= 0 && isFor(this.pending[at]) ? this.pending.splice(at, 1) : [];
    if (this.seen.length <= this.entries.length) this.seen.push(this.given(args, entry, handle));
    return entry;
  }

  // The calls that the entry made into SOURCE, the first time that it answers.
  callsOf(entry) {
    if (this.played.has(entry)) return [];
    this.played.add(entry);
    return entry.calls ?? [];
  }
}

const byFingerprint = (entries) =>
  new Map(entries.map((entry) => [fingerprint(["seq", "", entry.seen[2].slice(1)]), entry]));
