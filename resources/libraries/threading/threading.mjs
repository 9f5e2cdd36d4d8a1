// A port has one thread. A wait with a timeout runs out, and one without could never end.
import {
  PyObject,
  RuntimeError,
  ValueError,
  bool,
  call,
  callMethod,
  declareClass,
  refuseToPickle,
  toDouble,
  toFloat,
  untranslated,
} from "../../runtime/index.mjs";
import { sleep } from "../time/time.mjs";
import { concurrent_tee, serialize_iterator, synchronized_iterator } from "./iterators.mjs";

export { concurrent_tee, serialize_iterator, synchronized_iterator };

export const TIMEOUT_MAX = toFloat(9223372036);
export const get_ident = () => 1;
export const active_count = () => 1;
export { RuntimeError as ThreadError, RuntimeError as error, Lock as allocate_lock, Lock as LockType, local as _local };

function waitInVain(timeout = null) {
  if (timeout === null) untranslated("waiting for another thread");
  return sleep(Math.max(toDouble(timeout), 0)) ?? false;
}

class Guard extends PyObject {
  __enter__() {
    return callMethod(this, "acquire");
  }

  __exit__() {
    callMethod(this, "release");
  }

  __reduce__() {
    return refuseToPickle(this);
  }
}
declareClass(Guard, "threading");

const DEPTH = Symbol("depth");

export class Lock extends Guard {
  acquire(blocking = true, timeout = -1) {
    if (this[DEPTH]) return bool(blocking) && waitInVain(timeout === -1 ? null : timeout);
    this[DEPTH] = 1;
    return true;
  }

  release() {
    if (!this[DEPTH]) throw new RuntimeError("release unlocked lock");
    this[DEPTH] = 0;
  }

  locked() {
    return this[DEPTH] > 0;
  }
}
declareClass(Lock, "_thread", { acquire: "blocking=, timeout=" }, { name: "lock" });

export class RLock extends Guard {
  acquire() {
    this[DEPTH] = (this[DEPTH] ?? 0) + 1;
    return true;
  }

  release() {
    if (!this[DEPTH]) throw new RuntimeError("cannot release un-acquired lock");
    this[DEPTH]--;
  }

  locked() {
    return this[DEPTH] > 0;
  }

  _is_owned() {
    return this[DEPTH] > 0;
  }
}
declareClass(RLock, "_thread", { acquire: "blocking=, timeout=" });

function checkOwned({ _lock: lock }, action) {
  if (lock instanceof Guard && !lock[DEPTH]) throw new RuntimeError(`cannot ${action} on un-acquired lock`);
}

export class Condition extends Guard {
  __init__(lock = null) {
    this._lock = lock ?? new RLock();
  }

  acquire(...args) {
    return callMethod(this._lock, "acquire", ...args);
  }

  release() {
    callMethod(this._lock, "release");
  }

  locked() {
    return callMethod(this._lock, "locked");
  }

  wait(timeout) {
    checkOwned(this, "wait");
    return waitInVain(timeout);
  }

  wait_for(test, timeout) {
    const result = call(test);
    return bool(result) ? result : this.wait(timeout) || call(test);
  }

  notify() {
    checkOwned(this, "notify");
  }

  notify_all() {
    checkOwned(this, "notify");
  }
}
declareClass(Condition, "threading", {
  __init__: "lock=",
  wait: "timeout=",
  wait_for: "predicate, timeout=",
  notify: "n=",
});

export class Semaphore extends Guard {
  __init__(value = 1) {
    if (value < 0) throw new ValueError("semaphore initial value must be >= 0");
    this._value = this._initial_value = value;
  }

  acquire(blocking = true, timeout) {
    if (this._value === 0) return bool(blocking) && waitInVain(timeout);
    this._value--;
    return true;
  }

  release(count = 1) {
    this._value += count;
  }
}
declareClass(Semaphore, "threading", { __init__: "value=", acquire: "blocking=, timeout=", release: "n=" });

export class BoundedSemaphore extends Semaphore {
  release(count = 1) {
    if (this._value + count > this._initial_value) throw new ValueError("Semaphore released too many times");
    super.release(count);
  }
}
declareClass(BoundedSemaphore, "threading", { release: "n=" });

class ThreadEvent extends PyObject {
  is_set() {
    return this._flag ?? false;
  }

  set() {
    this._flag = true;
  }

  clear() {
    this._flag = false;
  }

  wait(timeout) {
    return this.is_set() || waitInVain(timeout);
  }
}
declareClass(ThreadEvent, "threading", { wait: "timeout=" }, { name: "Event" });
export { ThreadEvent as Event };

export class local extends PyObject {}
declareClass(local, "_thread", {}, { name: "_local" });

class MainThread extends PyObject {
  __init__() {
    Object.assign(this, { name: "MainThread", ident: get_ident(), daemon: false });
  }

  is_alive() {
    return true;
  }
}
declareClass(MainThread, "threading", {}, { name: "_MainThread" });

const mainThread = new MainThread();
export const main_thread = () => mainThread;
export { main_thread as current_thread };
