// What the workbench needs in order to replay Python's calls on a port. Nothing in the port itself uses it.
import { BaseException, StopIteration } from "../base/errors.mjs";
import { caught } from "../base/handling.mjs";
import { keywords, takeKeywords } from "../base/keywords.mjs";
import { toFloat } from "../base/numbers.mjs";
import { dictSet, fixedHashes, removeAllKeys, repr, setAdd, str, streams } from "../index.mjs";
import { delattr, getattr, setattr, vars } from "./attributes.mjs";
import { caller } from "./boundary.mjs";
import { call, signatureOf } from "./calls.mjs";
import { classInfo, setMember } from "./class-info.mjs";
import { adopt, createInstance, defineClass, PyObject } from "./classes.mjs";
import { bind } from "./descriptors.mjs";
import { acquire } from "./finalization.mjs";
import { iterate, next } from "./iteration.mjs";
import { asModule } from "./modules.mjs";
import { boundMethods, declarations, signature, unwrap } from "./registry.mjs";
import { isClass, lookup, typeOf } from "./types.mjs";
import { mapOf } from "./object-dicts.mjs";
import { readAsOptions } from "./options.mjs";

export const python = {
  adopt,
  asModule,
  bind,
  call,
  caught,
  classInfo,
  createInstance,
  defineClass,
  delattr,
  dictSet,
  getattr,
  isClass,
  iterate,
  keywords,
  lookup,
  next: (iterator) => next(acquire(iterator)), // The replay holds the reference, as the Python's tests did.
  repr,
  setAdd,
  setMember,
  setattr,
  signature,
  signatureOf,
  mapOf,
  readAsOptions,
  str,
  takeKeywords,
  toFloat,
  typeOf,
  unwrap,
  vars,
  clear: removeAllKeys,
  // Classes and constants do not exist yet while the modules of a cycle load.
  parts: () => ({ BaseException, PyObject, StopIteration, boundMethods, caller, declarations, fixedHashes, streams }),
};
