// Scores from what re-runs have shown about some failing tests.
import { describeMutant } from '../../mutation/scores.ts';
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

/** The share of a statement's mutants that fix a failing test, as in MUSE. One lucky mutant says less than many. */
export function fixingShare(group: FailingTest[], { tried, repeated }: Evidence): Scores {
  const tests = group.filter(({ test }) => repeated.has(test));
  const scores: Scores = new Map();
  for (const [index, { trials }] of tried) {
    const fixed = trials.map(({ effects }) => tests.filter(({ test }) => effects.get(test) === 'fixed').length);
    const count = fixed.filter(Boolean).length;
    if (count === 0) continue;
    scores.set(index, {
      score: fixed.reduce((a, b) => a + b) / tests.length / trials.length,
      reason: count > 1 ? `${count} of its ${trials.length} mutants fix a failing test` : undefined,
    });
  }
  return scores;
}
