// Each scope counts into an array of its own, so a change of test swaps one pointer.
import { LENT } from '../../trace/counters.ts';
import { RUNTIME } from '../../trace/format.ts';
import type { ScopeId } from '../../trace/test-notes.ts';
import { failBareAssertion } from '../disguise/bare-assertion.ts';
import { disguiseStacks } from '../disguise/stack.ts';
import { setHost, type Host } from '../host.ts';
import { append, decodeText, defineProperty, lengthOf, max, min, SafeMap, SafeProxy, uncurry } from '../intrinsics.ts';
import { note } from '../record/sink.ts';
import type { Runtime } from '../runtime.ts';

/** A loop that never ends is killed without a chance to save, so a predicate saves each time it has run this often. */
const SAVE_MASK = 2 ** 24 - 1;
const IDLE_CALLS_PER_SAVE = 10;
const BLOCK = 8;

const Counters = Uint32Array;
const copy = uncurry(Uint32Array.prototype.set);

let current: ScopeId = 0;
/** How many counters are in use, and how many an array has room for. The latter is a multiple of BLOCK. */
let reserved = 0;
let size = 0;
/** The arrays that may hold counts, and an empty one to use again. */
const unsaved = new SafeMap<ScopeId, Uint32Array>();
let spare: Uint32Array | undefined;
let noticing: Uint32Array | undefined;

function attribute(scope: ScopeId): void {
  let counters = unsaved.get(scope);
  if (counters === undefined) {
    counters = spare ?? new Counters(size);
    spare = undefined;
  }
  if (lengthOf(counters) < size) {
    const shorter = counters;
    copy((counters = new Counters(size)), shorter);
  }
  unsaved.set((current = scope), (probes.outcomes.counters = counters));
  probes.counters = noticing ?? counters;
}

/** Empties the counters into a list of pairs. A test of a large suite leaves nearly all at 0, so it skips eight at once. */
function drain(counters: Uint32Array): number[] {
  const counts: number[] = [];
  for (let from = 0, end = min(lengthOf(counters), reserved); from < end; from += BLOCK) {
    const first = counters[from] | counters[from + 1] | counters[from + 2] | counters[from + 3];
    if ((first | counters[from + 4] | counters[from + 5] | counters[from + 6] | counters[from + 7]) === 0) continue;
    for (let i = from; i < from + BLOCK; i++) {
      if (counters[i] === 0) continue;
      append(counts, i);
      append(counts, counters[i]);
      counters[i] = 0;
    }
  }
  return counts;
}

function save(): void {
  unsaved.forEach((counters, scope) => {
    const counts = drain(counters);
    if (counts.length > 0) note({ type: 'counts', scope, counts });
    if (scope === current) return;
    unsaved.delete(scope);
    spare = counters;
  });
}

export const probes = {
  counters: new Counters(0) as Uint32Array,
  /** The same array, but never watched for the next statement. */
  outcomes: { counters: new Counters(0) as Uint32Array },
  reserve(counters: number): void {
    reserved = max(reserved, counters);
    if (counters > size) size = max((counters + BLOCK - 1) & -BLOCK, 2 * size);
    attribute(current);
  },
  truthy<T>(value: T, _: unknown, counter: number): T {
    if (++probes.counters[value ? counter : counter + 1] > SAVE_MASK) save();
    return value;
  },
  asserted<T>(value: T, _: unknown, callee: unknown, call: string): T {
    if (!value) failBareAssertion(callee, value, decodeText(call));
    return value;
  },
  /** For the object of a `with`. The getter runs before any code of the program does, and leaves nothing behind. */
  lend<T>(object: T, runtime: unknown, realm: Record<string, unknown>): T {
    const get = (): object => (delete realm[LENT], { __proto__: null, [RUNTIME]: runtime });
    const descriptor = { __proto__: null, get, configurable: true };
    if (object !== undefined && object !== null) defineProperty(realm, LENT, descriptor);
    return object;
  },
  present<T>(value: T, _: unknown, counter: number): T {
    probes.counters[value === undefined || value === null ? counter + 1 : counter]++;
    return value;
  },
};

/** Tells the counter of the next statement to run. */
export function noticeNextStatement(tell: (counter: number) => void): void {
  noticing = new SafeProxy(probes.outcomes.counters, {
    get(_, key) {
      noticing = undefined;
      probes.counters = probes.outcomes.counters;
      tell(+(key as string));
      return probes.counters[key as never];
    },
    set: (_, key, value: number) => ((probes.counters[key as never] = value as never), true),
  });
  probes.counters = noticing;
}

/** @startup */
export function startCounting(host: Host): Runtime {
  setHost(host);
  disguiseStacks();
  let idleCalls = 0;
  const idle = (): void => void (++idleCalls % IDLE_CALLS_PER_SAVE === 0 && save());
  const finish = (): void => {
    noticing = undefined;
    attribute(current);
    save();
    note({ type: 'end' });
  };
  return { probes, note, attribute, save, idle, finish };
}
