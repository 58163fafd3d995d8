// Steps sliced in a second, bytes a step, and how time and memory grow with a run. Usage: node bench/scale.js
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { recordRun } from '../dist/runners/recordings.js';
import { parseCriterion } from '../dist/slicer/criteria/criterion.js';
import { ask } from '../dist/slicer/question.js';
import { folder, workloads } from './subjects.js';
import { round, table } from './support.js';

const VALUE_BUDGET = 50_000;
const ROUNDS = 3;
/** `calls` takes 200 million steps at the larger size. */
const SIZES = [110, 1100];

/** As `slice` does it, with the clock around all that follows the run. */
async function measure({ file, at }) {
  const criterion = parseCriterion(at);
  const watches = [{ ...criterion, path: fs.realpathSync(path.join(folder, file)) }];
  process.env.WORKLOAD = `./${file}`;
  const ran = performance.now();
  const recording = await recordRun(
    { cwd: folder, program: 'driver.js', output: 'ignore' },
    { watches, valueBudget: VALUE_BUDGET },
  );
  const started = performance.now();
  const { slicing } = ask(recording, { kind: 'plain', starts: [{ ...criterion, kind: 'line', watch: 0 }] });
  const seconds = (performance.now() - started) / 1000;
  const [stream] = recording.streams;
  return {
    steps: recording.counts.get(stream).counts.reduce((sum, count) => sum + count, 0),
    bytes: stream.words.saved.length,
    lines: slicing.data.lines.length,
    tracing: (started - ran) / 1000,
    slicing: seconds,
    peak: process.resourceUsage().maxRSS / 1024,
  };
}

/** In a process of its own, for its peak memory. */
function apart(name, size = '') {
  const env = { ...process.env, SIZE: size };
  return JSON.parse(execFileSync(process.execPath, [import.meta.filename, name], { env }));
}

if (process.argv[2] !== undefined)
  console.log(JSON.stringify(await measure(workloads.find(({ name }) => name === process.argv[2]))));
else {
  table(
    workloads.map(({ name }) => {
      const runs = Array.from({ length: ROUNDS }, () => apart(name));
      const { steps, bytes } = runs[0];
      const rate = steps / 1e6 / Math.min(...runs.map(({ slicing }) => slicing));
      return [
        name,
        {
          'million steps': round(steps / 1e6),
          'bytes a step': round(bytes / steps),
          'million sliced a second': round(rate),
        },
      ];
    }),
  );
  table(
    SIZES.map((size) => {
      const { steps, bytes, lines, tracing, slicing, peak } = apart('calls', size);
      const times = { 'tracing s': round(tracing), 'slicing s': round(slicing) };
      return [
        size,
        {
          'million steps': round(steps / 1e6),
          'trace MB': round(bytes / 2 ** 20),
          lines,
          ...times,
          'peak MB': round(peak),
        },
      ];
    }),
  );
}
