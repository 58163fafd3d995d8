// The probabilistic program dependence graph of Baah, Podgurski and Harrold 2008. Passing tests teach how likely each
// state of a node is, given the states of the nodes that it depends on. A failing run is suspect where it is least likely.
import { getOrInsert } from '../../support/maps.ts';
import { percent } from '../../support/wording.ts';
import type { Scores } from '../scores.ts';
import type { Event, Run } from './run.ts';

/** A node's state is which definitions reach it. A decision is two nodes, and the state of the second is its outcome. */
function statesOf({ site, governor, definitions, outcome }: Event): [given: string, state: string][] {
  const reached: [string, string] = [`${site} ${governor?.site} ${governor?.outcome}`, definitions().join()];
  return outcome === undefined ? [reached] : [reached, [reached.join(' '), `${outcome}`]];
}

/** What comes later may only follow from what was unlikely first, so of equal scores the earlier is a little higher. */
const EARLINESS = 1e-6;

export function dependenceModel(runs: Run[]): Scores {
  const tables = new Map<string, { total: number; counts: Map<string, number> }>();
  for (const { events } of runs.filter(({ failed }) => !failed))
    for (const [given, state] of events().flatMap(statesOf)) {
      const table = getOrInsert(tables, given, () => ({ total: 0, counts: new Map<string, number>() }));
      table.counts.set(state, (table.counts.get(state) ?? 0) + 1);
      table.total++;
    }
  const scores: Scores = new Map();
  for (const events of runs.filter(({ failed }) => failed).map((run) => run.events()))
    for (const [time, event] of events.entries())
      for (const [given, state] of statesOf(event)) {
        const table = tables.get(given);
        const likelihood = table ? (table.counts.get(state) ?? 0) / table.total : 0;
        const score = (1 - likelihood) * (1 - (EARLINESS * time) / events.length);
        if (score <= (scores.get(event.index)?.score ?? -1)) continue;
        const often = likelihood === 0 ? 'never do' : `do ${percent(likelihood)} of the time`;
        scores.set(event.index, { score, reason: likelihood < 1 ? `does what passing tests ${often}` : undefined });
      }
  return scores;
}
