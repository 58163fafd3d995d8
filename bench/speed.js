// Each mode, and Jalangi2, against plain Node within this run. Usage: [ROUNDS=3] node bench/speed.js [NAME-PATTERN [COLUMN-PATTERN]]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CLI, folder, libraries, workloads } from './subjects.js';
import { round, table } from './support.js';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const [subjects, columns] = [2, 3].map((i) => new RegExp(process.argv[i] ?? ''));
const JALANGI = path.join(import.meta.dirname, '../node_modules/jalangi2/src/js');
const EMPTY = [path.join(import.meta.dirname, 'analyses/empty.cjs')];
const DEPENDENCES = [
  path.join(JALANGI, 'sample_analyses/ChainedAnalyses.js'),
  path.join(JALANGI, 'runtime/SMemory.js'),
  path.join(import.meta.dirname, 'analyses/dependences.cjs'),
];

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'whyslice-bench-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

const flags = (flag, values) => values.flatMap((value) => [flag, value]);
const whyslice = ({ include }, ...args) => [CLI, ...args, 'driver.js', '--strict', ...flags('--include', include)];
const jalangi = (analyses) => [
  path.join(JALANGI, 'commands/jalangi.js'),
  ...flags('--analysis', analyses),
  'driver.js',
];

/** Those that take tens of seconds run once. */
const COLUMNS = {
  trace: { args: (subject) => whyslice(subject, 'slice', '--at', subject.at, '--format', 'json') },
  coverage: { args: (subject) => whyslice(subject, 'run', '--mode', 'coverage') },
  switch: { args: (subject) => whyslice(subject, 'run', '--mode', 'switch') },
  mutate: { args: (subject) => whyslice(subject, 'run', '--mode', 'mutate'), isSlow: true },
  hooks: { args: (subject) => whyslice(subject, 'run', ...flags('--analysis', EMPTY)), isSlow: true },
  'Jalangi2 empty': { args: () => jalangi(EMPTY), isSlow: true },
  'Jalangi2 dependences': { args: () => jalangi(DEPENDENCES), isSlow: true },
};

function measure(args, { file, include }) {
  // Jalangi2 writes beside the sources, so it gets a copy of them.
  const cwd = args[0].startsWith(JALANGI) ? path.join(scratch, 'copy') : folder;
  for (const name of cwd === folder
    ? []
    : ['driver.js', file, ...include, ...(include.length > 0 ? ['node_modules/lodash'] : [])])
    fs.cpSync(path.join(folder, name), path.join(cwd, name), { recursive: true });
  const env = { ...process.env, WORKLOAD: `./${file}`, WHYSLICE_CACHE: path.join(scratch, 'cache') };
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const wall = performance.now() - started;
  return status === 0 ? { cpu: Number(/^cpu (\d+)/m.exec(stderr)[1]), wall, output: stdout + stderr } : { stderr };
}

function rowOf(subject) {
  const chosen = Object.entries(COLUMNS).filter(([name]) => columns.test(name));
  const runs = Object.fromEntries([...chosen.map(([name]) => [name, []]), ['plain', []]]);
  for (let turn = 0; turn < ROUNDS; turn++) {
    runs.plain.push(measure(['driver.js'], subject));
    for (const [name, { args, isSlow }] of chosen)
      if (turn === 0 || !isSlow) runs[name].push(measure(args(subject), subject));
  }
  const [printed] = runs.plain[0].output.split('\n');
  const best = (name, key) => Math.min(...runs[name].map((run) => run[key]));
  const row = {};
  for (const [name] of chosen) {
    const wrong = runs[name].find(({ output }) => !output?.includes(printed));
    if (wrong && !name.startsWith('Jalangi2'))
      throw new Error(`${subject.name} has gone wrong under ${name}: ${wrong.stderr ?? wrong.output}`);
    row[name] = wrong ? NaN : best(name, 'cpu') / best('plain', 'cpu');
  }
  if (runs.trace) {
    row['slice, first'] = runs.trace[0].wall / best('plain', 'wall');
    row['slice, best'] = best('trace', 'wall') / best('plain', 'wall');
  }
  console.error(
    subject.name,
    JSON.stringify(row, (_, value) => (typeof value === 'number' ? round(value) : value)),
  );
  return row;
}

for (const group of [workloads, libraries()]) {
  const rows = group.filter(({ name }) => subjects.test(name)).map((subject) => [subject.name, rowOf(subject)]);
  if (rows.length === 0) continue;
  const mean = (key) => Math.exp(rows.reduce((sum, [, row]) => sum + Math.log(row[key]), 0) / rows.length);
  rows.push(['geometric mean', Object.fromEntries(Object.keys(rows[0][1]).map((key) => [key, mean(key)]))]);
  const shown = (row) =>
    Object.entries(row).map(([key, ratio]) => [key, Number.isNaN(ratio) ? 'cannot' : round(ratio)]);
  table(rows.map(([name, row]) => [name, Object.fromEntries(shown(row))]));
}
