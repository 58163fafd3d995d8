// How long an answer takes on real bugs, against the plain test command: node bench/answers.js [FILTER]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { einspect, median, realBugs, round, table, timed, tops } from './support.js';

const CLI = path.join(import.meta.dirname, '../dist/cli/main.js');
/** The first answer of `locate` has a row for each suspect. */
const FIRST_SUSPECT = /Most suspect so far/;

async function ask({ cwd, command }, cache, ...args) {
  const started = performance.now();
  const env = { ...process.env, WHYSLICE_CACHE: cache };
  const child = spawn(process.execPath, [CLI, ...args, '--format', 'json', '--', ...command], { cwd, env });
  child.stdin.end();
  let [stdout, stderr, firstMs] = ['', '', undefined];
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => {
    if (FIRST_SUSPECT.test((stderr += text))) firstMs ??= performance.now() - started;
  });
  await once(child, 'close');
  const ms = performance.now() - started;
  return { data: JSON.parse(stdout), ms, firstMs: firstMs ?? ms };
}

async function measure(bug) {
  const cache = fs.mkdtempSync(path.join(os.tmpdir(), 'whyslice-bench-'));
  // The runner may have a cache of its own to fill.
  const plain = Math.min(...[1, 2].map(() => timed(bug.command, bug.cwd).ms));
  const cold = await ask(bug, cache, 'slice');
  const warm = await ask(bug, cache, 'slice');
  const { data, ms, firstMs } = await ask(bug, cache, 'locate');
  fs.rmSync(cache, { recursive: true });
  const ratios = { 'slice, empty cache': cold.ms, slice: warm.ms, 'first answer': firstMs, locate: ms };
  for (const name of Object.keys(ratios)) ratios[name] /= plain;
  const row = { seconds: plain / 1000, ...ratios, place: einspect(data.rankings.combined, bug) };
  console.error(bug.id, Object.values(row).map(round).join(' '), JSON.stringify(data.reruns));
  return { bug, row, ratios };
}

const all = [];
for (const bug of realBugs('modern.json')) all.push(await measure(bug));

const rounded = (row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, round(value)]));
table(all.map(({ bug, row }) => [bug.id, rounded(row)]));
const mediansOf = (some) =>
  Object.fromEntries(Object.keys(all[0].ratios).map((name) => [name, median(some.map(({ ratios }) => ratios[name]))]));
const libraries = [...new Set(all.map(({ bug }) => bug.package))];
table([
  ...libraries.map((name) => [name, rounded(mediansOf(all.filter(({ bug }) => bug.package === name)))]),
  ['all', rounded(mediansOf(all))],
]);
table([['default ranking', tops(all.map(({ row }) => row.place))]]);
