import { callMethod, getattr, hasattr, iterate, setattr, signature, tupleOf } from "../../runtime/index.mjs";
import { wrapperAnnotationAttributes } from "../../runtime/versions.mjs";

export const WRAPPER_ASSIGNMENTS = tupleOf(
  "__module__",
  "__name__",
  "__qualname__",
  "__doc__",
  ...wrapperAnnotationAttributes,
);
export const WRAPPER_UPDATES = tupleOf("__dict__");

export function update_wrapper(wrapper, wrapped, assigned = WRAPPER_ASSIGNMENTS, updated = WRAPPER_UPDATES) {
  for (const name of iterate(assigned)) {
    if (hasattr(wrapped, name)) setattr(wrapper, name, getattr(wrapped, name));
  }
  for (const name of iterate(updated)) callMethod(getattr(wrapper, name), "update", getattr(wrapped, name, new Map()));
  setattr(wrapper, "__wrapped__", wrapped);
  return wrapper;
}
signature(update_wrapper, "wrapper, wrapped, assigned=, updated=");
