import { getattr } from "../../runtime/index.mjs";
import { Random, SystemRandom } from "./methods.mjs";

export { Random, SystemRandom };

const sharedRandom = new Random();

export const betavariate = getattr(sharedRandom, "betavariate");
export const binomialvariate = getattr(sharedRandom, "binomialvariate");
export const choice = getattr(sharedRandom, "choice");
export const choices = getattr(sharedRandom, "choices");
export const expovariate = getattr(sharedRandom, "expovariate");
export const gammavariate = getattr(sharedRandom, "gammavariate");
export const gauss = getattr(sharedRandom, "gauss");
export const getrandbits = getattr(sharedRandom, "getrandbits");
export const getstate = getattr(sharedRandom, "getstate");
export const lognormvariate = getattr(sharedRandom, "lognormvariate");
export const normalvariate = getattr(sharedRandom, "normalvariate");
export const paretovariate = getattr(sharedRandom, "paretovariate");
export const randbytes = getattr(sharedRandom, "randbytes");
export const randint = getattr(sharedRandom, "randint");
export const random = getattr(sharedRandom, "random");
export const randrange = getattr(sharedRandom, "randrange");
export const sample = getattr(sharedRandom, "sample");
export const seed = getattr(sharedRandom, "seed");
export const setstate = getattr(sharedRandom, "setstate");
export const shuffle = getattr(sharedRandom, "shuffle");
export const triangular = getattr(sharedRandom, "triangular");
export const uniform = getattr(sharedRandom, "uniform");
export const weibullvariate = getattr(sharedRandom, "weibullvariate");
