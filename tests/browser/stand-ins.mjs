// What the replay's own code imports from Node.
export { Buffer } from "buffer";

const isA = (cls) => (value) => value instanceof cls;
export const types = {
  isMap: isA(Map),
  isSet: isA(Set),
  isUint8Array: isA(Uint8Array),
  isTypedArray: (value) => ArrayBuffer.isView(value),
  isNumberObject: isA(Number),
  isDate: isA(Date),
  isRegExp: isA(RegExp),
  isNativeError: isA(Error),
  isPromise: isA(Promise),
  isProxy: () => false,
};

const absent = undefined;
export default {};
export { absent as dirname, absent as existsSync, absent as join, absent as lstatSync, absent as mkdirSync };
export { absent as pathToFileURL, absent as readdirSync, absent as readFileSync, absent as resolve, absent as rmSync };
export { absent as basename, absent as chmodSync, absent as createRequire, absent as isDeepStrictEqual, absent as readlinkSync };
export { absent as sep, absent as syncBuiltinESMExports, absent as writeFileSync };
