// The techniques that score statements by what their mutants do to the tests.
import { scaled, type Scores } from '../spectrum/scores.ts';
import { groupBy } from '../support/maps.ts';
import { clip, plural } from '../support/wording.ts';
import type { Effect, Mutant, Trial } from './trials.ts';

const TEXT_WIDTH = 32;

export const countOf = ({ effects }: Trial, ...wanted: Effect[]): number =>
  [...effects.values()].filter((effect) => wanted.includes(effect)).length;

export const isKilled = (trial: Trial): boolean => countOf(trial, 'same') < trial.effects.size;

/** Whether it fixes some failing test, and is known to break no passing one. */
export const isClean = (trial: Trial): boolean =>
  countOf(trial, 'fixed') > 0 && trial.broken === 0 && trial.ran === trial.reaching;

/** As the subject of a sentence. */
export function describeMutant({ operator, source, span, text }: Mutant): string {
  const quote = (code: string): string => `\`${clip(code.replace(/\s+/g, ' '), TEXT_WIDTH)}\``;
  return operator === 'deletion'
    ? 'deleting it'
    : `changing ${quote(source.text.slice(...span))} to ${text === '' ? 'nothing' : quote(text)}`;
}

const byStatement = (trials: Trial[]): [number, Trial[]][] => [...groupBy(trials, ({ mutant }) => mutant.within.index)];

/** Papadakis and Le Traon 2015: Ochiai over the tests whose result a mutant changes. `failing` is how many were run. */
export function metallaxis(trials: Trial[], failing: number): Scores {
  const changedBy = (trial: Trial): number => trial.effects.size - countOf(trial, 'same');
  const scoreOf = (trial: Trial): number =>
    changedBy(trial) / Math.sqrt(failing * (changedBy(trial) + trial.broken)) || 0;
  return new Map(
    byStatement(trials).map(([index, own]) => {
      const best = own.reduce((a, b) => (scoreOf(b) > scoreOf(a) ? b : a));
      const counts = `${changedBy(best)} of ${failing} failing and ${plural(best.broken, 'passing test')}`;
      return [
        index,
        {
          score: scoreOf(best),
          reason: isKilled(best) ? `${describeMutant(best.mutant)} changes the result of ${counts}` : undefined,
        },
      ];
    }),
  );
}

/** Moon, Kim, Kim and Yoo 2014. A broken test weighs so much that, over all mutants, those cancel the mended ones. */
export function muse(trials: Trial[]): Scores {
  const sum = (some: Trial[], of: (trial: Trial) => number): number =>
    some.reduce((total, trial) => total + of(trial), 0);
  const mendedBy = (some: Trial[]): number => sum(some, (trial) => countOf(trial, 'fixed'));
  const brokenBy = (some: Trial[]): number => sum(some, ({ broken }) => broken);
  const weight = mendedBy(trials) / (brokenBy(trials) || 1);
  return new Map(
    byStatement(trials).map(([index, own]) => {
      const [mended, broken] = [mendedBy(own), brokenBy(own)];
      const reason = `over its ${plural(own.length, 'mutant')}, a failing test passes ${plural(mended, 'time')}, and a passing one fails ${plural(broken, 'time')}`;
      return [index, { score: (mended - weight * broken) / own.length, reason: mended > 0 ? reason : undefined }];
    }),
  );
}

/** Hong, Lee, Kwak, Jeon, Ko, Kim and Kim 2015. A statement without mutants has a MUSE score of 0. */
export function hybridMuse(trials: Trial[], spectrum: Scores): Scores {
  const own = muse(trials);
  const [mutation, coverage] = [
    new Map([...spectrum.keys()].map((index) => [index, own.get(index) ?? { score: 0 }])),
    spectrum,
  ].map(scaled);
  return new Map(
    [...coverage].map(([index, share]) => [
      index,
      { score: share + mutation.get(index)!, reason: own.get(index)?.reason },
    ]),
  );
}
