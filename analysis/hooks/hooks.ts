import { apply, create, type AnyFunction } from '../intrinsics.ts';
import { toFast } from '../natives.ts';
import type { Analysis } from './api.ts';

// A record, so that the compiler finds a hook that is missing here.
const EVERY: Record<keyof Analysis, undefined> = {
  ...{ start: undefined, end: undefined, scriptEnter: undefined, scriptExit: undefined, functionEnter: undefined },
  ...{ functionExit: undefined, suspend: undefined, resume: undefined, beforeCall: undefined, call: undefined },
  ...{ beforeGet: undefined, get: undefined, beforeSet: undefined, set: undefined, beforeBinary: undefined },
  ...{ binary: undefined, beforeUnary: undefined, unary: undefined, beforeUpdate: undefined, update: undefined },
  ...{ beforeCode: undefined, code: undefined, literal: undefined, declare: undefined, read: undefined },
  ...{ write: undefined, condition: undefined, return: undefined, throw: undefined, forIn: undefined },
  ...{ forOf: undefined, with: undefined, endExpression: undefined },
};

export const HOOK_NAMES = Object.keys(EVERY) as (keyof Analysis)[];

/** The hooks of all analyses. An event is made only if there is a hook to take it. */
export const on: Analysis = toFast(Object.assign(create(null), EVERY));

/**
 * Its hooks run after those that are there already. `onError` gets what they throw.
 * @startup
 */
export function addAnalysis(analysis: Analysis, onError?: (error: unknown, hook: string) => void): void {
  const hooks = on as Record<string, AnyFunction | undefined>;
  for (const name of HOOK_NAMES) {
    const [earlier, own] = [hooks[name], analysis[name] as AnyFunction | undefined];
    if (own === undefined || name === 'start') continue;
    hooks[name] = (event: unknown) => {
      earlier?.(event);
      try {
        apply(own, analysis, [event]);
      } catch (error) {
        if (onError === undefined) throw error;
        onError(error, name);
      }
    };
  }
}
