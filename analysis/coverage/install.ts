// The runtime of the coverage mode. Each scope counts into an array of its own, so a change of test swaps one pointer.
import { disguiseFunctionText } from '../disguise/function-text.ts';
import { disguiseStacks } from '../disguise/stack.ts';
import { setHost, type Host } from '../host.ts';
import { append, exec, indexOf, max, SafeMap, uncurry } from '../intrinsics.ts';
import { note } from '../record/sink.ts';
import type { Runtime } from '../runtime.ts';
import { RUNTIME } from '../trace/format.ts';
import type { ScopeId } from '../trace/test-notes.ts';

/** A loop that never ends is killed without a chance to save, so a predicate saves each time it has run this often. */
const SAVE_MASK = 2 ** 24 - 1;
const IDLE_CALLS_PER_SAVE = 10;

const Counters = Uint32Array;
const copy = uncurry(Uint32Array.prototype.set);
const replace = uncurry<RegExp, [string, string], string>(RegExp.prototype[Symbol.replace]);

let current: ScopeId = 0;
let size = 0;
/** The arrays that may hold counts, and an empty one to use again. */
const unsaved = new SafeMap<ScopeId, Uint32Array>();
let spare: Uint32Array | undefined;

function attribute(scope: ScopeId): void {
  let counters = unsaved.get(scope);
  if (counters === undefined) {
    counters = spare ?? new Counters(size);
    spare = undefined;
  }
  if (counters.length < size) {
    const shorter = counters;
    copy((counters = new Counters(size)), shorter);
  }
  unsaved.set((current = scope), (probes.counters = counters));
}

function save(): void {
  unsaved.forEach((counters, scope) => {
    const counts: number[] = [];
    for (let i = 0; i < counters.length; i++) {
      if (counters[i] === 0) continue;
      append(counts, i);
      append(counts, counters[i]);
      counters[i] = 0;
    }
    if (counts.length > 0) note({ type: 'counts', scope, counts });
    if (scope === current) return;
    unsaved.delete(scope);
    spare = counters;
  });
}

const probes = {
  counters: new Counters(0) as Uint32Array,
  reserve(counters: number): void {
    if (counters > size) size = max(counters, 2 * size);
    attribute(current);
  },
  truthy<T>(value: T, _: unknown, counter: number): T {
    if (++probes.counters[value ? counter : counter + 1] > SAVE_MASK) save();
    return value;
  },
  present<T>(value: T, _: unknown, counter: number): T {
    probes.counters[value === undefined || value === null ? counter + 1 : counter]++;
    return value;
  },
};

const AS_INSERTED =
  /;\$\$w\.counters\[\d+\]\+\+;|if\(\$\$w\.counters\[\d+\]\+\+<0\);else |\$\$w\.counters\[\d+\]\+\+<0\?0:|\$\$w\.(?:truthy|present)\(|,\$\$w,\d+\)/g;
const REFORMATTED = /\s\$\$w\.counters\[\d+\]\+\+;|\+\+ < 0|, \$\$w,/;

/** After a compiler, parentheses may be gone, and only what the code means can be restored. */
function withoutCounters(text: string): string {
  if (indexOf(text, RUNTIME) < 0) return text;
  if (exec(REFORMATTED, text) === null) return replace(AS_INSERTED, text, '');
  const bare = replace(/\s*\$\$w\.counters\[\d+\]\+\+;|\$\$w\.(?:truthy|present)|,\s*\$\$w,\s*[\de]+/g, text, '');
  return replace(/\$\$w\.counters\[[\de]+\]\+\+/g, bare, '0');
}

/** For each realm that runs instrumented code. */
export function disguiseCounters(functionPrototype: object): void {
  disguiseFunctionText(functionPrototype, (_, text) => withoutCounters(text));
}

export function install(host: Host): Runtime {
  setHost(host);
  disguiseCounters(Function.prototype);
  disguiseStacks();
  let idleCalls = 0;
  const idle = (): void => void (++idleCalls % IDLE_CALLS_PER_SAVE === 0 && save());
  const finish = (): void => {
    save();
    note({ type: 'end' });
  };
  return { probes, note, attribute, save, idle, finish };
}
