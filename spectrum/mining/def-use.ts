// Santelices, Jones, Yu and Harrold 2009: a spectrum over pairs of a definition and its use, in place of statements.
import { plural } from '../../support/wording.ts';
import type { Formula } from '../formulas.ts';
import { spectrumOf } from '../matrix.ts';
import { scoreBy, type Scores } from '../scores.ts';
import type { Run } from './run.ts';

/** A pair is one number, so that it can take the place of a statement's index. */
const BASE = 2 ** 26;

/** A statement takes its best pair, at either end. */
export function defUse(runs: Run[], formula: Formula): Scores {
  const rows = runs.map(({ failed, events }) => {
    const pairs = new Set(
      events().flatMap(({ index, definitions }) => definitions().map((from) => from * BASE + index)),
    );
    return { name: '', failed, covered: () => [...pairs] };
  });
  const spectrum = spectrumOf(rows);
  const scores: Scores = new Map();
  for (const [pair, { score }] of scoreBy(formula, spectrum)) {
    const { ef, ep } = spectrum.get(pair)!;
    const reason = `a value that it makes or uses takes the same way in ${ef} failing and ${plural(ep, 'passing test')}`;
    for (const index of [Math.floor(pair / BASE), pair % BASE])
      if (score > (scores.get(index)?.score ?? -Infinity)) scores.set(index, { score, reason });
  }
  return scores;
}
