// How well each technique by itself ranks the faults of real bugs: node bench/accuracy.js [FILTER]
// With TECHNIQUES=a,b it measures only those.
import { locate } from '../dist/index.js';
import { einspect, median, realBugs, round, table, tops } from './support.js';

const SLICES = ['slice-union', 'slice-intersection'];
const { TECHNIQUES } = process.env;
const KINDS = TECHNIQUES ? [] : ['data', 'full', 'relevant'];

const results = [];
for (const bug of realBugs()) {
  const rankingsOf = async (options) => {
    const { rankings, warnings, reruns } = await locate({
      values: false,
      cwd: bug.cwd,
      command: bug.command,
      output: 'ignore',
      ...options,
    });
    for (const { message } of warnings) console.error(`${bug.id}: ${message}`);
    return { rankings, reruns };
  };
  const { rankings, reruns } = await rankingsOf({ technique: TECHNIQUES ? ['ochiai', TECHNIQUES] : 'all' });
  const kinds = { full: rankings };
  for (const kind of KINDS.filter((each) => each !== 'full'))
    kinds[kind] = (await rankingsOf({ technique: ['ochiai', ...SLICES], kind })).rankings;
  results.push({ bug, rankings, reruns, kinds });
}

table(
  results.map(({ bug, rankings, reruns }) => [
    bug.id,
    {
      ochiai: round(einspect(rankings.ochiai, bug)),
      Istanbul: round(bug.ochiaiEinspect),
      examined: reruns && `${reruns.examined} of ${reruns.total}`,
    },
  ]),
);
table(
  Object.keys(results[0].rankings).map((name) => [
    name,
    tops(results.map(({ bug, rankings }) => einspect(rankings[name], bug))),
  ]),
);
table(
  KINDS.flatMap((kind) =>
    SLICES.map((name) => {
      const missed = results.filter(({ bug, kinds }) => einspect(kinds[kind][name], bug) === Infinity);
      if (kind !== 'data' && missed.length > 0)
        console.log(`The ${kind} ${name} misses ${missed.map(({ bug }) => bug.id).join(', ')}`);
      const lines = (ranking) => new Set(ranking.map(({ file, line }) => `${file}:${line}`)).size;
      const size = median(results.map(({ kinds }) => lines(kinds[kind][name]) / lines(kinds[kind].ochiai)));
      return [
        `${kind} ${name}`,
        { 'holds the fault': results.length - missed.length, 'median % of executed': Math.round(100 * size) },
      ];
    }),
  ),
);
