// `with`, `locals()`, and the object model's part in `raise` and `except`.
import { AttributeError, currentException, TypeError } from "../base/errors.mjs";
import { caught, classHooks } from "../base/handling.mjs";
import { Untranslated } from "../base/untranslated.mjs";
import { bool, isTuple } from "../index.mjs";
import { call } from "./calls.mjs";
import { isClass, isSubtype, special, typeName, typeOf } from "./types.mjs";
import { hasContextProtocolError, looksUpExitFirst } from "../versions.mjs";
import { awaitable } from "./coroutines.mjs";
import { releaseTraceback } from "./traceback-references.mjs";

Object.assign(classHooks, { instantiate: call, isClass, isSubtype, isTuple, typeOf });

/** What a module's variable holds if its statement met something untranslated: any use of it throws that again. */
export function untranslatedValue(error) {
  if (!(error instanceof Untranslated)) throw error;
  const refuse = () => {
    throw error;
  };
  const traps = ["get", "set", "has", "apply", "construct", "ownKeys", "getPrototypeOf"];
  return new Proxy(function () {}, Object.fromEntries(traps.map((trap) => [trap, refuse])));
}

/** `locals()`. */
export function localsOf(pairs) {
  return new Map(pairs.filter(([, value]) => value !== undefined));
}

/** One run of a `with` statement: `fail` for an exception from the body, and `exit` in any case. */
class Context {
  #leave;

  constructor(value, leave) {
    this.value = value;
    this.#leave = leave;
  }

  /** Call `__exit__` while `thrown` is being handled, and pass its result to `finish`. */
  leaveWith(thrown, finish) {
    const leave = this.#leave;
    this.#leave = null;
    const [error, outerError] = [caught(thrown), currentException.error];
    currentException.error = error;
    try {
      return finish(leave(typeOf(error), error, null));
    } finally {
      currentException.error = outerError;
    }
  }

  fail(thrown) {
    if (!this.leaveWith(thrown, bool)) throw thrown;
    releaseTraceback(thrown);
  }

  exit() {
    return this.#leave?.(null, null, null);
  }
}

class AsyncContext extends Context {
  async failAsync(thrown) {
    if (!bool(await this.leaveWith(thrown, awaitable))) throw thrown;
    releaseTraceback(thrown);
  }

  exitAsync() {
    const result = this.exit();
    return result === undefined ? undefined : awaitable(result);
  }
}

function createProtocolError(manager, missingName) {
  if (!hasContextProtocolError) return new AttributeError(missingName);
  const isAsync = missingName.startsWith("__a");
  const describeProtocol = (isAsynchronous) => `the ${isAsynchronous ? "asynchronous " : ""}context manager protocol`;
  let message = `'${typeName(manager)}' object does not support ${describeProtocol(isAsync)}`;
  if (looksUpExitFirst || missingName.endsWith("exit__")) message += ` (missed ${missingName} method)`;
  const otherNames = isAsync ? ["__enter__", "__exit__"] : ["__aenter__", "__aexit__"];
  if (looksUpExitFirst && otherNames.every((name) => special(manager, name))) {
    message += ` but it supports ${describeProtocol(!isAsync)}. Did you mean to use '${isAsync ? "" : "async "}with'?`;
  }
  return new TypeError(message);
}

function contextOf(manager, enterName, exitName, cls = Context) {
  const [begin, end] = [special(manager, enterName), special(manager, exitName)];
  if (!begin || !end) throw createProtocolError(manager, begin || (!end && looksUpExitFirst) ? exitName : enterName);
  return new cls(call(begin, manager), (...details) => call(end, manager, ...details));
}

export function enter(manager) {
  return contextOf(manager, "__enter__", "__exit__");
}

export async function enterAsync(manager) {
  const context = contextOf(manager, "__aenter__", "__aexit__", AsyncContext);
  context.value = await awaitable(context.value);
  return context;
}
