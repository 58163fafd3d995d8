// How fast one lane re-runs a failing test, and whether a warm worker ends each flip as a fresh process does:
// node bench/reruns.js [FILTER]. The subjects are a small project under each runner, and the bugs of modern.json.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { withSession } from '../dist/predswitch/session.js';
import { countsOf } from '../dist/runners/rerun/outcome.js';
import { median, realBugs, round, table } from './support.js';

const SECONDS = 8;
const MOST_FLIPS = 100;
/** This many of the flips are made again in a fresh process. */
const COMPARED = Number(process.env.COMPARED ?? 3);
const MODULES = path.join(process.env.RUNNERS ?? path.join(import.meta.dirname, '..'), 'node_modules');

function smallProject(runner) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'whyslice-bench-'));
  process.on('exit', () => fs.rmSync(cwd, { recursive: true }));
  const isModule = runner === 'vitest';
  const files = {
    'package.json': JSON.stringify({ type: isModule ? 'module' : 'commonjs' }),
    'fee.js': `${isModule ? 'export const fee' : 'exports.fee'} = (weight) => (weight < 0 ? 0 : weight > 20 ? 9 : 5);`,
    'fee.test.js': [
      isModule
        ? 'import { it, expect } from "vitest"; import { fee } from "./fee.js";'
        : 'const { fee } = require("./fee.js");',
      'it("light", () => expect(fee(1)).toBe(5));',
      'it("edge", () => expect(fee(20)).toBe(9));',
    ].join('\n'),
  };
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
  fs.symlinkSync(MODULES, path.join(cwd, 'node_modules'));
  return { id: `small-${runner}`, cwd, command: ['npx', runner] };
}

/** The first instance of each predicate that the test evaluates. */
async function flipsOf(engine, { baseline }, test) {
  const { counted } = await engine.tables();
  const counts = new Set(
    baseline.tests.get(test).test.early.counts.flatMap((pairs) => pairs.filter((_, i) => i % 2 === 0)),
  );
  return counted.flatMap(({ path: file, predicates }) =>
    predicates
      .filter(({ counter }) => counts.has(counter) || counts.has(counter + 1))
      .map(({ span }) => ({ forces: [{ file, span, instance: 1, region: 'test', test: test.key, outcome: 'flip' }] })),
  );
}

async function seconds(work) {
  const started = performance.now();
  const result = await work();
  return [(performance.now() - started) / 1000, result];
}

async function measure({ engine, failing: [test] }) {
  const [copying] = await seconds(() => engine.lanes.prepare());
  const [preparing, prepared] = await seconds(() => engine.prepareTests([test]));
  const flips = await flipsOf(engine, prepared, test);
  const made = [];
  const [flipping] = await seconds(async () => {
    for (const end = performance.now() + 1000 * SECONDS; made.length < MOST_FLIPS && performance.now() < end;) {
      const flip = flips[made.length % flips.length];
      made.push({ flip, rerun: await engine.rerun(prepared, [test], flip) });
    }
  });
  const isRepeated = ([counter]) => !prepared.warm?.startUp?.has(counter);
  function gistOf(rerun) {
    const { outcome } = rerun.tests.get(test);
    // The counters of a run that was killed depend on the moment.
    return JSON.stringify([outcome, outcome === 'timed-out' ? [] : [...countsOf(rerun)].filter(isRepeated).sort()]);
  }
  const compared = made.slice(made.length - Math.min(COMPARED, made.length));
  let alike = 0;
  for (const { flip, rerun } of compared)
    if (gistOf(rerun) === gistOf(await engine.rerun(prepared, [test], flip, true))) alike++;
  return {
    'copy, s': round(copying),
    'unchanged runs, s': round(preparing),
    'flips/s': round(made.length / flipping),
    'median, ms': Math.round(median(made.map(({ rerun }) => rerun.ms))),
    warm: `${made.filter(({ rerun }) => rerun.isWarm).length}/${made.length}`,
    'as in a fresh process': `${alike}/${compared.length}`,
  };
}

const small = ['vitest', 'jest'].filter((runner) => new RegExp(process.argv[2] ?? '').test(`small-${runner}`));
const rows = [];
for (const { id, cwd, command } of [...small.map(smallProject), ...realBugs('modern.json')])
  rows.push([id, await withSession({ cwd, command, jobs: 1, output: 'ignore' }, measure)]);
table(rows);
