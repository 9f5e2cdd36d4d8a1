// What `tsc` cannot see in the workbench's JavaScript. Only `make lint` reads this file.
export {};

// A Python object has whatever attributes are given to it, so a misspelt one is not found.
declare module "./runtime/core/classes.mjs" {
  interface PyObject {
    [attribute: string | symbol]: any;
  }
}

declare module "./runtime/base/errors.mjs" {
  interface BaseException {
    [attribute: string | symbol]: any;
  }
}

declare module "./libraries/re/engine.mjs" {
  interface Engine {
    // Only a ParsedEngine has it. The translator writes a literal only for a pattern that never needs it.
    backtrack(text: string, start: number, leastEnd: number): any;
  }
}

declare global {
  namespace NodeJS {
    interface Process {
      reallyExit(status?: number): void; // What `process.exit` ends with, which Node does not document.
    }
  }
}
