// How well each technique ranks the faults of real bugs, and what `locate` costs: node bench/accuracy.js [FILTER]
// The bugs are built once, in $BUGS or the temporary folder.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const here = import.meta.dirname;
const CLI = path.join(here, '../dist/cli/main.js');
const MANIFEST = path.join(here, 'bugs/bugs.json');
const subjects = process.env.BUGS ?? path.join(os.tmpdir(), 'whyslice-bugs');
const bugs = JSON.parse(fs.readFileSync(MANIFEST, 'utf8')).filter(({ id }) => id.includes(process.argv[2] ?? ''));
const SLICES = ['slice-union', 'slice-intersection'];

function timed([program, ...args], cwd) {
  const started = performance.now();
  const env = { ...process.env, TZ: 'UTC' };
  const result = spawnSync(program, args, { cwd, env, encoding: 'utf8', maxBuffer: 1 << 28 });
  return { ...result, ms: performance.now() - started };
}

function locate({ id, command }, ...flags) {
  const line = [process.execPath, CLI, 'locate', ...flags, '--format', 'json', '--', ...command];
  const { stdout, stderr, status, ms } = timed(line, path.join(subjects, id));
  if (status > 1) throw new Error(`${id}: ${stderr.slice(-1000)}`);
  return { ...JSON.parse(stdout), ms, warnings: stderr.match(/^warning: .*/gm) ?? [] };
}

/** The expected number of lines read up to the first faulty one, with ties in random order. */
function einspect(ranking, { faults }) {
  const faulty = faults.flatMap(({ file, lines, statements }) =>
    [...lines, ...statements].map((line) => `${file}:${line}`),
  );
  const scores = new Map(ranking.toReversed().map(({ file, line, score }) => [`${file}:${line}`, score]));
  const hits = [...new Set(faulty)].flatMap((place) => scores.get(place) ?? []);
  if (hits.length === 0) return Infinity;
  const best = Math.max(...hits);
  const count = (list, test) => [...list].filter(test).length;
  const tied = count(scores.values(), (score) => score === best);
  return count(scores.values(), (score) => score > best) + (tied + 1) / (count(hits, (score) => score === best) + 1);
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const round = (value) => Number(value.toFixed(1));

const missing = bugs.map(({ id }) => id).filter((id) => !fs.existsSync(path.join(subjects, id)));
if (missing.length > 0)
  spawnSync(process.execPath, [path.join(here, 'bugs/prepare.mjs'), MANIFEST, subjects, ...missing], {
    stdio: 'inherit',
  });

const results = bugs.map((bug) => {
  const plain = timed(bug.command, path.join(subjects, bug.id));
  const usual = locate(bug);
  const all = locate(bug, '--technique', 'all');
  const data = locate(bug, '--technique', ['ochiai', ...SLICES].join(), '--kind', 'data');
  for (const warning of [usual, all, data].flatMap(({ warnings }) => warnings)) console.error(`${bug.id}: ${warning}`);
  const rankings = { ...all.rankings, ...usual.rankings, 'combined (all)': all.rankings.combined };
  return { bug, usual, kinds: { full: usual, data }, rankings, cost: usual.ms / plain.ms, allCost: all.ms / plain.ms };
});

const table = (rows) => console.table(Object.fromEntries(rows));
table(
  results.map(({ bug, usual: { tests, rankings }, cost }) => [
    bug.id,
    {
      'failed/all': `${tests.failed}/${tests.failed + tests.passed}`,
      plain: `${bug.failingTests}/${bug.totalTests}`,
      ochiai: round(einspect(rankings.ochiai, bug)),
      Istanbul: round(bug.ochiaiEinspect),
      'slice-union': round(einspect(rankings['slice-union'], bug)),
      combined: round(einspect(rankings.combined, bug)),
      cost: round(cost),
    },
  ]),
);
table(
  Object.keys(results[0].rankings).map((name) => {
    const ranks = results.map(({ bug, rankings }) => einspect(rankings[name], bug));
    return [name, Object.fromEntries([1, 3, 5, 10].map((n) => [`top ${n}`, ranks.filter((rank) => rank <= n).length]))];
  }),
);
table(
  ['full', 'data'].flatMap((kind) =>
    SLICES.map((name) => {
      const runs = results.map(({ bug, kinds }) => ({ bug, ...kinds[kind].rankings }));
      const missed = runs.filter((run) => einspect(run[name], run.bug) === Infinity).map(({ bug }) => bug.id);
      if (kind === 'full' && missed.length > 0) console.log(`The full ${name} misses ${missed.join(', ')}`);
      const lines = (ranking) => new Set(ranking.map(({ file, line }) => `${file}:${line}`)).size;
      const size = median(runs.map((run) => lines(run[name]) / lines(run.ochiai)));
      return [
        `${kind} ${name}`,
        { 'holds the fault': runs.length - missed.length, 'median % of executed': Math.round(100 * size) },
      ];
    }),
  ),
);
const costs = (key) => round(median(results.map((result) => result[key])));
console.log(
  `locate takes ${costs('cost')}x the plain test command in the median, and ${costs('allCost')}x with every technique`,
);
