// What the object model adds to the built-in exceptions.
import {
  ArithmeticError,
  AssertionError,
  AttributeError,
  BaseException,
  BlockingIOError,
  BrokenPipeError,
  BufferError,
  BytesWarning,
  ChildProcessError,
  ConnectionAbortedError,
  ConnectionError,
  ConnectionRefusedError,
  ConnectionResetError,
  DeprecationWarning,
  EncodingWarning,
  EOFError,
  Exception,
  exceptionHooks,
  FileExistsError,
  FileNotFoundError,
  FloatingPointError,
  FutureWarning,
  GeneratorExit,
  getPythonName,
  ImportCycleError,
  ImportError,
  ImportWarning,
  IndentationError,
  IndexError,
  InterruptedError,
  IsADirectoryError,
  KeyboardInterrupt,
  KeyError,
  LookupError,
  MemoryError,
  ModuleNotFoundError,
  NameError,
  NotADirectoryError,
  NotImplementedError,
  OSError,
  OverflowError,
  PendingDeprecationWarning,
  PermissionError,
  ProcessLookupError,
  PythonFinalizationError,
  RecursionError,
  ReferenceError,
  ResourceWarning,
  RuntimeError,
  RuntimeWarning,
  StopAsyncIteration,
  StopIteration,
  SyntaxError,
  SyntaxWarning,
  SystemError,
  SystemExit,
  TabError,
  TimeoutError,
  TypeError,
  UnboundLocalError,
  UnicodeDecodeError,
  UnicodeEncodeError,
  UnicodeError,
  UnicodeTranslateError,
  UnicodeWarning,
  UserWarning,
  ValueError,
  Warning,
  ZeroDivisionError,
} from "../base/errors.mjs";
import { repr, str, tuple } from "../index.mjs";
import { constructDirectly, isOrdinary } from "./classes.mjs";
import { declareClass, getter, methods } from "./registry.mjs";
import { typeName } from "./types.mjs";

function constructException(cls, args) {
  return isOrdinary(cls) ? undefined : constructDirectly(cls, args);
}

Object.assign(exceptionHooks, { construct: constructException, repr, str, tuple, typeName });

function createNameMember() {
  return getter(getPythonName, (error, name) => void (error.name = name));
}

declareClass(BaseException, "builtins");
declareClass(Exception, "builtins");
declareClass(ArithmeticError, "builtins");
declareClass(FloatingPointError, "builtins");
declareClass(OverflowError, "builtins");
declareClass(ZeroDivisionError, "builtins");
declareClass(AssertionError, "builtins");
declareClass(AttributeError, "builtins");
methods(AttributeError, { name: createNameMember() });
declareClass(BufferError, "builtins");
declareClass(EOFError, "builtins");
declareClass(ImportError, "builtins");
methods(ImportError, { name: createNameMember() });
declareClass(ModuleNotFoundError, "builtins");
declareClass(ImportCycleError, "builtins");
declareClass(LookupError, "builtins");
declareClass(IndexError, "builtins");
declareClass(KeyError, "builtins");
declareClass(MemoryError, "builtins");
declareClass(NameError, "builtins");
methods(NameError, { name: createNameMember() });
declareClass(UnboundLocalError, "builtins");
declareClass(OSError, "builtins");
declareClass(BlockingIOError, "builtins");
declareClass(ChildProcessError, "builtins");
declareClass(ConnectionError, "builtins");
declareClass(BrokenPipeError, "builtins");
declareClass(ConnectionAbortedError, "builtins");
declareClass(ConnectionRefusedError, "builtins");
declareClass(ConnectionResetError, "builtins");
declareClass(FileExistsError, "builtins");
declareClass(FileNotFoundError, "builtins");
declareClass(InterruptedError, "builtins");
declareClass(IsADirectoryError, "builtins");
declareClass(NotADirectoryError, "builtins");
declareClass(PermissionError, "builtins");
declareClass(ProcessLookupError, "builtins");
declareClass(TimeoutError, "builtins");
declareClass(ReferenceError, "builtins");
declareClass(RuntimeError, "builtins");
declareClass(NotImplementedError, "builtins");
declareClass(PythonFinalizationError, "builtins");
declareClass(RecursionError, "builtins");
declareClass(StopAsyncIteration, "builtins");
declareClass(StopIteration, "builtins");
declareClass(SyntaxError, "builtins");
declareClass(IndentationError, "builtins");
declareClass(TabError, "builtins");
declareClass(SystemError, "builtins");
declareClass(TypeError, "builtins");
declareClass(ValueError, "builtins");
declareClass(UnicodeError, "builtins");
declareClass(UnicodeDecodeError, "builtins");
declareClass(UnicodeEncodeError, "builtins");
declareClass(UnicodeTranslateError, "builtins");
declareClass(Warning, "builtins");
declareClass(BytesWarning, "builtins");
declareClass(DeprecationWarning, "builtins");
declareClass(EncodingWarning, "builtins");
declareClass(FutureWarning, "builtins");
declareClass(ImportWarning, "builtins");
declareClass(PendingDeprecationWarning, "builtins");
declareClass(ResourceWarning, "builtins");
declareClass(RuntimeWarning, "builtins");
declareClass(SyntaxWarning, "builtins");
declareClass(UnicodeWarning, "builtins");
declareClass(UserWarning, "builtins");
declareClass(GeneratorExit, "builtins");
declareClass(KeyboardInterrupt, "builtins");
declareClass(SystemExit, "builtins");
