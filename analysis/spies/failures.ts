// What a failed assertion about a spy is sliced from.
import { presenceOf, type Origin, type StepId } from '../../trace/format.ts';
import type { Blame, MissedCalls } from '../../trace/test-notes.ts';
import type { SpyAssertions } from '../calls/assertions.ts';
import type { Operand } from '../calls/operand.ts';
import { host } from '../host.ts';
import { append, indexOf, lastIndexOf, sliceText, startsWith } from '../intrinsics.ts';
import { derive, governed, join, siteOf, wordsLogged } from '../record/steps.ts';
import { logValue } from '../record/values.ts';
import { consult, consulted, handleOf, type Handle } from './records.ts';
import { everythingIn, verdictOf } from './verdicts.ts';

/** How the assertion's library was loaded and set up is no cause, so only the presence of its call counts. */
function keep(step: StepId, { value, origin }: Operand): StepId {
  const kept = derive(presenceOf(step), origin);
  logValue(kept, value, true);
  return kept;
}

/** The calls of the subject, and of any other spy that it is compared with. */
export function callsBehind({ spy, call }: Handle, given: Operand[]): Origin {
  let origin = call === undefined ? join(everythingIn(spy.calls), spy.count) : everythingIn([call]);
  for (let i = 0; i < given.length; i++) origin = join(origin, handleOf(given[i].value)?.spy.count ?? 0);
  return origin;
}

/** The matcher's own words come after the last call in its chain. */
const chainIn = (text = ''): string => `.${sliceText(text, lastIndexOf(text, ')') + 1)}`;

function blameSpy(
  step: StepId,
  handle: Handle | undefined,
  text: () => string | undefined,
  given: Operand[],
): Blame | undefined {
  if (handle === undefined) return undefined;
  consult(handle.spy);
  const verdict = verdictOf(handle, chainIn(text()), given);
  if (verdict === undefined) return undefined;
  const { path, keys, lacks } = verdict;
  const actual = keep(step, verdict.actual);
  const expected = verdict.expected && keep(step, verdict.expected);
  return { step, actual, expected, compares: true, keys, lacks, path: handle.call === undefined ? path : undefined };
}

/** Whether the failure depends on a spy's missing calls is for the slicer to find. */
function missedCalls(from: StepId): MissedCalls[] | undefined {
  const all: MissedCalls[] = [];
  for (let i = 0; i < consulted.spies.length; i++) {
    const { callee, made, missing, perhapsMissing, place, askedAt } = consulted.spies[i];
    if (askedAt < from) continue;
    const spy = keep(governed(0), { value: callee, origin: 0 });
    append(all, { spy, name: place?.key, made, missing, perhapsMissing, during: [from, wordsLogged()] });
  }
  return all.length === 0 ? undefined : all;
}

export const spyAssertions: SpyAssertions = {
  blameMatcher: ({ step, site }, subject, given) => blameSpy(step, handleOf(subject), () => host.quoteOf(site), given),
  blameGetter(access, subject) {
    const ofExpect = handleOf(subject);
    if (ofExpect === undefined && consulted.byShould === undefined) return undefined;
    const text = host.textOf(siteOf(access)) ?? '';
    const ofShould = indexOf(text, '.should.') < 0 ? undefined : handleOf(consulted.byShould?.callee);
    return blameSpy(access, startsWith(text, 'expect') ? ofExpect : ofShould, () => text, []);
  },
  takeShould() {
    const value = consulted.byShould?.callee;
    consulted.byShould = undefined;
    return value && { value, origin: 0 };
  },
  callsOf(subject, other) {
    const handle = handleOf(subject);
    return handle === undefined ? 0 : callsBehind(handle, other === undefined ? [] : [other]);
  },
  missedCalls,
};
