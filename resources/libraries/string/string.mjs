import { map, parseFormat, splitFieldName, textArgument, tuple, tupleOf } from "../../runtime/index.mjs";

export function formatter_parser(pattern) {
  return map(tuple, parseFormat(textArgument(pattern)));
}

export function formatter_field_name_split(name) {
  const [first, accesses] = splitFieldName(textArgument(name));
  return tupleOf(first, map(tuple, accesses));
}
