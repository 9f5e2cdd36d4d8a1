// The user's adapter module, which says what no binding can (docs/adapting.md).
import { pathToFileURL } from "node:url";

/**
 * @typedef {{ toPort(value: any): unknown, fromPort(value: any): any }} Converter
 * @typedef {{ values?: Record<string, Converter> } & Record<string, any>} AdapterExports
 */

export class Adapter {
  /** @type {Record<string, Converter>} By the name of the Python class. */
  values = Object.create(null);
  /** @type {Record<string, unknown>} What stands for a Python name in place of the port's export. */
  exports = Object.create(null);

  /**
   * The module's default export is called with the port's exports, and returns `values` and the other names.
   * @param {string} path
   * @param {(name: string) => unknown} findExport
   */
  async load(path, findExport) {
    const { default: adapt } = await import(pathToFileURL(path).href);
    if (typeof adapt !== "function") throw new TypeError("its default export is not a function");
    const port = new Proxy({}, { get: (_, name) => (typeof name === "string" ? findExport(name) : undefined) });
    /** @type {AdapterExports} */
    const { values = {}, ...exports } = adapt(port);
    for (const [name, converter] of Object.entries(values)) {
      if (typeof converter?.toPort !== "function" || typeof converter.fromPort !== "function")
        throw new TypeError(`values.${name} needs the functions toPort and fromPort`);
    }
    Object.assign(this.values, values);
    Object.assign(this.exports, exports);
  }
}
