// Scores from what re-runs have shown about some failing tests.
import { describeMutant, isClean } from '../../mutation/scores.ts';
import type { Trial } from '../../mutation/trials.ts';
import type { Scores } from '../../spectrum/scores.ts';
import { clip, ordinal, plural } from '../../support/wording.ts';
import { someOf, type CitingScores, type Evidence, type FailingTest } from '../evidence.ts';

const TEXT_WIDTH = 40;

/** Zhang, Gupta and Gupta 2006: the share of the tests that pass if one evaluation in the statement is flipped. */
export function criticalPredicates(group: FailingTest[], { tried, repeated, failing }: Evidence): CitingScores {
  const tests = group.filter(({ test }) => repeated.has(test));
  const scores: CitingScores = new Map();
  for (const [index, { flips }] of tried) {
    const critical = tests.flatMap(({ test }) => flips.get(test) ?? []);
    if (critical.length === 0) continue;
    const [{ instance, original }] = critical;
    const { file, site } = instance.located;
    const text = `\`${clip(file.quote(site.span), TEXT_WIDTH)}\``;
    const flip = critical.length === 1 ? `the ${ordinal(instance.number)} ${text} to ${!original}` : `one ${text}`;
    scores.set(index, {
      score: critical.length / tests.length,
      reason: `flipping ${flip} fixes ${someOf(critical.length, failing.length)}`,
      citation: { path: file.path, span: site.span, outcome: original },
    });
  }
  return scores;
}

function harmOf({ broken, ran, reaching }: Trial): string {
  if (broken === 0) return 'and breaks no test';
  return `but breaks ${ran < reaching ? 'at least ' : ''}${plural(broken, 'other')}`;
}

/** For the best mutant, Ochiai over the tests whose verdict it changes. */
export function fixingMutants(group: FailingTest[], { tried, repeated, failing }: Evidence): CitingScores {
  const tests = group.filter(({ test }) => repeated.has(test));
  const scores: CitingScores = new Map();
  for (const [index, { trials }] of tried) {
    for (const trial of trials.filter(({ broken, ran, reaching }) => broken > 0 || ran === reaching)) {
      const fixed = tests.filter(({ test }) => trial.effects.get(test) === 'fixed').length;
      const { operator, source, span } = trial.mutant;
      const score = fixed / Math.sqrt(tests.length * (fixed + trial.broken)) || 0;
      if (score > (scores.get(index)?.score ?? 0))
        scores.set(index, {
          score,
          reason: `${describeMutant(trial.mutant)} fixes ${someOf(fixed, failing.length)}, ${harmOf(trial)}`,
          citation: operator === 'deletion' ? undefined : { path: source.path, span },
        });
    }
  }
  return scores;
}

/** The statements with a mutant that mends a test and breaks none share 1, as of several such fixes most are luck. */
export function soleFixes(group: FailingTest[], { tried }: Evidence): Scores {
  const mends = (trial: Trial): boolean =>
    isClean(trial) && group.some(({ test }) => trial.effects.get(test) === 'fixed');
  const indexes = [...tried].flatMap(([index, { trials }]) => (trials.some(mends) ? index : []));
  return new Map(indexes.map((index) => [index, { score: 1 / indexes.length }]));
}

/** 1 for a statement whose predicates have been flipped to no avail. */
export function innocentPredicates(group: FailingTest[], { tried, statements }: Evidence): Scores {
  const deciding = new Set(statements.predicates.map(({ statement }) => statement.index));
  const scores: Scores = new Map();
  for (const [index, { flips }] of tried) {
    const tests = deciding.has(index) ? group.filter(({ test }) => flips.has(test)) : [];
    if (tests.length > 0 && tests.every(({ test }) => flips.get(test) === undefined)) scores.set(index, { score: 1 });
  }
  return scores;
}
