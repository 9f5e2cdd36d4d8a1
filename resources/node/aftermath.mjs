// What a call leaves running when it returns: a promise that nobody awaits, a timer. It may still bring Node down.
import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import timers from "node:timers";

const MAX_TIMERS = 10_000;
const MAX_WAIT_MILLISECONDS = 1000;
const { clearTimeout, setImmediate, setTimeout } = timers;
const now = performance.now.bind(performance);

export class Aftermath {
  storage = new AsyncLocalStorage();
  pending = new Map();
  skipped = 0; // Milliseconds by which timers have been brought forward.

  // The index of the call that began what is running now.
  get call() {
    return this.storage.getStore();
  }

  during(index, work) {
    return this.storage.run(index, work);
  }

  watchTimers() {
    for (const name of ["setTimeout", "setInterval"]) {
      const real = globalThis[name];
      const watched = (work, delay, ...args) => {
        if (typeof work !== "function") return real(work, delay, ...args);
        const run = AsyncResource.bind(() => (this.pending.delete(timer), work.apply(timer, args)));
        const timer = real(run, delay);
        this.pending.set(timer, { run, due: now() + this.skipped + (+delay || 0) });
        return timer;
      };
      globalThis[name] = Object.defineProperties(watched, Object.getOwnPropertyDescriptors(real));
    }
    for (const name of ["clearTimeout", "clearInterval"]) {
      const real = globalThis[name];
      globalThis[name] = (timer) => (this.pending.delete(timer), real(timer));
    }
  }

  // Lets it all end. Timers fire in their order without the wait, and an interval once.
  async settle() {
    const turn = (work) => new Promise((resolve) => (work && setImmediate(work), setImmediate(resolve)));
    const isBusy = () =>
      process
        .getActiveResourcesInfo()
        .some((name) => /Req|Immediate/.test(name) || (name === "Timeout" && this.pending.size === 0));
    await turn();
    const end = now() + MAX_WAIT_MILLISECONDS;
    for (let fired = 0; fired < MAX_TIMERS && now() < end; fired++) {
      if (isBusy()) {
        await new Promise((resolve) => setTimeout(resolve, 1));
        continue;
      }
      const live = [...this.pending].filter(([timer]) => timer.hasRef());
      if (live.length === 0) break;
      const [timer, { run, due }] = live.reduce((first, other) => (other[1].due < first[1].due ? other : first));
      this.skipped = Math.max(this.skipped, due - now());
      clearTimeout(timer);
      await turn(run);
    }
  }
}
