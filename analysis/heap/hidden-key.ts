// Shadows hang on objects under V8's private symbols. Like a `#private` field, such a property is invisible to
// reflection and to proxies, is not inherited, and can be put on a frozen object. Unlike one, any code can name it, so
// each access site gets an inline cache of its own: several times faster than one shared accessor or a WeakMap.
import { setFlagsFromString } from 'node:v8';
import { compileFunction } from 'node:vm';

/** The flag belongs to the process, so another thread that is starting may clear it at the wrong moment. */
const ATTEMPTS = 100;

function compileMaker(): () => symbol {
  const compile = (): (() => symbol) => compileFunction('return %CreatePrivateSymbol("whyslice")') as () => symbol;
  for (let attempt = 0; ; attempt++) {
    if (attempt > 0) setFlagsFromString('--allow-natives-syntax');
    try {
      return compile();
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
    } finally {
      if (attempt > 0) setFlagsFromString('--no-allow-natives-syntax');
    }
  }
}

const make = compileMaker();
export const SHADOW: unique symbol = make() as never;
export const CALLEE: unique symbol = make() as never;
