// Picks some of a statement's mutants, the same ones for the same seed.
import { createHash } from 'node:crypto';
import { groupBy } from '../support/maps.ts';
import type { Mutant } from './trials.ts';

/** Each operator has a turn before any has a second, so that many wrong variables do not crowd out one deletion. */
export function sample(mutants: Mutant[], most: number, seed: number): Mutant[] {
  // Counters depend on the order in which files were loaded, and so cannot be part of the lot.
  const lotOf = ({ source, span, text }: Mutant): string =>
    createHash('sha256').update(`${seed} ${source.path} ${span} ${text}`).digest('hex');
  const drawn = mutants.map((mutant) => ({ mutant, lot: lotOf(mutant) })).sort((a, b) => (a.lot < b.lot ? -1 : 1));
  const turns = [...groupBy(drawn, ({ mutant }) => mutant.operator).values()].flatMap((own) =>
    own.map(({ mutant }, turn) => ({ mutant, turn })),
  );
  return turns
    .sort((a, b) => a.turn - b.turn)
    .slice(0, most)
    .map(({ mutant }) => mutant);
}
