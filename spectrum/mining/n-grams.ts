// Nessa, Abedin, Wong, Khan and Qi 2008: association rules over runs of consecutive blocks, so that their order counts.
import { getOrInsert } from '../../support/maps.ts';
import { percent } from '../../support/wording.ts';
import type { Scores } from '../scores.ts';
import type { Run } from './run.ts';

const LONGEST = 3;
/** An n-gram must occur in this share of the failing tests. */
const LEAST_SUPPORT = 0.5;

/** A block ends with a statement that decides something. */
function blocksOf(run: Run): number[][] {
  const blocks: number[][] = [[]];
  for (const { index, outcome } of run.events()) {
    if (blocks.at(-1)!.at(-1) !== index) blocks.at(-1)!.push(index);
    if (outcome !== undefined) blocks.push([]);
  }
  return blocks.filter(({ length }) => length > 0);
}

export function nGrams(runs: Run[]): Scores {
  const failing = runs.filter(({ failed }) => failed);
  const ids = new Map<string, number>();
  const counts = new Map<string, { blocks: number[][]; failed: number; all: number; last?: Run }>();
  // Only what failing tests have can be suspect, so they come first.
  for (const run of [...failing, ...runs.filter(({ failed }) => !failed)]) {
    const blocks = blocksOf(run);
    const numbered = blocks.map((block) => getOrInsert(ids, block.join(), () => ids.size));
    for (let start = 0; start < blocks.length; start++)
      for (let end = start + 1; end <= Math.min(start + LONGEST, blocks.length); end++) {
        const key = numbered.slice(start, end).join();
        if (run.failed && !counts.has(key)) counts.set(key, { blocks: blocks.slice(start, end), failed: 0, all: 0 });
        const count = counts.get(key);
        if (count === undefined || count.last === run) continue;
        Object.assign(count, { failed: count.failed + Number(run.failed), all: count.all + 1, last: run });
      }
  }
  const scores: Scores = new Map();
  for (const { blocks, failed, all } of counts.values())
    for (const index of failed >= LEAST_SUPPORT * failing.length ? blocks.flat() : [])
      if (failed / all > (scores.get(index)?.score ?? 0))
        scores.set(index, {
          score: failed / all,
          reason: `on a path on which ${percent(failed / all)} of the tests fail`,
        });
  return scores;
}
