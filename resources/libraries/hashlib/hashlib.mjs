import { pbkdf2Sync } from "node:crypto";
import { startHash } from "./digests.mjs";
import {
  TypeError,
  ValueError,
  bufferOf,
  bytes,
  bytesOf,
  declareClass,
  hexDigits,
  isBuffer,
  isString,
  markBuiltin,
  set,
  signature,
  textArgument,
  toSize,
  untranslated,
  unwrap,
} from "../../runtime/index.mjs";
import { hashDataParameter, unsupportedHashMessage } from "../../runtime/versions.mjs";

// For each algorithm: Node's name, the size of a digest and the size of a block.
const ALGORITHMS = {
  md5: ["md5", 16, 64],
  sha1: ["sha1", 20, 64],
  sha224: ["sha224", 28, 64],
  sha256: ["sha256", 32, 64],
  sha384: ["sha384", 48, 128],
  sha512: ["sha512", 64, 128],
  sha3_224: ["sha3-224", 28, 144],
  sha3_256: ["sha3-256", 32, 136],
  sha3_384: ["sha3-384", 48, 104],
  sha3_512: ["sha3-512", 64, 72],
  shake_128: ["shake128", 0, 168],
  shake_256: ["shake256", 0, 136],
  blake2b: ["blake2b512", 64, 128],
  blake2s: ["blake2s256", 32, 64],
};

export const algorithms_guaranteed = set(Object.keys(ALGORITHMS));
export { algorithms_guaranteed as algorithms_available, newHash as "new" };

class Hash {
  #state;

  constructor(name, state) {
    this.#state = state;
    this.name = name;
    this.digest_size = ALGORITHMS[name][1];
    this.block_size = ALGORITHMS[name][2];
  }

  update(data) {
    if (isString(unwrap(data))) throw new TypeError("Strings must be encoded before hashing");
    if (!isBuffer(data)) throw new TypeError("object supporting the buffer API required");
    this.#state.update(bufferOf(data));
  }

  digest(length) {
    return Uint8Array.from(this.#state.copy({ outputLength: length }).digest());
  }

  hexdigest(length) {
    return hexDigits(this.digest(length));
  }

  copy() {
    return new Hash(this.name, this.#state.copy());
  }
}
declareClass(Hash, "_hashlib", {}, { name: "HASH" });

function algorithmName(given) {
  const name = textArgument(given, "name").toLowerCase().replace(/^sha-/, "sha").replace("-", "_");
  if (Object.hasOwn(ALGORITHMS, name)) return name;
  if (/^(sha512_|ripemd|sm3|md5_sha1)/.test(name)) untranslated(`the hash ${given}`);
  throw new ValueError(unsupportedHashMessage(given));
}

/** @type {(given: any, data?: any, options?: Record<string, any>) => Hash} */
function newHash(given, data = undefined, { usedforsecurity, string, ...options } = {}) {
  if (data !== undefined && string !== undefined) {
    throw new TypeError(
      "'data' and 'string' are mutually exclusive and support for 'string' keyword parameter " +
        "is slated for removal in a future version.",
    );
  }
  const name = algorithmName(given);
  if (Object.keys(options).length > 0) untranslated(`${name} with ${Object.keys(options).join(", ")}`);
  const made = new Hash(name, startHash(ALGORITHMS[name][0]));
  made.update([data, string, bytes()].find((value) => value !== undefined));
  return made;
}
signature(newHash, "name, data=, **kwargs", { name: "new" });

function hashConstructor(name) {
  const create = (data, options) => newHash(name, data, options);
  markBuiltin(create);
  return signature(create, `${name.startsWith("blake") ? "data" : hashDataParameter}=, **kwargs`, {
    name: `openssl_${name}`,
  });
}

export function pbkdf2_hmac(given, password, salt, iterations, length = null) {
  const [name, size] = ALGORITHMS[algorithmName(given)];
  if (toSize(iterations) < 1) throw new ValueError("iteration value must be greater than 0.");
  return Uint8Array.from(pbkdf2Sync(bufferOf(password), bufferOf(salt), toSize(iterations), length ?? size, name));
}
signature(pbkdf2_hmac, "hash_name, password, salt, iterations, dklen=");

export function _compare_digest(first, second) {
  const texts = [first, second].map(unwrap).filter(isString);
  if (texts.length === 2 && /[^\0-\x7f]/.test(texts.join(""))) {
    throw new TypeError("comparing strings with non-ASCII characters is not supported");
  }
  const [a, b] = texts.length === 2 ? texts.map(bytesOf) : [first, second].map(bufferOf);
  return a.length === b.length && a.reduce((differs, byte, at) => differs | (byte ^ b[at]), 0) === 0;
}

export const md5 = hashConstructor("md5");
export const sha1 = hashConstructor("sha1");
export const sha224 = hashConstructor("sha224");
export const sha256 = hashConstructor("sha256");
export const sha384 = hashConstructor("sha384");
export const sha512 = hashConstructor("sha512");
export const sha3_224 = hashConstructor("sha3_224");
export const sha3_256 = hashConstructor("sha3_256");
export const sha3_384 = hashConstructor("sha3_384");
export const sha3_512 = hashConstructor("sha3_512");
export const shake_128 = hashConstructor("shake_128");
export const shake_256 = hashConstructor("shake_256");
export const blake2b = hashConstructor("blake2b");
export const blake2s = hashConstructor("blake2s");
