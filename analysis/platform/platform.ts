import type { AnyFunction } from '../intrinsics.ts';

/** Runs in the place of one of Node's methods, whoever calls it, and must call `original` as that call would have. */
export type Tap = (original: AnyFunction, self: object, args: unknown[]) => unknown;

/** What the models of Node need from the host. */
export interface Platform {
  /** Node's own global object. Under Jest, the program has another. */
  global: typeof globalThis;
  /** Names what Node has loaded so far, as `process.moduleLoadList` does. */
  loaded: readonly string[];
  /** Gives one of Node's modules, and loads it if need be. */
  load: (name: string) => unknown;
  /** Says that traced code may run on while another realm is active, as a server does that Jest's global set-up starts. */
  keepTapping: () => void;
  /** A method has one tap at a time. */
  tap: (owner: object, key: PropertyKey, tap: Tap) => void;
}

/** Nothing in a realm that cannot reach Node. */
export let platform: Platform | undefined;

export function setPlatform(given: Platform | undefined): void {
  platform = given;
}
