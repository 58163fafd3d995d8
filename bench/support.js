// What the benchmarks on real bugs share. The bugs are built once, in $BUGS or the temporary folder.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const here = import.meta.dirname;
const MANIFEST = path.join(here, 'bugs/bugs.json');
const subjects = process.env.BUGS ?? path.join(os.tmpdir(), 'whyslice-bugs');

process.env.TZ = 'UTC';

/** Those whose id matches the benchmark's first argument. */
export function realBugs() {
  const filter = new RegExp(process.argv[2] ?? '');
  const bugs = JSON.parse(fs.readFileSync(MANIFEST, 'utf8')).filter(({ id }) => filter.test(id));
  const missing = bugs.map(({ id }) => id).filter((id) => !fs.existsSync(path.join(subjects, id)));
  if (missing.length > 0)
    spawnSync(process.execPath, [path.join(here, 'bugs/prepare.mjs'), MANIFEST, subjects, ...missing], {
      stdio: 'inherit',
    });
  return bugs.map((bug) => ({ ...bug, cwd: path.join(subjects, bug.id) }));
}

export function timed([program, ...args], cwd) {
  const started = performance.now();
  const result = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 1 << 28 });
  return { ...result, ms: performance.now() - started };
}

export const faultyLines = ({ faults }) =>
  faults.flatMap(({ file, lines, statements }) =>
    [...new Set([...lines, ...statements])].map((line) => ({ file, line })),
  );

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const round = (value) => Number(value.toFixed(1));
export const table = (rows) => console.table(Object.fromEntries(rows));
