// V8's runtime functions, which are no part of the language and which any version may drop.
import { setFlagsFromString } from 'node:v8';
import { compileFunction } from 'node:vm';
import { uncurry } from './captured.ts';

export type Native = (first?: unknown, second?: unknown) => unknown;

/** The flag belongs to the process, so another thread that is starting may clear it at the wrong moment. */
const ATTEMPTS = 100;
const IS_ALLOWED = process.env.WHYSLICE_NATIVES !== 'off';

const next = uncurry((function* () {})().next) as (generator: Generator) => { value: unknown };

/**
 * Gives a function for each expression over `a` and `b`, which may call V8's `%` functions. Gives nothing if V8 lacks one.
 * @startup
 */
export function compileNatives<Name extends string>(
  expressions: Record<Name, string>,
): Record<Name, Native> | undefined {
  // They are generators because V8 discards the code of other idle functions, and could not compile these again.
  const methods = Object.entries(expressions).map(([name, code]) => `*${name}(a, b) { return ${code}; }`);
  for (let attempt = 0; IS_ALLOWED && attempt <= ATTEMPTS; attempt++) {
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
    } catch {
      // The flag is off, or there is no such function.
    } finally {
      if (attempt > 0) setFlagsFromString('--no-allow-natives-syntax');
    }
  }
  return undefined;
}

/**
 * What the tracer needs to keep its data on the program's own objects.
 * @startup
 */
export const stampingNatives = (): Record<'privateSymbol' | 'neverOptimize' | 'toFast', Native> | undefined =>
  compileNatives({
    privateSymbol: "%CreatePrivateSymbol('whyslice')",
    neverOptimize: '%NeverOptimizeFunction(a)',
    toFast: '%ToFastProperties(a)',
  });
