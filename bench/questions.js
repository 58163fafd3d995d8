// How long a further question takes on an open recording, beside opening it. Usage: node bench/questions.js [WORKLOAD]
import fs from 'node:fs';
import path from 'node:path';
import { open, run } from '../dist/index.js';
import { openRecording } from '../dist/runners/recordings.js';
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

function busiestLine(file) {
  const { trace: opened, counts } = openRecording(folder, trace);
  const [{ counts: bySite }] = counts.values();
  const writes = opened.sites.filter((each) => each?.file.path === file && each.site.kind === 'write');
  const { id, site } = writes.reduce((a, b) => (bySite[b.id] > bySite[a.id] ? b : a));
  return { line: site.lines[0], count: bySite[id] };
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
  // Each round asks about another moment, in the line that ran most often.
  const { line, count } = busiestLine(file);
  const frames = (i) =>
    recording.frames({ at: `${file}:${line}`, occurrence: Math.ceil((count * (i + 1)) / (ROUNDS + 1)) });
  row['first variables ms'] = round(await milliseconds(() => frames(0)));
  row['variables ms'] = await further(frames);
  rows.push([name, row]);
}
fs.rmSync(trace);
table(rows);
