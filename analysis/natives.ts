// The few things that the tracer takes from V8 beyond the language.
import { setFlagsFromString } from 'node:v8';
import { compileFunction } from 'node:vm';

interface Natives {
  privateSymbol(): symbol;
  neverOptimize(callee: unknown): void;
  toFast<T>(object: T): T;
}

const SOURCE = `return {
  privateSymbol: () => %CreatePrivateSymbol('whyslice'),
  neverOptimize: (callee) => %NeverOptimizeFunction(callee),
  toFast: (object) => %ToFastProperties(object),
}`;

/** The flag belongs to the process, so another thread that is starting may clear it at the wrong moment. */
const ATTEMPTS = 100;

function load(): Natives {
  for (let attempt = 0; ; attempt++) {
    if (attempt > 0) setFlagsFromString('--allow-natives-syntax');
    try {
      // Calling each compiles it, which needs the flag too.
      const natives = (compileFunction(SOURCE) as () => Natives)();
      natives.neverOptimize(natives.privateSymbol);
      natives.toFast(natives.privateSymbol());
      return natives;
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
    } finally {
      if (attempt > 0) setFlagsFromString('--no-allow-natives-syntax');
    }
  }
}

const natives = load();

// Like a `#private` field, a property under a private symbol is invisible to reflection and to proxies, is not
// inherited, and can be put on a frozen object. Unlike one, any code can name it, so each access site gets an inline
// cache of its own: several times faster than one shared accessor or a WeakMap.
export const SHADOW: unique symbol = natives.privateSymbol() as never;
export const SLOTS: unique symbol = natives.privateSymbol() as never;
export const CALLEE: unique symbol = natives.privateSymbol() as never;

/** V8 stores a wide object as a hash table, and would then look each of its properties up on every use. */
export const { toFast } = natives;

/**
 * Node 20 optimises a function once it has run through so many bytes of code. Traced code has ten times the bytes, so
 * it would be optimised after a tenth of the calls, and at a far higher price. Later versions count calls.
 * @startup
 */
export function optimiseLater(): void {
  if (!process.versions.v8.startsWith('11.')) return;
  setFlagsFromString('--interrupt-budget=200000');
  setFlagsFromString('--bytecode-size-allowance-per-tick=50');
}

/**
 * Keeps small functions from being inlined, and with them all that they call. A path that is hot only while values
 * are kept would else be compiled into every function of the program, at more cost than it ever saves.
 * @startup
 */
export function keepOutOfLine(...callees: unknown[]): void {
  for (const callee of callees) natives.neverOptimize(callee);
}
