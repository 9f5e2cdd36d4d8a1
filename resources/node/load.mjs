// Loads the port with Node's own loader. Hooks supply its files from the text that the job gives, so that probes need no
// copy of the port's folder, and record which file imported which.
import { realpathSync } from "node:fs";
import { createRequire, Module, registerHooks } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";

/**
 * @typedef {object} PortFile
 * @property {string} path
 * @property {string} text
 * @property {"module" | "commonjs"} kind
 * @property {number} index -1 for TypeScript outside TARGET.
 * @property {boolean} [strict] Whether CommonJS is run in strict mode.
 * @property {boolean} [main]
 * @property {(code: string, value?: unknown) => any} [reach] Evaluates `code` in the file's top-level scope.
 * @property {any} [exports]
 * @property {object} [commonjs] Its `module` object.
 *
 * @typedef {Record<string, Record<string, string>>} Resolutions The file for each specifier, by its importer.
 * @typedef {[path: string, line: number]} Frame
 * @typedef {[importer: string, specifier: string]} ImportRequest
 */

const OWN_DIRECTORY = import.meta.dirname;
const REACH = "(code, value) => eval(code)";
const STACK_FRAME = /^\s+at (?:async )?(?:[^/]*? \()?(.+?):(\d+):\d+\)?$/;
const COMPILER_FRAME = /^\s+at (compileSourceTextModule|wrapSafe) \(node:/;
const RELOAD_SUFFIX = /\.__wb\d+\.[cm]js$/;
/** @type {[string, RegExp][]} The programming errors that V8's messages reveal. */
const ERROR_KINDS = [
  ["call", /is not a (function|constructor)|without 'new'|constant variable/],
  ["read", /^Cannot (read|set) properties|is not iterable/],
  ["stack", /Maximum call stack size exceeded/],
];
const require = createRequire(import.meta.url);

/** @type {Loader | undefined} */
let activeLoader;
let loaderCount = 0;

registerHooks({
  resolve: (specifier, context, next) =>
    activeLoader ? activeLoader.resolve(specifier, context, next) : next(specifier, context),
  load: (url, context, next) => activeLoader?.supply(url) ?? next(url, context),
});

// The last statement of each of the port's files calls this.
Object.defineProperty(globalThis, "__wb_expose", {
  /** @type {(path: string, reach: PortFile["reach"], namespace?: object) => void} */
  value: (path, reach, namespace) => activeLoader?.expose(path, reach, namespace),
});

/** @param {string | undefined} location A URL or a path. */
function toPath(location) {
  return (location?.startsWith("file:") ? fileURLToPath(location) : location)?.replace(RELOAD_SUFFIX, "");
}

/**
 * `fetch` gives the sandbox's denial as the cause of its own error.
 * @type {(error: Error & { code?: unknown }, depth?: number) => unknown}
 */
const getErrorCode = (error, depth = 0) =>
  error.cause instanceof Error && depth < 5 && getErrorCode(error.cause, depth + 1) === "ERR_ACCESS_DENIED" ?
    "ERR_ACCESS_DENIED"
  : error.code;

/** @param {Error & { code?: unknown, permission?: string, resource?: string }} error */
const getDeniedAccess = ({ code, permission, resource }) => code === "ERR_ACCESS_DENIED" && { permission, resource };

/**
 * @param {Error} error
 * @returns {Frame[]} Innermost first.
 */
function listFrames(error) {
  return `${error.stack}`.split("\n").flatMap((line) => {
    const [, location, number] = STACK_FRAME.exec(line) ?? [];
    const path = toPath(location);
    return path?.startsWith("/") ? [[path, Number(number)]] : [];
  });
}

export class Loader {
  /** @type {PortFile[]} */
  files = [];
  /** @type {Map<string, ImportRequest>} The first request for each file, by its path. */
  requests = new Map();
  /** @type {WeakMap<object, ImportRequest>} The request for which each resolution error was thrown. */
  failedRequests = new WeakMap();
  /** @type {string | undefined} The file that Node read last. It compiles an ES module at once. */
  latestPath;

  /** @param {{ files: Omit<PortFile, "index">[], main?: number | null, support?: Record<string, string>, resolutions?: Resolutions }} job */
  constructor({ files, main, support = {}, resolutions = {} }) {
    this.resolutions = resolutions;
    this.files = files.map((file, index) => ({ ...file, index, main: index === main }));
    /** @type {PortFile[]} */
    const supporting = Object.entries(support).map(([path, text]) => ({ path, text, kind: "module", index: -1 }));
    this.byPath = new Map([...supporting, ...this.files].map((file) => [file.path, file]));
    this.generation = loaderCount++;
    for (const file of activeLoader?.files ?? []) delete require.cache[activeLoader?.getModulePath(file) ?? ""];
    activeLoader = this;
  }

  /** @param {PortFile} file */
  async load(file) {
    if (file.kind === "module") await import(this.getUrl(file));
    else this.loadSync(file);
  }

  /**
   * Throws ERR_REQUIRE_ASYNC_MODULE, before anything runs, if a module has a top-level `await`.
   * @param {PortFile} file
   */
  loadSync(file) {
    // Only this entry point can make a file `require.main`.
    Reflect.get(Module, "_load")(this.getModulePath(file), undefined, file.main && file.kind === "commonjs");
    // A top-level `return` skips the file's last statement.
    for (const each of this.files.filter(({ reach, kind }) => !reach && kind === "commonjs"))
      if (require.cache[this.getModulePath(each)]) this.expose(each.path, () => undefined);
  }

  /** The files that have run, which have `exports` and `reach`. */
  get loaded() {
    return this.files.filter((file) => file.reach);
  }

  /** @type {(path: string, reach: PortFile["reach"], namespace?: object) => void} */
  expose(path, reach, namespace) {
    const file = this.byPath.get(path);
    const commonjs = file && !namespace ? require.cache[this.getModulePath(file)] : undefined;
    if (file) Object.assign(file, { reach, commonjs, exports: namespace ?? commonjs?.exports });
  }

  /**
   * Node caches a module by its path, so each loader after the first adds a suffix of its own.
   * @param {PortFile} file
   */
  getModulePath({ path, kind }) {
    return this.generation === 0 ? path : `${path}.__wb${this.generation}.${kind === "module" ? "mjs" : "cjs"}`;
  }

  /** @param {PortFile} file */
  getUrl(file) {
    return pathToFileURL(this.getModulePath(file)).href;
  }

  /** @param {string} path */
  findFile(path) {
    try {
      return this.byPath.get(path) ?? this.byPath.get(realpathSync(path));
    } catch {
      return undefined;
    }
  }

  /**
   * The port's file that `specifier` names, which need not be on the disk.
   * @param {string} specifier
   * @param {string | undefined} importer
   */
  findRequestedFile(specifier, importer) {
    if (!/^(\.{0,2}\/|file:)/.test(specifier)) return undefined;
    const base = pathToFileURL(importer ?? "/");
    return this.findFile(toPath(specifier[0] === "/" ? specifier : new URL(specifier, base).href) ?? "");
  }

  /** @type {import("node:module").ResolveHookSync} */
  resolve(specifier, context, next) {
    const importer = toPath(context.parentURL);
    let resolution;
    try {
      const resolved = new Map(Object.entries(this.resolutions[importer ?? ""] ?? {})).get(specifier);
      const file = this.findRequestedFile(resolved ?? specifier, importer);
      const isRequire = [...context.conditions].includes("require");
      const request = resolved && !isRequire ? pathToFileURL(resolved).href : (resolved ?? specifier);
      resolution = file ? { url: this.getUrl(file), format: file.kind, shortCircuit: true } : next(request, context);
      if (resolved?.endsWith(".json") && !isRequire) resolution = { ...resolution, importAttributes: { type: "json" } };
    } catch (error) {
      if (importer && error instanceof Error) this.failedRequests.set(error, [importer, specifier]);
      throw error;
    }
    const path = toPath(resolution.url) ?? "";
    const isFromPort = importer && importer !== path && !importer.startsWith(OWN_DIRECTORY);
    if (isFromPort && !this.requests.has(path)) this.requests.set(path, [importer, specifier]);
    const file = this.byPath.get(path);
    return file ? { url: this.getUrl(file), format: file.kind, shortCircuit: true } : resolution;
  }

  /**
   * The source of one of the port's files, with its line numbers unchanged.
   * @param {string} url
   */
  supply(url) {
    this.latestPath = toPath(url);
    const file = this.byPath.get(this.latestPath ?? "");
    if (!file) return undefined;
    const [path, ownUrl] = [file.path, pathToFileURL(file.path).href].map((text) => JSON.stringify(text));
    const isModule = file.kind === "module";
    const prefix =
      isModule ? `import.meta.main = ${Boolean(file.main)}; import.meta.url = ${ownUrl};`
      : file.strict ? '"use strict";'
      : "";
    // Declarations, because any other statement could complete a file that was cut off.
    const suffix =
      isModule ?
        `const __wb_reach = __wb_expose(${path}, ${REACH}, __wb_exports);\nimport * as __wb_exports from ${ownUrl};`
      : `const __wb_reach = __wb_expose(${path}, ${REACH});`;
    return { format: file.kind, source: `${prefix}${file.text.replace(/^#!/, "//")}\n${suffix}`, shortCircuit: true };
  }

  /**
   * The type, the message, and the port's own lines on the stack, innermost first.
   * @param {unknown} thrown
   */
  describe(thrown) {
    try {
      if (!(thrown instanceof Error)) return { type: typeof thrown, message: String(thrown).slice(0, 500), stack: [] };
      const frames = listFrames(thrown).map(([path, line]) => [this.byPath.get(path)?.index ?? -1, line]);
      const stack = frames.filter(([index]) => index !== -1);
      return {
        type: `${thrown.name}`,
        message: `${thrown.message}`.slice(0, 500),
        code: getErrorCode(thrown),
        errorKind: ERROR_KINDS.find(([, pattern]) => pattern.test(thrown.message))?.[0],
        stack,
        ...getDeniedAccess(thrown),
      };
    } catch {
      return { type: typeof thrown, message: "", stack: [] };
    }
  }

  /**
   * Where loading failed, in any file. `unparsed` is a file with a syntax error, `unresolved` an import that was not
   * found, and `unlinked` one of a name that is not exported. `requests` lead to each of these files.
   * @param {unknown} thrown
   */
  describeLoadFailure(thrown) {
    const failure = { load: this.describe(thrown), requests: Object.fromEntries(this.requests) };
    if (!(thrown instanceof Error)) return { ...failure, frames: [] };
    const lines = `${thrown.stack}`.split("\n");
    const isCompiling = COMPILER_FRAME.test(lines.find((line) => /^\s+at /.test(line)) ?? "");
    const isUnparsed =
      thrown instanceof SyntaxError && (isCompiling || getErrorCode(thrown) === "ERR_INVALID_TYPESCRIPT_SYNTAX");
    // Node begins the stack with a location for a link error, and for a syntax error in CommonJS.
    const [, url, line] = /^((?:file:)?\/.+):(\d+)$/.exec(lines[0] ?? "") ?? [];
    return {
      ...failure,
      frames: listFrames(thrown).filter(([path]) => this.byPath.has(path) || !path.startsWith(OWN_DIRECTORY)),
      unparsed: isUnparsed ? (toPath(url) ?? this.latestPath) : undefined,
      unresolved: this.failedRequests.get(thrown),
      unlinked: url && thrown instanceof SyntaxError && !isUnparsed ? [toPath(url), Number(line)] : undefined,
    };
  }
}
