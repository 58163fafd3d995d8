// Signals from what the tests ran: how particular a statement, its branches and its function are to some failures.
import { totalsOf } from '../../runners/rerun/outcome.ts';
import { FORMULAS } from '../../spectrum/formulas.ts';
import { coveredBy, spectrumOf } from '../../spectrum/matrix.ts';
import type { Scores } from '../../spectrum/scores.ts';
import type { Statement } from '../../spectrum/statements.ts';
import { getOrInsert, groupBy } from '../../support/maps.ts';
import { spread } from '../../support/spread.ts';
import { clip, plural } from '../../support/wording.ts';
import { tallyCounters } from '../../trace/tests/tally.ts';
import type { CitingScores, Evidence, FailingTest } from '../evidence.ts';

const TEXT_WIDTH = 40;
const MOST_COUNTED = 5;

/** Its logarithm, so that a statement which is twice as particular gains the same at any level. */
const suspicion = (ef: number, ep: number, { length }: FailingTest[]): number =>
  Math.log(FORMULAS.get('ochiai')!({ ef, ep, nf: length - ef, np: 0 }));

export function byStatement(group: FailingTest[], { spectrum }: Evidence): Scores {
  const own = spectrumOf(group.map(({ row }) => row));
  return new Map([...own].map(([index, { ef }]) => [index, { score: suspicion(ef, spectrum.get(index)!.ep, group) }]));
}

const branches = new WeakMap<FailingTest[], CitingScores>();

/** An omission has no statement of its own, but often an outcome that few passing tests have. */
export const byBranch = (group: FailingTest[], evidence: Evidence): CitingScores =>
  getOrInsert(branches, group, () => branchScores(group, evidence));

function branchScores(group: FailingTest[], evidence: Evidence): CitingScores {
  const { statements, outcomes, rows, failing } = evidence;
  const scores: CitingScores = byStatement(group, evidence);
  const own = [...tallyCounters(group.map(({ row }) => row.counts))].sort(([a], [b]) => a - b);
  for (const [at, ef] of own) {
    const predicate = statements.predicateByCounter.get(at);
    if (predicate === undefined) continue;
    const { statement, counter, text } = predicate;
    const ep = outcomes.get(at)?.ep ?? 0;
    if (suspicion(ef, ep, group) <= (scores.get(statement.index)?.score ?? Infinity)) continue;
    const whose = failing.length === 1 ? 'the failing test' : `${ef} failing`;
    const reason = `\`${clip(text, TEXT_WIDTH)}\` is ${at === counter} in ${whose}, and in ${ep} of ${plural(rows.length - failing.length, 'passing test')}`;
    scores.set(statement.index, {
      score: suspicion(ef, ep, group),
      reason,
      citation: { counter, outcome: at === counter },
    });
  }
  return scores;
}

/** The scores of one failure may all be high and those of another all low, but their order means the same. */
export function byRarity(group: FailingTest[], evidence: Evidence): CitingScores {
  const own = byBranch(group, evidence);
  const sorted = [...own.values()].map(({ score }) => score).sort((a, b) => b - a);
  const places = new Map(sorted.map((score, i) => [score, i + 1]));
  return new Map([...own].map(([index, each]) => [index, { ...each, score: -Math.log(places.get(each.score)!) }]));
}

/** The statements that a group has run, by function and in the order of the text. */
export function functionsOf(group: FailingTest[], { statements }: Evidence): Statement[][] {
  const ran = coveredBy(group.map(({ row }) => row)).map((index) => statements.all[index]);
  const functions = groupBy(ran, ({ file, function: home }) => `${home?.line}:${home?.column}:${file.path}`);
  return [...functions.values()].map((members) => members.sort((a, b) => a.span[0] - b.span[0]));
}

/** A fault is often not in the code that handles an unusual input, but in what follows it and is not ready for that. */
export function byFunction(group: FailingTest[], evidence: Evidence): Scores {
  const own = byBranch(group, evidence);
  const top = [...own.values()].reduce((most, { score }) => Math.max(most, score), -Infinity);
  const scores: Scores = new Map();
  for (const members of functionsOf(group, evidence)) {
    let score = -Infinity;
    for (const { index, function: home } of members) {
      score = Math.max(score, own.get(index)!.score);
      const isNews = home && score === top && own.get(index)!.score < top;
      scores.set(index, {
        score,
        reason: isNews ? 'after the code that is most particular to the failure' : undefined,
      });
    }
  }
  return scores;
}

/** The logarithm of the share of the group's tests that run it. One fault is run by all the tests that it fails. */
export function byShare(group: FailingTest[]): Scores {
  const own = spectrumOf(group.map(({ row }) => row));
  return new Map([...own].map(([index, { ef }]) => [index, { score: Math.log(ef / group.length) }]));
}

/** The logarithm of how often a test runs it, as each time is a chance to go wrong. It lacks what runs only before the tests. */
export function byRepetition(group: FailingTest[], { statements }: Evidence): Scores {
  const tests = spread(group, MOST_COUNTED);
  const scores: Scores = new Map();
  for (const [counter, count] of tests.flatMap(({ test }) => [...totalsOf(test.early.counts)])) {
    const index = statements.byCounter[counter]?.index;
    if (index !== undefined)
      scores.set(index, { score: (scores.get(index)?.score ?? 0) + Math.log(count) / tests.length });
  }
  return scores;
}
