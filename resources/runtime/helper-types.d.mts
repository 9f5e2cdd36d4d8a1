type Callable = (...args: any[]) => any;

/** Each way to give the first arguments by position. */
type Leading<Given extends any[]> = Given extends [infer First, ...infer Rest]
  ? [First, ...Leading<Rest>]
  : number extends Given["length"]
    ? Given
    : Required<Given> extends [infer First, ...infer Rest]
      ? [] | [First | undefined, ...Leading<Partial<Rest>>]
      : [];

export type WithOptions<Options> = <Inner extends Callable>(
  inner: Inner,
  parameters: string,
) => ((...args: [...Leading<Parameters<Inner>>, Options]) => ReturnType<Inner>) & Inner & { exact: Inner };

export interface PythonObject {
  __init__(...args: any[]): any;
}

export interface PythonError extends Error, PythonObject {
  args: any;
  __str__(): any;
}

/** A base class, with the arguments that `__init__` takes. */
export type PythonClass<Arguments extends any[], Instance = PythonObject> = new (...args: Arguments) => Instance;

export type ExceptionClass = PythonClass<any[], PythonError>;

/** A class that the run time creates. */
export type DynamicClass<Instance> = PythonClass<any[], Instance> & Record<string, any>;

export interface RegexMatch {
  readonly lastgroup: string | null;
  readonly lastindex: number | null;
  readonly pos: number;
  readonly string: string;
  group(group?: 0): string;
  group(group: number | string): string | null;
  groups<Groups = any>(fallback?: unknown): Groups;
  groupdict(fallback?: unknown): Map<string, string | null>;
  start(group?: number | string): number;
  end(group?: number | string): number;
  span(group?: number | string): readonly [number, number];
}

export interface RegexPattern {
  readonly pattern: string;
  match(text: unknown, start?: unknown, stop?: unknown): RegexMatch | null;
  fullmatch(text: unknown, start?: unknown, stop?: unknown): RegexMatch | null;
  search(text: unknown, start?: unknown, stop?: unknown): RegexMatch | null;
  finditer(text: unknown, start?: unknown, stop?: unknown): IterableIterator<RegexMatch>;
  findall<Found = any>(text: unknown, start?: unknown, stop?: unknown): Found[];
  split<Piece = any>(text: unknown, maxSplit?: unknown): Piece[];
  sub(replacement: unknown, text: unknown, count?: unknown): string;
}

export interface ByteArray extends Iterable<number> {}

export interface MemoryView extends Iterable<number> {}

export interface Deque<T> extends Iterable<T> {}

/** What Python's iteration gives. */
type Item<Items> = 0 extends 1 & Items
  ? any
  : Items extends ReadonlyMap<infer Key, any>
    ? Key
    : Items extends Iterable<infer Member>
      ? Member
      : any;

type Comprehension = <Result>(items: unknown, compute: (item: any) => Result, condition?: Callable) => Result[];
type Enumerate = <Items>(items: Items, start?: unknown) => IterableIterator<readonly [number, Item<Items>]>;

// The translator keeps each line below only if the helper module has its name.
export declare const Dict: new <Key = any, Value = any>(pairs?: Iterable<readonly any[]>) => Map<Key, Value>;
export declare const collect: Comprehension;
export declare const gather: Comprehension;
export declare const enumerate: Enumerate;
export declare const numbered: Enumerate;
export declare const every: (...operands: any[]) => boolean;
export declare const some: (...operands: any[]) => boolean;
export declare function iterate<Items>(items: Items): IterableIterator<Item<Items>>;
export declare function range(...bounds: any[]): Iterable<number>;
export declare function sorted<Items>(items: Items, ...options: any[]): Item<Items>[];
export declare function zip<All extends any[]>(...all: All): IterableIterator<{ readonly [I in keyof All]: Item<All[I]> }>;
export declare const re: { literal(source: RegExp): RegexPattern; compile(...args: any[]): RegexPattern; [member: string]: any };
export declare function boundary<Inner extends Callable>(inner: Inner, ...shapes: string[]): Inner & { exact: Inner };
export declare const withOptions: WithOptions<never>;
