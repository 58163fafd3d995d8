// Tells independent faults apart: failing tests go together if they point at the same statements.
import { isClean } from '../../mutation/scores.ts';
import type { Evidence, FailingTest } from '../evidence.ts';

/** Two tests are alike if this much of their suspicion falls on the same statements. */
const OVERLAP = 0.2;

function overlapOf(a: Map<number, number>, b: Map<number, number>): number {
  let sum = 0;
  for (const [index, chance] of a) sum += Math.min(chance, b.get(index) ?? 0);
  return sum;
}

/** `chancesOf` gives each statement's chance of being the fault behind one test. */
export function groupsOf(
  failing: FailingTest[],
  chancesOf: (test: FailingTest) => Map<number, number>,
): FailingTest[][] {
  const groups: { first: Map<number, number>; members: FailingTest[] }[] = [];
  for (const each of failing) {
    const chances = chancesOf(each);
    const overlaps = groups.map(({ first }) => overlapOf(first, chances));
    const best = Math.max(OVERLAP, ...overlaps);
    const group = groups[overlaps.indexOf(best)];
    if (group === undefined) groups.push({ first: chances, members: [each] });
    else group.members.push(each);
  }
  return groups.map(({ members }) => members);
}

/** Tests that one mutant fixes, while it breaks none, have one fault after all. */
export function joined(groups: FailingTest[][], { tried }: Evidence): FailingTest[][] {
  const clean = [...tried.values()].flatMap(({ trials }) => trials.filter(isClean));
  return clean.reduce((sofar, { effects }) => {
    const fixed = sofar.filter((group) => group.some(({ test }) => effects.get(test) === 'fixed'));
    if (fixed.length < 2) return sofar;
    return sofar.flatMap((group) => (group === fixed[0] ? [fixed.flat()] : fixed.includes(group) ? [] : [group]));
  }, groups);
}
