import { getPrototypeOf, isObject, isProxy, peekOwn, SafeWeakMap } from '../intrinsics.ts';

/** What is known of one side, readable or writable, of each stream of Node's that is being followed. */
export class Sides<Side> {
  readonly #sides = new SafeWeakMap<object, Side>();
  readonly #stateKey: string;
  readonly #make: (stream: object, state: never) => Side;
  /** That of Node's own states. The package `readable-stream` has others, and is traced. */
  statePrototype: unknown = undefined;

  constructor(stateKey: string, make: (stream: object, state: never) => Side) {
    this.#stateKey = stateKey;
    this.#make = make;
  }

  get(stream: object): Side | undefined {
    return this.#sides.get(stream);
  }

  /** Follows the stream from now on. Nothing if it is no stream of Node's with such a side. */
  follow(stream: unknown): Side | undefined {
    if (!isObject(stream)) return undefined;
    const state = this.#sides.has(stream) ? undefined : peekOwn(stream, this.#stateKey);
    if (isObject(state) && !isProxy(state) && getPrototypeOf(state) === this.statePrototype)
      this.#sides.set(stream, this.#make(stream, state as never));
    return this.#sides.get(stream);
  }
}
