// Values that pass through a package, which is traced and folded.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { MOST_FOLDED_STEPS } from '../dist/analysis/packages/fold.js';
import { doctor, open, run, slice } from '../dist/index.js';
import { openTrace } from '../dist/trace/file.js';
import { unsoundPartOf } from '../dist/trace/validate.js';
import { marksOf, mismatches, NO_MISMATCH } from './support/cases.js';
import { linesOf, placesOf, project, ROOT } from './support/project.js';

const caseFile = (name) => fs.readFileSync(path.join(ROOT, 'test/cases/packages', name), 'utf8');
const reasonsOf = ({ incomplete }) => incomplete.map(({ line, reason }) => `${line}: ${reason}`);

t.test('scenes', async (t) => {
  const files = { 'scenes.cjs': caseFile('scenes.cjs') };
  const cwd = project({ ...files, 'node_modules/kit/index.js': caseFile('kit.cjs') });
  const options = { cwd, program: 'scenes.cjs', output: 'ignore' };
  const marks = marksOf(files);
  const criteria = marks.filter(({ sign }) => sign === '?');
  const at = criteria.map(({ place, expression }) => `${place}:${expression}`);
  t.match(await run({ ...options, out: 'run.trace' }), { exitCode: 0 });
  const recording = await open({ cwd, trace: 'run.trace' });
  for (const [i, { scene }] of criteria.entries()) {
    const found = await recording.slice({ at: at[i] });
    const own = marks.filter((mark) => mark.scene === scene);
    t.same({ ...mismatches(own, found), stops: reasonsOf(found) }, { ...NO_MISMATCH, stops: [] }, at[i]);
  }
  t.same(mismatches(marks, await slice({ ...options, at, valueBudget: 0 })), NO_MISMATCH, 'live, with no values kept');
  t.notMatch(fs.readFileSync(path.join(cwd, 'run.trace'), 'latin1'), 'DEFAULTS', "a trace has no package's text");
});

const DOUBLING = {
  'main.mjs': [
    "import { double } from 'outer';",
    'const size = 4;',
    'const twice = double(size);',
    'console.log(twice);',
  ],
  'node_modules/outer/package.json': '{ "type": "module", "main": "index.js" }',
  'node_modules/outer/index.js': ["import { add } from '@own/inner';", 'export const double = (n) => add(n, n);'],
  'node_modules/@own/inner/index.js': 'exports.add = (a, b) => a + b;',
};
const TWICE = { program: 'main.mjs', at: 'main.mjs:4:twice', output: 'ignore' };

t.test('the packages that a package imports are folded too, and the story names the first', async (t) => {
  const cwd = project(DOUBLING);
  const found = await slice({ cwd, ...TWICE });
  t.same([linesOf(found), found.incomplete, found.approximate], [[2, 3, 4], [], []]);
  t.match(found.story[0], { line: 3, detail: 'double(4) → 8', package: 'outer' });
  const { skipped } = await doctor({ cwd, program: 'main.mjs', output: 'ignore' });
  t.match(skipped, [
    { file: 'node_modules/@own/inner', folded: true },
    { file: 'node_modules/outer', folded: true },
  ]);
});

t.test('a trace is refused if its note of a package makes no sense', async (t) => {
  const cwd = project(DOUBLING);
  await run({ cwd, program: 'main.mjs', out: 'run.trace', output: 'ignore' });
  const trace = openTrace(path.join(cwd, 'run.trace'), 'run.trace');
  trace.streams.flatMap((stream) => stream.notesOf('package'))[0].name = {};
  t.equal(unsoundPartOf(trace), 'notes');
});

t.test('a slice says that it stops at a package which runs plain', async (t) => {
  const stops = ['3: code that is not traced'];
  t.same(
    reasonsOf(await slice({ cwd: project(DOUBLING), ...TWICE, exclude: ['node_modules/@own'] })),
    stops,
    'excluded',
  );
  const inner = 'node_modules/@own/inner/index.js';
  const large = project({ ...DOUBLING, [inner]: `${DOUBLING[inner]}//${'x'.repeat(2 ** 21)}` });
  const found = await slice({ cwd: large, ...TWICE });
  t.same([reasonsOf(found), found.warnings], [stops, []], 'too large');
});

t.test('`include` gives a slice the lines of a package', async (t) => {
  const found = await slice({ cwd: project(DOUBLING), ...TWICE, include: ['node_modules/@own'] });
  t.ok(placesOf(found).includes('node_modules/@own/inner/index.js:1'));
  t.same(found.incomplete, []);
});

t.test('a call of very many steps is followed as a whole, and says so', async (t) => {
  const cwd = project({
    'main.cjs': [
      'const salt = 3;',
      'const late = 5;',
      "const hash = require('busy')({ salt, late });",
      'console.log(hash);',
    ],
    'node_modules/busy/index.js': [
      'module.exports = (given) => {',
      '  const state = [given.salt];',
      `  for (let i = 0; i < ${2 * MOST_FOLDED_STEPS}; i++) state[0] = (state[0] * 31 + i) % 997;`,
      '  return state[0] + given.late;',
      '};',
    ],
  });
  const found = await slice({ cwd, program: 'main.cjs', at: 'main.cjs:4:hash', output: 'ignore' });
  t.same([linesOf(found), reasonsOf(found)], [[1, 2, 3, 4], ['3: code that is not traced']]);
});

t.test('a test that ends otherwise with its packages folded is traced again without that', async (t) => {
  const cwd = project({
    'size.js': ["const { isFolded } = require('touchy');", 'exports.size = () => (isFolded() ? 2 : 3);'],
    'size.test.js': [
      "const { size } = require('./size.js');",
      "require('node:test')('is two', () => require('node:assert').equal(size(), 2));",
    ],
    // Another realm shows the text of a function as it runs, with its probes.
    'node_modules/touchy/index.js': [
      "const text = require('node:vm').runInNewContext('Function.prototype.toString');",
      'exports.isFolded = () => text.call(() => 1).length > 20;',
    ],
  });
  const found = await slice({ cwd, command: [process.execPath, '--test'], output: 'ignore' });
  t.same(
    found.warnings.map(({ code }) => code),
    ['packages-not-folded'],
  );
  t.match(found.incomplete, [{ file: 'size.js', line: 2 }]);
});

t.test("a package that calls a test's `done` leaves what it passes as it was", async (t) => {
  const cwd = project({
    'shop.test.js': [
      "const test = require('node:test');",
      'const shop = { stock: 1 };',
      "test('opens', (t, done) => require('visit')(shop, done));",
      "test('has two', () => require('node:assert').equal(shop.stock, 2));",
    ],
    'node_modules/visit/index.js': 'module.exports = (shop, done) => done(null, { shop });',
  });
  const found = await slice({ cwd, program: 'shop.test.js', at: 'shop.test.js:4:shop.stock', output: 'ignore' });
  t.same([linesOf(found), found.incomplete], [[1, 2, 4], []]);
});

t.test("an async function that returns a package's thenable gives what that resolves with", async (t) => {
  const cwd = project({
    'app.mjs': [
      "import later from 'later';",
      'const price = 4 * 100;',
      'const load = async () => later(price);',
      'const { value } = await load();',
    ],
    'node_modules/later/index.js': 'module.exports = (value) => ({ then: (resolve) => resolve({ value }) });',
  });
  const found = await slice({ cwd, program: 'app.mjs', at: 'app.mjs:4:value', output: 'ignore' });
  t.same([linesOf(found).includes(2), found.incomplete], [true, []]);
});

t.test("a framework's test of the program's value counts, however long ago that was made", async (t) => {
  const cwd = project({
    'main.cjs': [
      "const { isOn } = require('react');",
      'const props = { level: 3 };',
      'props.level = 0;',
      "console.log('a line of output writes the steps so far to disk');",
      'const shown = isOn(props);',
      'console.log(shown);',
    ],
    'node_modules/react/index.js': "exports.isOn = (props) => (props.level ? 'on' : 'off');",
  });
  t.same(linesOf(await slice({ cwd, program: 'main.cjs', at: 'main.cjs:6:shown', output: 'ignore' })), [1, 2, 3, 5, 6]);
});

t.test('a call of a built-in class that no model follows does not change that class', async (t) => {
  const cwd = project({
    'main.cjs': ['Array.from(new Proxy({ length: 1 }, {}));', 'const is = Array.isArray([]);', 'console.log(is);'],
  });
  t.same(linesOf(await slice({ cwd, program: 'main.cjs', at: 'main.cjs:3:is', output: 'ignore' })), [2, 3]);
});
