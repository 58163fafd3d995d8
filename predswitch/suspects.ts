// One loop near the failure may have thousands of instances, and would keep all other predicates from their turn.
import type { Instance } from '../slicer/criteria/instances.ts';
import { outcomeOf } from '../slicer/explain/describe.ts';
import { FORMULAS } from '../spectrum/formulas.ts';
import { groupBy } from '../support/maps.ts';
import { testsThatHad, testsThatRan, type Coverage } from '../trace/coverage.ts';

/** Most searches end within so many of the nearest instances. */
const NEAREST = 16;

/** Ochiai, over the tests in which the predicate had this outcome. */
function suspicionOf({ located, stream, step }: Instance, coverage: Coverage): number {
  const outcome = outcomeOf(located, stream, step);
  const counts = outcome === undefined ? testsThatRan(coverage, located) : testsThatHad(coverage, located, outcome);
  const { failing: ef = 0, passing: ep = 0 } = counts ?? {};
  return ef && FORMULAS.get('ochiai')!({ ef, ep, nf: coverage.tests.failing - ef, np: coverage.tests.passing - ep });
}

/**
 * Takes instances by distance. After the nearest come the nearest and the farthest of each outcome of each predicate
 * outside the tests, the most suspect outcome first, and then all the others.
 */
export function withSuspectsEarly(instances: Instance[], coverage: Coverage): Instance[] {
  const rest = instances
    .slice(NEAREST)
    .filter(({ located }) => !coverage.testFiles.includes((located.asRun ?? located).file.path));
  const outcomes = groupBy(rest, ({ located, stream, step }) => `${located.id} ${outcomeOf(located, stream, step)}`);
  const ends = [...outcomes.values()]
    .map((own) => ({ own, suspicion: suspicionOf(own[0], coverage) }))
    .sort((a, b) => b.suspicion - a.suspicion)
    .flatMap(({ own }) => [own[0], own.at(-1)!]);
  return [...new Set([...instances.slice(0, NEAREST), ...ends, ...instances])];
}
