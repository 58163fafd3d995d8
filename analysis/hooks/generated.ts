// Code that the program makes with `eval` and `Function` gets hooks too.
import { host } from '../host.ts';
import { defineProperty, functionText, indexOf, SafeWeakMap, sliceText, type AnyFunction } from '../intrinsics.ts';
import type { CodeEvent } from './api.ts';
import { on } from './hooks.ts';
import type { Operations } from './operations.ts';
import type { Site } from './sites.ts';

/** The texts of the functions that `Function` would have made. */
export const generatedTexts = new SafeWeakMap<object, string>();

export function hooked(site: Site, code: unknown, isDirect: boolean): unknown {
  if (typeof code !== 'string') return code;
  const event: CodeEvent = { site, code, isDirect, skip: false };
  on.beforeCode?.(event);
  const isStrict = isDirect && !site.details.isSloppy;
  const made = event.skip
    ? undefined
    : host.generate({ text: event.code, as: isDirect ? 'eval' : 'evalIndirect', isStrict });
  event.code = made?.[0] ?? event.code;
  on.code?.(event);
  return event.code;
}

const HEAD = 'function anonymous';

/** Makes again, with hooks, what `Function` has made. */
export function remade(site: Site, operations: Operations, plain: AnyFunction): unknown {
  const text = functionText(plain);
  // `import()` would resolve from the runtime's own file.
  if (indexOf(text, 'import') >= 0) return plain;
  const made: unknown = (0, operations.eval)(hooked(site, `(function${sliceText(text, HEAD.length)})`, false));
  if (typeof made !== 'function') return made;
  defineProperty(made, 'name', { value: 'anonymous' });
  generatedTexts.set(made, text);
  return made;
}
