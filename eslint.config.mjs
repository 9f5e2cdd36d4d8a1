// `make lint` holds the workbench's own JavaScript, and its tests', to these rules.
import js from "@eslint/js";
import globals from "globals";

const SHIPPED_WITH_PORTS = ["resources/runtime/**", "resources/libraries/**"];

export default [
  // The examples' ports are wrong on purpose, and a stored project's history holds the hashes of its files.
  { ignores: [".venv/", "build/", "dist/", "resources/examples/", "tests/project/format-*/"] },
  js.configs.recommended,
  {
    rules: {
      // A method keeps the parameters that Python passes to it, and marks with `_` those that it does not read.
      "no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  { ignores: SHIPPED_WITH_PORTS, languageOptions: { globals: globals.nodeBuiltin } },
  {
    files: SHIPPED_WITH_PORTS,
    languageOptions: { globals: { ...globals["shared-node-browser"], process: "readonly" } },
    // Python's white space and line breaks, and what JSON must escape, include control characters.
    rules: { "no-control-regex": "off" },
  },
];
