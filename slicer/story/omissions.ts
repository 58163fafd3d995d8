// What did not happen to a value. No step stands for that, so it is found by looking around the steps that did.
import type { StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Finding } from '../criteria/criterion.ts';
import { lateWrites } from './omissions/late-write.ts';
import { missingAwaits } from './omissions/no-await.ts';
import { missingReturns } from './omissions/no-return.ts';
import { Surroundings, type Omission } from './omissions/surroundings.ts';
import { usedUpIterators } from './omissions/used-up.ts';

export type { Omission };

/**
 * `flow` holds the steps that the value has come through, from the criterion back. The kinds that are most surely a
 * fault come first, and a site is told once.
 */
export function omissionsIn(recording: Recording, finding: Finding, flow: StepId[]): Omission[] {
  const around = new Surroundings(recording, finding, flow);
  const all = [missingAwaits, usedUpIterators, missingReturns, lateWrites].flatMap((find) => find(around));
  return all.filter(
    (each, i) => !each.located.site.isMadeUp && all.findIndex((first) => first.located === each.located) === i,
  );
}
