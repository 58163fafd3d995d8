// Signals from what the tests ran: how particular a statement, its branches and its function are to some failures.
import { FORMULAS } from '../../spectrum/formulas.ts';
import { spectrumOf } from '../../spectrum/matrix.ts';
import type { Scores } from '../../spectrum/scores.ts';
import { groupBy } from '../../support/maps.ts';
import { clip, plural } from '../../support/wording.ts';
import { tallyCounters } from '../../trace/tests/tally.ts';
import type { CitingScores, Evidence, FailingTest } from '../evidence.ts';

const TEXT_WIDTH = 40;

/** Its logarithm, so that a statement which is twice as particular gains the same at any level. */
const suspicion = (ef: number, ep: number, { length }: FailingTest[]): number =>
  Math.log(FORMULAS.get('ochiai')!({ ef, ep, nf: length - ef, np: 0 }));

export function byStatement(group: FailingTest[], { spectrum }: Evidence): Scores {
  const own = spectrumOf(group.map(({ row }) => row));
  return new Map([...own].map(([index, { ef }]) => [index, { score: suspicion(ef, spectrum.get(index)!.ep, group) }]));
}

/** An omission has no statement of its own, but often an outcome that few passing tests have. */
export function byBranch(group: FailingTest[], evidence: Evidence): CitingScores {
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

/** A fault is often beside the code that handles an unusual input, and not in it. */
export function byFunction(group: FailingTest[], evidence: Evidence): Scores {
  const own = byBranch(group, evidence);
  const ran = [...own.keys()].map((index) => evidence.statements.all[index]);
  const functions = groupBy(ran, ({ file, function: home }) => `${home?.line}:${home?.column}:${file.path}`);
  const bestOf = new Map(
    [...functions.values()].map((members) => [
      members,
      members.reduce((best, { index }) => Math.max(best, own.get(index)!.score), -Infinity),
    ]),
  );
  const top = [...bestOf.values()].reduce((a, b) => Math.max(a, b), -Infinity);
  const isTelling = [...bestOf.values()].some((score) => score < top);
  return new Map(
    [...bestOf].flatMap(([members, score]) =>
      members.map(({ index, function: home }) => {
        const isNews = home && isTelling && score === top && own.get(index)!.score < top;
        return [
          index,
          { score, reason: isNews ? 'in the function that is most particular to the failure' : undefined },
        ] as const;
      }),
    ),
  );
}
