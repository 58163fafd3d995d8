import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { run, slice } from '../dist/index.js';
import { linesOf, project } from './support/project.js';

const sample = fs.readFileSync(path.join(import.meta.dirname, 'formats/version-1.trace'));
const open = (bytes, at = 'cart.ts:27:due') => slice({ cwd: project({ 'a.trace': bytes }), trace: 'a.trace', at });

t.test('version 1 opens whole, without its sources on disk', async (t) => {
  const due = await open(sample);
  t.match(due.criteria, [{ value: '105' }]);
  t.same(linesOf(due), [7, 8, 10, 11, 14, 17, 20, 21, 22, 23, 26, 27]);
  t.match(await due.render('text'), 'sum += item.price;');
  t.match((await open(sample, 'cart.ts:21:items')).criteria, [
    { value: '[{ name: "tea", price: 40 }, { name: "pot", price: 60 }]' },
  ]);
});

t.test('damage is refused, wherever it is', async (t) => {
  const refused = (bytes, code) => t.rejects(open(bytes), { problem: { code } });
  for (let at = 12; at < sample.length; at += Math.ceil(sample.length / 40)) {
    await refused(Buffer.from(sample.with(at, sample[at] ^ 1)), 'damaged-trace');
    await refused(sample.subarray(0, at), 'damaged-trace');
  }
  await refused(Buffer.from(sample.with(8, 99)), 'trace-version');
  await refused(Buffer.alloc(0), 'not-a-trace');
});

t.test('past the value budget, a trace still slices, and says what it lacks', async (t) => {
  const cwd = project({
    'app.js': ['let sum = 0;', 'let other = 0;', 'for (let i = 0; i < 1e5; i++) sum += i;', 'sum;'],
  });
  await run({ cwd, program: 'app.js', out: 'a.trace', valueBudget: 100 });
  const result = await slice({ cwd, trace: 'a.trace', at: 'app.js:3:sum' });
  t.same(linesOf(result), [1, 3]);
  t.match(result, { criteria: [{ occurrence: 1e5, value: null }], warnings: [{ code: 'past-value-budget' }] });
});

t.test('a saved crash', async (t) => {
  const cwd = project({ 'app.js': ['const a = null;', 'const b = 1;', 'a.field;'] });
  t.match(await run({ cwd, program: 'app.js', out: 'a.trace', output: 'ignore' }), { exitCode: 1 });
  t.same(linesOf(await slice({ cwd, trace: 'a.trace' })), [1, 3]);
});
