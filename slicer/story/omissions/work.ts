// Tells work that ran beside a read, such as a timer's or that of a call with no `await`, from the reader's own.
import type { StepId } from '../../../trace/format.ts';
import { framesOf } from '../../../trace/frames.ts';
import type { Calls } from '../../../trace/frames/calls.ts';
import type { Located } from '../../../trace/trace.ts';
import type { Read } from './accesses.ts';
import type { Steps } from './steps.ts';

/** A runner calls what these are given in an order of its own. */
const DECLARES = /(?:^|\.)(?:[fx]?(?:it|test|describe)|suite|teardown|(?:before|after)(?:Each|All)?)\b/;
const LONGEST_CHAIN = 200;

/** A step, the step that called its function or handed that over to be called later, and so on. */
function callersOf(calls: Calls, from: StepId): StepId[] {
  const chain: StepId[] = [];
  for (let step = from; step !== 0 && chain.length < LONGEST_CHAIN; step = calls.callOf(calls.frameOf(chain.at(-1)!)))
    for (const caller of calls.stackAt(step)) if (chain.push(caller) >= LONGEST_CHAIN) break;
  return chain;
}

/** What runs in no test may belong to any. */
export function isSameTest({ recording, stream }: Steps, one: StepId, other: StepId): boolean {
  const testAt = recording.testsAlong(stream);
  const [first, second] = [Math.min(one, other), Math.max(one, other)].map((step) => testAt(step)?.test);
  return first === undefined || second === undefined || first === second;
}

/** The call before a read that has started the work which a step belongs to; 0 if that is the reader's own work. */
export function startOfOtherWork(steps: Steps, read: StepId, step: StepId): StepId {
  const calls = framesOf(steps.recording).callsIn(steps.stream);
  const readers = callersOf(calls, steps.stream.ownStep(read));
  const chain = callersOf(calls, step);
  const index = chain.findIndex((each, i) => i > 0 && each < read);
  if (index < 0 || DECLARES.test(steps.targetOf(chain[index]))) return 0;
  // Another run of one of the reader's functions, as for the next request or tick, is not what it was waiting for.
  const bodies = new Set(readers.map((each) => calls.body[calls.frameOf(each)]));
  const work = calls.frameOf(chain[index - 1]);
  // A call that began before the read and is still on the stack after it has been running the reader too.
  const isCalled = step > read && [...calls.stackAt(chain[index - 1])].length > 1;
  return bodies.has(calls.body[work]) || isCalled || !isSameTest(steps, read, chain[index]) ? 0 : chain[index];
}

export function describeRead(steps: Steps, { step, text, value }: Read, toldAt: Located): string {
  return `${steps.placeOf(step, toldAt)} had read ${text}${value ? ` as ${steps.preview(value)}` : ''}`;
}
