// The adapter for a built-in translation that links the object model, to which its values then belong.
import { ObjectModelBuilder } from "./build.mjs";
import { ObjectModelExceptions } from "./exceptions.mjs";
import { ObjectModelNames } from "./names.mjs";
import { ObjectModelObserver } from "./observer.mjs";
import { ObjectModelOperations } from "./operations.mjs";
import { hashesOf } from "./string-hash.mjs";

/**
 * Call it before the port loads, since its sets and dicts keep the hashes that they were made with.
 * @param {import("../names.mjs").Names} exportNames
 * @param {Map<number, unknown>} handles
 * @param {{ helpers: string, objectModel: { libraries: string[], hashes?: any, objects: number[] } }} job
 * @param {any} helpers The exports of the helper module.
 * @param {{ warnings: unknown[] }} output
 */
export async function loadObjectModel(exportNames, handles, job, helpers, output) {
  const { libraries, hashes, objects } = job.objectModel;
  const { python } = helpers;
  python.parts().caller.onWarning = (/** @type {unknown[]} */ ...warning) => output.warnings.push(warning);
  if (hashes) python.parts().fixedHashes.of = hashesOf(hashes, python);
  const names = new ObjectModelNames(exportNames, helpers, job.helpers);
  await names.load(libraries);
  const builder = new ObjectModelBuilder(python, names, handles, objects);
  return {
    builder,
    observer: new ObjectModelObserver(builder),
    exceptions: new ObjectModelExceptions(names),
    operations: new ObjectModelOperations(python, names, builder),
  };
}
