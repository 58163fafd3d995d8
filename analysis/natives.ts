// The few things that the tracer takes from V8 beyond the language.
import { setFlagsFromString } from 'node:v8';
import { stampingNatives } from '../support/natives.ts';

const natives = stampingNatives();

/**
 * Whether objects are stamped with the keys below. A program could see an ordinary symbol, so without private ones no
 * code may use these keys, and all that they would hold is in weak maps. The instrumenter must know that too.
 */
export const STAMPS = natives !== undefined;

/** @startup */
const newKey = (): never => (natives?.privateSymbol() ?? Symbol()) as never;

// Like a `#private` field, a property under a private symbol is invisible to reflection and to proxies, is not
// inherited, and can be put on a frozen object. Unlike one, any code can name it, so each access site gets an inline
// cache of its own: several times faster than one shared accessor or a WeakMap.
export const SHADOW: unique symbol = newKey();
export const SLOTS: unique symbol = newKey();
export const CALLEE: unique symbol = newKey();

/** V8 stores a wide object as a hash table, and would then look each of its properties up on every use. */
export const toFast = (natives?.toFast ?? ((object: unknown) => object)) as <T>(object: T) => T;

/**
 * Node 20 optimises a function once it has run through so many bytes of code. Traced code has ten times the bytes, so
 * it would be optimised after a tenth of the calls, and at a far higher price. Later versions count calls.
 * @startup
 */
export function optimiseLater(): void {
  if (!STAMPS || !process.versions.v8.startsWith('11.')) return;
  setFlagsFromString('--interrupt-budget=200000');
  setFlagsFromString('--bytecode-size-allowance-per-tick=50');
  // To compile the first round of a loop apart lets checks move out of it, but the calls of probes keep them in.
  setFlagsFromString('--no-turbo-loop-peeling');
}

/**
 * Keeps small functions from being inlined, and with them all that they call. A path that is hot only while values
 * are kept would else be compiled into every function of the program, at more cost than it ever saves.
 * @startup
 */
export function keepOutOfLine(...callees: unknown[]): void {
  for (const callee of callees) natives?.neverOptimize(callee);
}
