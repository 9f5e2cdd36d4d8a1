import { Counter } from "./counter.mjs";
import { deque } from "./deque.mjs";
import { OrderedDict, defaultdict } from "./dicts.mjs";
import { namedtuple } from "./namedtuple.mjs";

export { Counter, OrderedDict, defaultdict, deque, namedtuple };
