// What a helper module with only the base layer exports as `python`.
import { keywords } from "./keywords.mjs";
import { toFloat } from "./numbers.mjs";

export const callerProtocol = { keywords, toFloat };
