import {
  BaseException,
  Exception,
  TypeError,
  ValueError,
  bool,
  call,
  callMethod,
  classInfo,
  createInstance,
  defineClass,
  genericAlias,
  isClass,
  isSubtype,
  isTuple,
  isinstance,
  property,
  repr,
  special,
  textArgument,
  tuple,
  tupleOf,
} from "../../runtime/index.mjs";

const GROUP = Symbol("group");

function createGroup(cls, message, exceptions) {
  textArgument(message, "BaseExceptionGroup.__new__() argument 1");
  if (!special(exceptions, "__getitem__")) throw new TypeError("second argument (exceptions) must be a sequence");
  const members = tuple(exceptions);
  if (members.length === 0) throw new ValueError("second argument (exceptions) must be a non-empty sequence");
  const odd = members.findIndex((member) => !(member instanceof BaseException));
  if (odd >= 0) throw new ValueError(`Item ${odd} of second argument (exceptions) is not an exception`);
  const areOrdinary = members.every((member) => isinstance(member, Exception));
  if (!areOrdinary && isSubtype(cls, Exception)) {
    throw new TypeError(
      `Cannot nest BaseExceptions in ${cls === ExceptionGroup ? "an ExceptionGroup" : repr(classInfo(cls).name)}`,
    );
  }
  const self = createInstance(cls === BaseExceptionGroup && areOrdinary ? ExceptionGroup : cls, [message, exceptions]);
  return Object.defineProperty(self, GROUP, { value: { message, members } });
}

/** What matches and what is left, each nested as before, or null. */
export function splitGroup(error, condition) {
  if (isClass(condition) || isTuple(condition) ? isinstance(error, condition) : bool(call(condition, error))) {
    return tupleOf(error, null);
  }
  if (!error[GROUP]) return tupleOf(null, error);
  const halves = error[GROUP].members.map((member) => splitGroup(member, condition));
  const derived = (side) => {
    const members = halves.map((half) => half[side]).filter(Boolean);
    if (members.length === 0) return null;
    const notes = error.__notes__ && { __notes__: [...error.__notes__] };
    return Object.assign(
      callMethod(error, "derive", members),
      { __cause__: error.__cause__, __context__: error.__context__ },
      notes,
    );
  };
  return tupleOf(derived(0), derived(1));
}

export const BaseExceptionGroup = defineClass(
  "BaseExceptionGroup",
  [BaseException],
  (body) => {
    body.__new__ = createGroup;
    body.__class_getitem__ = (cls, item) => genericAlias(cls, item);
    body.__str__ = ({ [GROUP]: { message, members } }) =>
      `${message} (${members.length} sub-exception${members.length > 1 ? "s" : ""})`;
    body.message = new property((self) => self[GROUP].message);
    body.exceptions = new property((self) => self[GROUP].members);
    body.derive = (self, members) => call(BaseExceptionGroup, self[GROUP].message, members);
    body.split = splitGroup;
    body.subgroup = (self, condition) => splitGroup(self, condition)[0];
  },
  { module: "builtins" },
);

export const ExceptionGroup = defineClass("ExceptionGroup", [BaseExceptionGroup, Exception], () => {}, {
  module: "builtins",
});
