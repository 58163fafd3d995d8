// What the benchmarks on real bugs share. The bugs are built once, in $BUGS or the temporary folder.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const here = import.meta.dirname;
export const SUBJECTS = process.env.BUGS ?? path.join(os.tmpdir(), 'whyslice-bugs');

process.env.TZ = 'UTC';

/** Gives entries of a manifest, each with the folder that it is built in. */
export function built(bugs) {
  const missing = bugs.filter(({ id }) => !fs.existsSync(path.join(SUBJECTS, id)));
  if (missing.length > 0) {
    const manifest = path.join(SUBJECTS, `missing-${process.pid}.json`);
    fs.mkdirSync(SUBJECTS, { recursive: true });
    fs.writeFileSync(manifest, JSON.stringify(missing));
    spawnSync(process.execPath, [path.join(here, 'bugs/prepare.mjs'), manifest, SUBJECTS], { stdio: 'inherit' });
    fs.rmSync(manifest);
  }
  return bugs.map((bug) => ({ ...bug, cwd: path.join(SUBJECTS, bug.id) }));
}

/** Those whose id matches the benchmark's first argument. */
export function realBugs(list = 'bugs.json') {
  const filter = new RegExp(process.argv[2] ?? '');
  const bugs = JSON.parse(fs.readFileSync(path.join(here, 'bugs', list), 'utf8'));
  return built(bugs.filter(({ id }) => filter.test(id)));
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

/** The expected number of lines read up to the first faulty one, with ties in random order. */
export function einspect(ranking, bug) {
  const scores = new Map(ranking.toReversed().map(({ file, line, score }) => [`${file}:${line}`, score]));
  const faulty = new Set(faultyLines(bug).map(({ file, line }) => `${file}:${line}`));
  const hits = [...faulty].flatMap((place) => scores.get(place) ?? []);
  if (hits.length === 0) return Infinity;
  const best = Math.max(...hits);
  const count = (list, test) => [...list].filter(test).length;
  const tied = count(scores.values(), (score) => score === best);
  return count(scores.values(), (score) => score > best) + (tied + 1) / (count(hits, (score) => score === best) + 1);
}

export const tops = (ranks) =>
  Object.fromEntries([1, 3, 5, 10].map((n) => [`top ${n}`, ranks.filter((rank) => rank <= n).length]));
