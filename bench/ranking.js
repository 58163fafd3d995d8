// The default ranking on real bugs, what it costs, and what each signal adds: node bench/ranking.js [FILTER]
import { locateFaults } from '../dist/ranking/locate.js';
import { SIGNALS } from '../dist/ranking/learned/signals.js';
import { fit, rank, surprise } from './fit.js';
import { differencesOf, leadsOf } from './leads.js';
import { einspect, faultyLines, median, realBugs, round, table, timed, tops } from './support.js';

async function measure(bug) {
  const options = { cwd: bug.cwd, command: bug.command, output: 'ignore', resume: false };
  const plain = timed(bug.command, bug.cwd).ms;
  const started = performance.now();
  const cheap = {};
  const { data, evidence } = await locateFaults({ ...options, graph: true }, (located) => {
    Object.assign(cheap, { ms: performance.now() - started, ranking: located.data.rankings.combined });
  });
  const ms = performance.now() - started;
  const traced = (await locateFaults({ ...options, technique: 'slice-spectrum' })).evidence;
  const faulty = new Set(faultyLines(bug).map(({ file, line }) => `${file}:${line}`));

  const failing = [...new Set(data.failures.map(({ group }) => group))].map((number) =>
    evidence.failing.filter((_, i) => data.failures[i].group === number),
  );
  const differences = [];
  for (const [first] of failing) differences.push(await differencesOf(options, first, evidence.statements));

  const groups = failing.map((group, i) => {
    const signals = Object.entries(SIGNALS).map(([name, { of }]) => [name, of(group, evidence)]);
    const leads = Object.entries(leadsOf(group, evidence, data.graph, traced, differences[i]));
    return [...new Set(group.flatMap(({ row }) => row.covered()))].map((index) => {
      const {
        file: { path: file },
        line,
      } = evidence.statements.all[index];
      const values = Object.fromEntries([
        ...signals.map(([name, scores]) => [name, scores.get(index)?.score ?? 0]),
        ...leads.map(([name, valueOf]) => [name, valueOf(index)]),
      ]);
      return { index, file, line, isFaulty: faulty.has(`${file}:${line}`), values };
    });
  });
  const place = einspect(data.rankings.combined, bug);
  const above = data.rankings.combined.slice(0, Math.min(place - 1, 3)).map(({ file, line }) => `${file}:${line}`);
  console.error(`${bug.id}: ${round(place)}${above.length > 0 ? `, after ${above.join(', ')}` : ''}`);
  const ranks = { ochiai: einspect(data.rankings.ochiai, bug), cheap: einspect(cheap.ranking, bug), combined: place };
  return { ...bug, groups, ranks, plain, ms, cheapMs: cheap.ms, reruns: data.reruns, fixes: data.fixes.length };
}

const bugs = [];
for (const bug of realBugs()) bugs.push(await measure(bug));

/** Each library is ranked by weights that were fitted on the others. */
function heldOut(names) {
  const libraries = [...new Set(bugs.map((bug) => bug.package))];
  const fitted = new Map(
    libraries.map((library) => [
      library,
      fit(
        bugs.filter((bug) => bug.package !== library),
        names,
      ),
    ]),
  );
  const ranks = bugs.map((bug) => einspect(rank(bug, fitted.get(bug.package)), bug));
  const nats = bugs.reduce((sum, bug) => sum + surprise(bug, fitted.get(bug.package)), 0) / bugs.length;
  return { ranks, row: { ...tops(ranks), surprise: Number(nats.toFixed(2)) } };
}

const names = Object.keys(SIGNALS);
const whole = heldOut(names);
table(
  bugs.map(({ id, ranks, reruns, fixes, ms }, i) => [
    id,
    {
      ...Object.fromEntries(
        Object.entries({ ...ranks, 'held out': whole.ranks[i] }).map(([name, place]) => [name, round(place)]),
      ),
      examined: reruns.examined,
      mutants: reruns.mutants,
      ending: reruns.ending,
      fixes,
      seconds: round(ms / 1000),
    },
  ]),
);
table(Object.keys(bugs[0].ranks).map((name) => [name, tops(bugs.map(({ ranks }) => ranks[name]))]));

const families = {
  coverage: ['statement', 'branch', 'function'],
  slices: ['slice', 'recency'],
  're-runs': ['flip', 'fix', 'fixes'],
};
const without = (some) => heldOut(names.filter((name) => !some.includes(name))).row;
const leads = Object.keys(bugs[0].groups[0][0].values).filter((name) => !names.includes(name));
table([
  ['held out', whole.row],
  ...names.map((name) => [`without ${name}`, without([name])]),
  ...Object.entries(families).map(([family, some]) => [`without all ${family}`, without(some)]),
  ...leads.map((name) => [`with ${name}`, heldOut([...names, name]).row]),
]);
const differs = ({ groups }) => groups.flat().some(({ isFaulty, values }) => isFaulty && values['any difference']);
console.log(`\`diff\` lists a faulty statement for ${bugs.filter(differs).length} of ${bugs.length}`);
const fitted = fit(bugs, names);
table(names.map((name) => [name, { shipped: SIGNALS[name].weight, fitted: round(fitted[name]) }]));
const cost = (key) => round(median(bugs.map((bug) => bug[key] / bug.plain)));
console.log(
  `In the median, the first answer takes ${cost('cheapMs')}x the plain test command, and the last ${cost('ms')}x`,
);
