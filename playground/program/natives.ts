// Stands for support/natives.ts. A browser has none of V8's runtime functions, but the target of each proxy is known.
import { targetOfProxy } from '../node/types.ts';

const { isArray } = Array;

function target(proxy: object): unknown {
  try {
    // This fires no trap, and throws only for a proxy that is revoked.
    return (isArray(proxy), targetOfProxy(proxy));
  } catch {
    return null;
  }
}

export const compileNatives = (): object => ({ target, member() {} });
export const stampingNatives = (): undefined => undefined;
