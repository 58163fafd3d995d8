// Flips one instance after another, until the run succeeds.
import { inOrder, type Budget } from '../runners/rerun/budget.ts';
import type { Instance } from '../slicer/instances.ts';
import type { Candidates } from './candidates.ts';
import { flipperOf, type Confirmed, type Flipping } from './flipper.ts';
import { forcingOf } from './forces.ts';
import type { Searched } from './result.ts';

export interface Hit extends Confirmed {
  instance: Instance;
}

export interface Search extends Omit<Flipping, 'assertion'> {
  candidates: Candidates;
  budget: Budget;
  findsAll: boolean;
  onTried?(tried: number): void;
}

export interface Findings extends Pick<Searched, 'tried' | 'total' | 'ending' | 'outcomes'> {
  hits: Hit[];
}

export async function search(how: Search): Promise<Findings> {
  const { engine, candidates, budget, findsAll } = how;
  const { lanes } = engine;
  const { attempt, confirm } = await flipperOf({ ...how, assertion: candidates.assertion });
  const found: Findings = { hits: [], tried: 0, total: candidates.instances.length, ending: 'exhausted', outcomes: {} };
  await inOrder(
    candidates.instances,
    { width: lanes.count, mayStart: () => !budget.isSpent && !lanes.isInterrupted },
    (instance) => {
      budget.runs--;
      return attempt(forcingOf(instance, 'flip'));
    },
    async ({ outcome, mayBeCritical }, instance) => {
      const hit = mayBeCritical ? await confirm(forcingOf(instance, 'flip')) : undefined;
      if (lanes.isInterrupted) return false;
      found.tried++;
      how.onTried?.(found.tried);
      found.outcomes[outcome] = (found.outcomes[outcome] ?? 0) + 1;
      if (hit === 'flaky') Object.assign(found, { hits: [], ending: 'flaky' });
      else if (hit !== undefined && found.hits.push({ ...hit, instance }) && !findsAll) found.ending = 'found';
      return found.ending === 'exhausted';
    },
  );
  if (found.ending === 'exhausted' && found.tried < found.total)
    found.ending = lanes.isInterrupted ? 'interrupted' : 'budget';
  return found;
}
