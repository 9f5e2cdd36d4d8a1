import {
  TypeError,
  __newobj__,
  __newobj_ex__,
  _reconstructor,
  callable,
  dispatch_table,
  signature,
} from "../../runtime/index.mjs";

export { __newobj__, __newobj_ex__, _reconstructor, dispatch_table };

export function pickle(cls, reduce) {
  if (!callable(reduce)) throw new TypeError("reduction functions must be callable");
  dispatch_table.set(cls, reduce);
  return null;
}
signature(pickle, "ob_type, pickle_function, constructor_ob=");
