import {
  bool,
  call,
  callable,
  declareClass,
  dictSet,
  findKey,
  hash,
  int,
  isinstance,
  isSmallInt,
  MethodType,
  PyObject,
  removeKey,
  signature,
  takeKeywords,
  toSize,
  TypeError,
  typeOf,
} from "../../runtime/index.mjs";
import { takeFirstKey } from "../collections/dicts.mjs";
import { namedtuple } from "../collections/namedtuple.mjs";
import { update_wrapper } from "./wrapping.mjs";

const CacheInfo = namedtuple("CacheInfo", "hits misses maxsize currsize", { module: "functools" });
const KEYWORD_MARK = new PyObject();
const CACHE = Symbol("cache");

function cacheKey(args, typed) {
  if (args.length === 1 && !typed && (typeof args[0] === "string" || isSmallInt(args[0]))) return args[0];
  const positional = [...args];
  const named = Object.entries(takeKeywords(positional));
  const types = typed ? [...positional, ...named.map((pair) => pair[1])].map(typeOf) : [];
  return Object.freeze(
    named.length > 0 || typed ? [...positional, KEYWORD_MARK, ...named.flat(), ...types] : positional,
  );
}

/** @param {Map<unknown, unknown>} results @param {unknown} key */
function findCachedKey(results, key) {
  try {
    return findKey(results, key);
  } catch (error) {
    hash(key); // An unhashable argument raises the error of `hash`, which does not mention a dict.
    throw error;
  }
}

class CachedFunction extends PyObject {
  __init__(compute, maxsize, typed) {
    if (!callable(compute)) throw new TypeError("the first argument must be callable");
    this[CACHE] = { compute, maxsize, typed, results: new Map(), hits: 0, misses: 0 };
  }

  __call__(...args) {
    const state = this[CACHE];
    const { results, maxsize } = state;
    const key = maxsize === 0 ? null : cacheKey(args, state.typed);
    const known = findCachedKey(results, key);
    if (known !== undefined) {
      state.hits++;
      const result = results.get(known);
      if (maxsize !== null && results.delete(known)) results.set(known, result);
      return result;
    }
    state.misses++;
    const result = call(state.compute, ...args);
    dictSet(results, key, result);
    if (maxsize !== null && results.size > maxsize) removeKey(results, takeFirstKey(results));
    return result;
  }

  __get__(instance) {
    return instance === null ? this : MethodType(this, instance);
  }

  cache_info() {
    const { hits, misses, maxsize, results } = this[CACHE];
    return call(CacheInfo, hits, misses, maxsize, results.size);
  }

  cache_clear() {
    Object.assign(this[CACHE], { results: new Map(), hits: 0, misses: 0 });
    return null;
  }

  cache_parameters() {
    const { maxsize, typed } = this[CACHE];
    return new Map(Object.entries({ maxsize, typed }));
  }

  __copy__() {
    return this;
  }

  __deepcopy__() {
    return this;
  }
}
declareClass(CachedFunction, "functools", {}, { name: "_lru_cache_wrapper" });

export function lru_cache(maxsize = 128, typed = false) {
  if (callable(maxsize)) return lru_cache(128, typed)(maxsize);
  if (maxsize !== null && !isinstance(maxsize, int)) {
    throw new TypeError("Expected first argument to be an integer, a callable, or None");
  }
  const size = maxsize === null ? null : Math.max(toSize(maxsize), 0);
  return (compute) => update_wrapper(new CachedFunction(compute, size, bool(typed)), compute);
}
signature(lru_cache, "maxsize=, typed=");

export function cache(compute) {
  return lru_cache(null)(compute);
}
