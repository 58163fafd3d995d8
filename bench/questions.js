// How long a further question takes on an open recording, beside opening it. Usage: node bench/questions.js [WORKLOAD]
import fs from 'node:fs';
import path from 'node:path';
import { open, run } from '../dist/index.js';
import { openTrace } from '../dist/trace/file.js';
import { folder, workloads } from './subjects.js';
import { median, round, table } from './support.js';

const LEAST_STEPS = 2_000_000;
const ROUNDS = 7;
const trace = path.join(folder, 'questions.trace');

function countSteps() {
  let count = 0;
  for (const stream of openTrace(trace, trace).streams) stream.forEachStep(() => count++);
  return count;
}

/** Grows a workload until its run has enough steps. */
async function save(file) {
  for (let size = 1; ; size = Math.ceil(size * 1.15)) {
    await run({ cwd: folder, command: ['node', file, String(size)], out: trace, output: 'ignore' });
    const steps = countSteps();
    if (steps >= LEAST_STEPS) return steps;
    size = Math.max(size, Math.floor((size * Math.cbrt(LEAST_STEPS / steps)) / 1.15));
  }
}

async function milliseconds(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The first time builds the indexes that the question needs, and is left out. */
async function further(ask) {
  const times = [];
  for (let i = 0; i <= ROUNDS; i++) times.push(await milliseconds(() => ask(i)));
  return round(median(times.slice(1)));
}

const rows = [];
for (const { name, file, at } of workloads.filter((each) => each.name.includes(process.argv[2] ?? ''))) {
  const steps = await save(file);
  let recording;
  const row = {
    'million steps': round(steps / 1e6),
    'open ms': round(await milliseconds(async () => (recording = await open({ cwd: folder, trace })))),
  };
  for (const kind of ['data', 'full', 'relevant'])
    row[`${kind} ms`] = await further(() => recording.slice({ at, kind }));
  rows.push([name, row]);
}
fs.rmSync(trace);
table(rows);
