// The runtime of the switch and mutate modes: that of the coverage mode, with each outcome open to a force.
import { indexOf } from '../../support/captured.ts';
import { RUNTIME } from '../../trace/format.ts';
import { noticeNextStatement, probes as counting, startCounting } from '../coverage/counters.ts';
import { disguiseFunctionText } from '../disguise/function-text.ts';
import { host, type Host } from '../host.ts';
import { isObject, SafeMap, SafeProxy } from '../intrinsics.ts';
import { note } from '../record/sink.ts';
import type { Runtime } from '../runtime.ts';
import { decide, maySteer, moveTo, noteUsage, onForced, steer, tick } from './steer.ts';

export type Operator = '&&' | '||' | '??';

/** A left operand that was forced to skip the right one. A stand-in takes it past the operator, to the next probe. */
const skipped = { isPending: false, value: undefined as unknown };
const { outcomes } = counting;

let mutated = -1;

function kept(value: unknown): unknown {
  if (!skipped.isPending) return value;
  skipped.isPending = false;
  return skipped.value;
}

function judge(counter: number, outcome: boolean): boolean {
  const decided = decide(counter, outcome);
  outcomes.counters[decided ? counter : counter + 1]++;
  return decided;
}

/** In a condition the stand-in stays, as it has the forced outcome. */
function tested(value: unknown): unknown {
  skipped.isPending = false;
  return value;
}

function left(given: unknown, counter: number, operator: Operator): unknown {
  const isStandIn = skipped.isPending;
  const outcome = operator === '??' ? given !== undefined && given !== null : !!given;
  const value = kept(given);
  const decided = judge(counter, outcome);
  if (decided === outcome && !isStandIn) return value;
  skipped.isPending = decided !== (operator === '&&');
  skipped.value = value;
  return decided || (operator === '??' ? undefined : false);
}

const probes = Object.assign(counting, {
  tick,
  /** Whether a mutant of this mutation point is on; `variant` then says which. */
  mutates(counter: number): boolean {
    outcomes.counters[counter]++;
    return counter === mutated;
  },
  variant: 0,
  kept,
  tested,
  left,
  test: (value: unknown, counter: number): boolean => judge(counter, !!value),
  /** The object of `object[key] ||= value`, which reads and writes it once each. */
  holder(object: unknown, counter: number, operator: Operator): unknown {
    if (!maySteer(counter) || !isObject(object)) return object;
    const target = object as Record<PropertyKey, unknown>;
    return new SafeProxy(
      {},
      {
        get: (_, key) => left(target[key], counter, operator),
        set: (_, key, value) => ((target[key] = value), true),
      },
    );
  },
  /** A `switch` compares `true` with what each `label` gives. That takes the subject first, and then puts it back. */
  subject: undefined as unknown,
  on(subject: unknown): true {
    probes.subject = subject;
    return true;
  },
  label(subject: unknown, value: unknown, counter: number): boolean {
    probes.subject = subject;
    return judge(counter, subject === value);
  },
});

export type SwitchProbe = keyof typeof probes;

const texts = new SafeMap<string, string>();

function originalText(_: unknown, text: string): string {
  if (indexOf(text, RUNTIME) < 0) return text;
  if (!texts.has(text)) texts.set(text, host.originalOf(text) ?? text);
  return texts.get(text)!;
}

export function disguise(functionPrototype: object): void {
  disguiseFunctionText(functionPrototype, originalText);
}

/** @startup */
export function install(given: Host): Runtime {
  const runtime = startCounting(given);
  disguise(Function.prototype);
  onForced(() => noticeNextStatement((counter) => note({ type: 'followed', counter })));
  const finish = (): void => {
    noteUsage();
    runtime.finish();
  };
  const start: typeof steer = (steering, thread) => {
    mutated = steering?.mutant?.[0] ?? -1;
    probes.variant = steering?.mutant?.[1] ?? 0;
    steer(steering, thread);
  };
  return { ...runtime, finish, steerer: { steer: start, moveTo } };
}
