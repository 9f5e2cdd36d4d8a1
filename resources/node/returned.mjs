// What the port has returned, so that a value which the tests hand on goes back in as it came.
import { fingerprint } from "./canonical.mjs";

const MAX_KEPT = 1000;

// Notes how each integer and None in a canonical value is held.
export function forms(observed, found = new Map()) {
  if (observed === null || Number.isInteger(observed)) return found.set(`${observed}`, observed);
  if (!Array.isArray(observed)) return found;
  const [kind, type, payload] = observed;
  if (kind === "int")
    found.set(
      payload,
      type === "BigInt" ? BigInt(payload.replace("-", "")) * (payload[0] === "-" ? -1n : 1n) : Number(payload),
    );
  else if (kind === "none") found.set("null", undefined);
  else if (Array.isArray(payload)) for (const item of payload) forms(item, found);
  return found;
}

export class Returned {
  sites = new Map(); // The latest results of each place in the tests' text.
  iterators = new Map(); // The place that each iterator came from.
  records = new Map(); // Named tuples, by their values.
  collections = new WeakSet();

  note(call, observed) {
    const site = call.op === "next" ? this.iterators.get(call.on[2]) : call.site;
    if (site === undefined) return;
    if (observed?.[1] === "iterator") this.iterators.set(observed[2], site);
    if (!this.sites.has(site) || this.sites.get(site).test !== call.test)
      this.sites.set(site, { test: call.test, results: [] });
    const { results } = this.sites.get(site);
    if (results.push(observed) > MAX_KEPT) results.shift();
  }

  formsFrom(sites) {
    const found = new Map();
    for (const site of sites) for (const observed of this.sites.get(site)?.results ?? []) forms(observed, found);
    return found;
  }

  noteRecord(expected, actual) {
    if (this.records.size >= 100 * MAX_KEPT) this.records.clear();
    this.records.set(expected[1] + fingerprint(expected), actual);
  }

  record(expected) {
    return this.records.get(expected[1] + fingerprint(expected));
  }
}
