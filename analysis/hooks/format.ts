// What the instrumenter tells the runtime of the hooks mode about each site.
import type { Span } from '../../trace/format.ts';
import type { DeclareEvent, VariableEvent } from './api.ts';

export interface HookSite {
  span: Span;
  /** The operand that it is about, where Jalangi2 reports that in place of the whole. */
  operand?: Span;
  /** Jalangi2 numbers these apart from the rest. */
  family?: 'condition' | 'operator';
  name?: string;
  operator?: string;
  scope?: VariableEvent['scope'];
  declares?: DeclareEvent['kind'];
  index?: number;
  /** How V8 would quote a callee, or refuse a value; for a bare `assert(x)`, `text` is the call's. */
  quote?: string;
  text?: string;
  /** For a method, its class or object; as an index into the file's sites. */
  holder?: number;
  isComputed?: boolean;
  isCompound?: boolean;
  isMethod?: boolean;
  isNew?: boolean;
  isPrefix?: boolean;
  isIterated?: boolean;
  isCase?: boolean;
  isSloppy?: boolean;
  hasAccessors?: boolean;
  canSuspend?: boolean;
}

export interface HookedSource {
  file: string;
  text: string;
  firstSite: number;
  sites: HookSite[];
}

/** Code that a program makes at run time. In the trace mode, that is only ever a `function`. */
export interface Generated {
  text: string;
  as: 'function' | 'eval' | 'evalIndirect';
  /** Whether the code around a direct `eval` is strict. */
  isStrict?: boolean;
  /** Whether a package makes it. */
  isFolded?: boolean;
}

/** What `exit` tells a function's code to do. */
export const Exit = { Proceed: 0, Again: 1, Changed: 2 } as const;
