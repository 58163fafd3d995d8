// Notes each proxy that the program makes, so that the tracer can keep from firing its traps.
import { noteProxy } from '../node/types.ts';

const { apply, construct } = Reflect;

export function noteProxies(): void {
  const Real = Proxy;
  const revocable = (target: never, self: unknown, args: unknown[]): unknown => {
    const made = apply(target, self, args) as { proxy: object };
    noteProxy(made.proxy, args[0] as object);
    return made;
  };
  const create = (target: never, args: unknown[]): object => {
    const proxy = construct(target, args) as object;
    noteProxy(proxy, args[0] as object);
    return proxy;
  };
  // As proxies themselves, these look like the built-ins that they stand for.
  Real.revocable = new Real(Real.revocable, { __proto__: null, apply: revocable } as never);
  globalThis.Proxy = new Real(Real, { __proto__: null, construct: create } as never);
}
