// The few things that the tracer takes from V8 beyond the language.
import { setFlagsFromString } from 'node:v8';
import { compileFunction } from 'node:vm';
import { uncurry } from '../support/captured.ts';

type Native = (first?: unknown, second?: unknown) => unknown;

/** The flag belongs to the process, so another thread that is starting may clear it at the wrong moment. */
const ATTEMPTS = 100;

const next = uncurry((function* () {})().next) as (generator: Generator) => { value: unknown };

/**
 * Gives a function for each expression over `a` and `b`, which may call V8's `%` functions. Throws if V8 lacks one.
 * @startup
 */
export function compileNatives<Name extends string>(expressions: Record<Name, string>): Record<Name, Native> {
  // They are generators because V8 discards the code of other idle functions, and could not compile these again.
  const methods = Object.entries(expressions).map(([name, code]) => `*${name}(a, b) { return ${code}; }`);
  for (let attempt = 0; ; attempt++) {
    if (attempt > 0) setFlagsFromString('--allow-natives-syntax');
    try {
      const made = (compileFunction(`return { ${methods.join()} }`) as () => Record<string, () => Generator>)();
      // Calling each compiles it, which needs the flag too. Its body does not run yet.
      for (const start of Object.values(made)) start();
      const wrapped =
        (start: Native): Native =>
        (a, b) =>
          next(start(a, b) as Generator).value;
      return Object.fromEntries(Object.entries(made).map(([name, start]) => [name, wrapped(start)])) as Record<
        Name,
        Native
      >;
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
    } finally {
      if (attempt > 0) setFlagsFromString('--no-allow-natives-syntax');
    }
  }
}

const natives = compileNatives({
  privateSymbol: "%CreatePrivateSymbol('whyslice')",
  neverOptimize: '%NeverOptimizeFunction(a)',
  toFast: '%ToFastProperties(a)',
});

// Like a `#private` field, a property under a private symbol is invisible to reflection and to proxies, is not
// inherited, and can be put on a frozen object. Unlike one, any code can name it, so each access site gets an inline
// cache of its own: several times faster than one shared accessor or a WeakMap.
export const SHADOW: unique symbol = natives.privateSymbol() as never;
export const SLOTS: unique symbol = natives.privateSymbol() as never;
export const CALLEE: unique symbol = natives.privateSymbol() as never;

/** V8 stores a wide object as a hash table, and would then look each of its properties up on every use. */
export const toFast = natives.toFast as <T>(object: T) => T;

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
