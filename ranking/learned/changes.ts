// What changes since a commit do to the chances that the signals give.
import type { Scores } from '../../spectrum/scores.ts';
import type { Role } from '../changed.ts';
import type { ChangeEvidence, CitingScores, FailingTest } from '../evidence.ts';

/** The chance, before any other evidence, that the fault is in changed code and not just anywhere. */
const IN_CHANGES = { uncommitted: 0.5, since: 0.9 };
/** The chance that it is in or around the hunks without which the tests pass. A change may also expose an older fault. */
const IN_CULPRITS = 0.95;
/** How much a statement counts among the changed ones. */
const SHARES: Record<Role, number> = { inside: 1, gap: 1, bypassed: 1, beside: 0.02 };

const sumOf = (values: Iterable<number>): number => [...values].reduce((sum, each) => sum + each, 0);

function normalised(odds: [number, number][]): Map<number, number> {
  const total = sumOf(odds.map(([, each]) => each));
  return new Map(odds.map(([index, each]) => [index, each / total]));
}

function reasonsOf({ ref }: ChangeEvidence, areCulprits: boolean): Record<Role, string | undefined> {
  const change = areCulprits
    ? 'a change that the failure needs'
    : ref
      ? `a change since ${ref}`
      : 'an uncommitted change';
  return {
    inside: `in ${change}`,
    gap: `next to code that was removed in ${change}`,
    bypassed: 'new, and runs only with a change that the failure needs',
    beside: areCulprits ? `next to ${change}` : undefined,
  };
}

/** The parts of statements in the changes that bear on some tests, as scores. `isRun` tells what those tests have run. */
export function changeScores(
  group: FailingTest[],
  changes: ChangeEvidence,
  isRun: (index: number) => boolean,
): { scores: Scores; areCulprits: boolean } {
  const culprits = group
    .flatMap(({ test }) => [...(changes.culprits.get(test) ?? [])])
    .filter(([index]) => isRun(index));
  const areCulprits = culprits.length > 0;
  const isOlder = group.every(({ test }) => changes.failedBefore.has(test));
  const parts = areCulprits ? culprits : isOlder ? [] : [...changes.parts].filter(([index]) => isRun(index));
  const reasons = reasonsOf(changes, areCulprits);
  const scores: CitingScores = new Map();
  for (const [index, { role, place }] of parts)
    if (SHARES[role] > (scores.get(index)?.score ?? 0))
      scores.set(index, { score: SHARES[role], reason: reasons[role], citation: place });
  return { scores, areCulprits };
}

/**
 * That code has changed is a prior, which other evidence can outweigh. That the tests pass without it is an experiment,
 * so the other evidence only shares out the chance among those statements.
 */
export function withChanges(
  chances: Map<number, number>,
  group: FailingTest[],
  changes: ChangeEvidence | undefined,
): { chances: Map<number, number>; scores: Scores } {
  if (changes === undefined) return { chances, scores: new Map() };
  const { scores, areCulprits } = changeScores(group, changes, (index) => chances.has(index));
  const shareOf = (index: number): number => scores.get(index)?.score ?? 0;
  if (areCulprits) {
    const within = normalised([...scores.keys()].map((index) => [index, chances.get(index)! * shareOf(index)]));
    const mixed = (index: number, chance: number): number =>
      IN_CULPRITS * (within.get(index) ?? 0) + (1 - IN_CULPRITS) * chance;
    return { chances: new Map([...chances].map(([index, chance]) => [index, mixed(index, chance)])), scores };
  }
  const prior = IN_CHANGES[changes.ref === undefined ? 'uncommitted' : 'since'];
  const changed = Math.max(sumOf([...scores.keys()].map(shareOf)), 1);
  const priorOf = (index: number): number => (1 - prior) / chances.size + (prior * shareOf(index)) / changed;
  return { chances: normalised([...chances].map(([index, chance]) => [index, chance * priorOf(index)])), scores };
}
