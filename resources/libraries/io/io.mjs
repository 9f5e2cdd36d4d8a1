import { defaultTextEncodingName, ioDefaultBufferSize } from "../../runtime/versions.mjs";
import { BufferedIOBase, IOBase, RawIOBase, TextIOBase, UnsupportedOperation } from "./base.mjs";
import { BufferedRandom, BufferedReader, BufferedWriter, open } from "./files.mjs";
import { BytesIO, StringIO } from "./memory.mjs";
import { Reader, Writer } from "./protocols.mjs";
import { TextIOWrapper } from "./text.mjs";

export { BufferedIOBase, BufferedRandom, BufferedReader, BufferedWriter, BytesIO, IOBase, RawIOBase, StringIO };
export { Reader, TextIOBase, TextIOWrapper, UnsupportedOperation, Writer, open };

export const DEFAULT_BUFFER_SIZE = ioDefaultBufferSize;
export const SEEK_SET = 0;
export const SEEK_CUR = 1;
export const SEEK_END = 2;

export const text_encoding = (encoding) => encoding ?? defaultTextEncodingName;
