// `Function`. What it makes is traced too, in steps that have no line and so count as part of the call that ran them.
import type { Model } from '../calls/invocation.ts';
import { host } from '../host.ts';
import { apply, bind, functionText, SafeProxy, type AnyFunction } from '../intrinsics.ts';
import { pure } from './common.ts';

/** The text of the function that these arguments make, if it is plain to see. */
function textFrom(maker: AnyFunction, args: unknown[]): string | undefined {
  for (let i = 0; i < args.length; i++) if (typeof args[i] !== 'string') return undefined;
  try {
    return functionText(apply(maker, undefined, args));
  } catch {
    return undefined;
  }
}

export const newFunction: Model = (call) => {
  const text = textFrom(call.callee, call.args);
  const parts =
    text === undefined ? undefined : host.generate({ text, as: 'function', isFolded: call.fold !== undefined });
  if (parts === undefined) return pure(call);
  // With no frame of the runtime's in between, the program's file is still the origin of the code.
  const make = bind(apply, undefined, call.callee, undefined, parts);
  call.target = new SafeProxy(call.callee, {
    __proto__: null,
    apply: make,
    construct: make,
  } as ProxyHandler<AnyFunction>);
  return pure(call);
};
