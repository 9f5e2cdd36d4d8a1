// What `recorded.test.mjs` finds beside it in an exported package. Only `make lint` reads this file.
declare module "*/index.js";
