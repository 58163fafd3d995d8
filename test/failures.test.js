// Slices from failing tests.
import t from 'tap';
import { run, slice } from '../dist/index.js';
import { placesOf, project, ROOT, whyslice } from './support/project.js';
import { withModules } from './support/runners.js';

const LIB = [
  'const rate = 2;',
  'const fee = 5;',
  'const tip = 1;',
  'exports.scale = (n) => n * rate;',
  'exports.withFee = (n) => n * rate + fee;',
  'exports.withTip = (n) => n + tip;',
];
const cwd = project({
  'lib.js': LIB,
  'test.js': [
    "const { test } = require('node:test'), assert = require('node:assert'), lib = require('./lib.js');",
    "test('early', () => assert.equal(lib.scale(1), 2));",
    "test('scales', () => assert.equal(lib.scale(2), 6));",
    "test('charges', () => assert.equal(8, lib.withFee(1)));",
    "test('tips', async (t) => { await t.test('twice', () => assert.ok(lib.scale(lib.scale(lib.withTip(2))))); });",
  ],
});
const command = [process.execPath, '--test', 'test.js'];
const sliceOf = (options) => slice({ cwd, command, output: 'ignore', ...options });
const inLib = ({ lines }) => lines.filter(({ file }) => file === 'lib.js');
const libLines = (result) => inLib(result).map(({ line }) => line);

t.test('union, intersection and frequency, in every format', async (t) => {
  const [union, intersection, frequency] = await Promise.all(
    [undefined, 'intersection', 'frequency'].map((combine) => sliceOf({ combine })),
  );
  t.match(union.criteria, [
    { test: 'scales', line: 3, expression: 'lib.scale(2)', value: '4', expected: '6' },
    { test: 'charges', line: 4, expression: 'lib.withFee(1)', value: '7', expected: '8' },
  ]);
  t.same(libLines(union), [1, 2, 4, 5]);
  t.same(libLines(intersection), [1]);
  t.same(
    inLib(frequency).map(({ line, count }) => [line, count]),
    [
      [1, 2],
      [2, 1],
      [4, 1],
      [5, 1],
    ],
  );

  t.match(await union.render('text'), 'Why is `lib.scale(2)` 4 (expected 6) at test.js:3 (in "scales")?');
  t.match(await frequency.render('text'), /^2\/2 +1 \| const rate/m);
  t.match(await frequency.render('svg'), 'in 2 of 2 slices');
  t.notMatch(await intersection.render('dot'), 'const fee');
  const graph = intersection.graph();
  const rate = graph.nodes().find((id) => graph.node(id).code[0].includes('const rate'));
  t.same(
    graph
      .successors(rate)
      .map((id) => graph.node(id).line)
      .sort(),
    [3, 4],
    'edges pass over what is left out',
  );
});

t.test('a node counts the slices that hold it, not those that hold its parameters', async (t) => {
  const source = [
    'function f(n) {',
    '  if (n > 1)',
    '    return n * 2;',
    '  return n;',
    '}',
    'const a = f(1);',
    'const b = f(2);',
  ];
  const options = { cwd: project({ 'app.js': source }), program: 'app.js', at: ['app.js:6:a', 'app.js:7:b'] };
  const nodesOf = async (combine) => {
    const graph = (await slice({ ...options, combine })).graph();
    return Object.fromEntries(graph.nodes().map((id) => [graph.node(id).line, graph.node(id).count]));
  };
  t.strictSame(await nodesOf('frequency'), { 1: 2, 2: 2, 3: 1, 4: 1, 6: 1, 7: 1 });
  t.same(Object.keys(await nodesOf('intersection')), ['1', '2', '6', '7']);
});

t.test('a line is taken in a failing test, or in the one that is named', async (t) => {
  const at = 'lib.js:4:n';
  t.match((await sliceOf({ at })).criteria, [{ test: 'scales', value: '2', occurrence: 2, occurrences: 4 }]);
  t.match((await sliceOf({ at, test: 'twice', occurrence: 1 })).criteria, [
    { test: 'tips > twice', value: '3', occurrences: 2 },
  ]);
  t.match((await sliceOf({ test: 'charges' })).criteria, { length: 1 });
  t.match(await sliceOf({ test: 'early' }), { criteria: { length: 0 }, warnings: [{ message: /no test fails/ }] });
  const { status, stdout } = await whyslice(cwd, 'run', 'test.js', '--test', 'twice');
  t.same([status, /^# pass (\d)/m.exec(stdout)?.[1] ?? /pass (\d)/.exec(stdout)[1]], [0, '2']);
});

t.test('a saved trace knows its tests', async (t) => {
  await run({ cwd, command, out: 'tests.trace', output: 'ignore' });
  t.same(libLines(await slice({ cwd, trace: 'tests.trace' })), [1, 2, 4, 5]);
  t.same(libLines(await slice({ cwd, trace: 'tests.trace', test: 'scales' })), [1, 4]);
});

t.test('of two concurrent tests, each is sliced from its own failure', async (t) => {
  const cwd = withModules({
    'lib.js': ['exports.one = () => 2;', 'exports.name = (user) => user.name.first;'],
    'test.mjs': [
      "import test from 'ava'; import lib from './lib.js';",
      "test('counts', (t) => { t.is(lib.one(), 1); });",
      "test('names', () => { lib.name({}); });",
    ],
  });
  const { criteria } = await slice({ cwd, command: ['npx', 'ava'], output: 'ignore' });
  t.match(criteria, [
    { file: 'test.mjs', line: 2, value: '2' },
    { file: 'lib.js', line: 2, uncaught: true },
  ]);
});

t.test('a trace of format version 1 with tests in it', async (t) => {
  const result = await slice({ cwd: ROOT, trace: 'test/formats/version-1-tests.trace' });
  t.match(result.criteria, [{ test: 'scales', value: '4', expected: '6' }]);
  t.same(libLines(result), [1, 2]);
});

const ASSERTIONS = {
  'only the paths that differ': [
    'assert.deepStrictEqual(lib.make(), { right: 1, list: [1, { deep: 3 }], map: new Map([[1, 2]]) })',
    [4],
    [2, 3, 5],
  ],
  'an entry of a Map': ['assert.deepStrictEqual(lib.make().map, new Map([[1, 3]]))', [5], [2, 3, 4]],
  'a key too many': ['expect(lib.make()).to.eql({ list: [1, { deep: 2 }], map: new Map([[1, 2]]) })', [2], [3, 4, 5]],
  'an earlier assertion taints nothing': [
    'const made = lib.make(); expect(made).to.be.ok; expect(made).to.have.property("list"); expect(made.right).to.equal(2)',
    [2],
    [3, 4, 5],
  ],
  'a getter of Chai': ['expect(lib.make().list).to.be.empty', [3, 4], [2, 5]],
  should: ['lib.make().list.should.eql([])', [3, 4], [2, 5]],
  'an error that did not come': ['assert.throws(() => { lib.check(1); })', [9], [2]],
  'a rejection that did not come': ['await assert.rejects(lib.later(1))', [9], [2]],
  'an assertion in a helper, after await': [
    'await (async () => { await 0; assert.deepEqual(lib.make().list, [2, { deep: 2 }]); })()',
    [3],
    [2, 4, 5],
  ],
  'a promise that never settles': ['this.timeout(200); await new Promise((done) => lib.check(1) && done())', [9], [2]],
};

t.test('what each kind of assertion is sliced from', async (t) => {
  const cwd = withModules({
    'lib.js': [
      'exports.make = () => {',
      '  const right = 1;',
      '  const first = 1;',
      '  const deep = 2;',
      '  const entry = 2;',
      '  return { right, list: [first, { deep }], map: new Map([[1, entry]]) };',
      '};',
      'exports.check = (n) => {',
      '  if (n > 1) throw new RangeError("too large");',
      '};',
      'exports.later = async (n) => { await 0; exports.check(n); };',
    ],
    'test.js': [
      "const assert = require('node:assert'), { expect, should } = require('chai'), lib = require('./lib.js'); should();",
      ...Object.entries(ASSERTIONS).map(([name, [code]]) => `it('${name}', async function () { ${code}; });`),
    ],
  });
  await run({ cwd, command: ['npx', 'mocha', 'test.js'], out: 'tests.trace', output: 'ignore' });
  for (const [test, [, held, left]] of Object.entries(ASSERTIONS)) {
    const result = await slice({ cwd, trace: 'tests.trace', test });
    const places = placesOf(result);
    const has = (line) => places.includes(`lib.js:${line}`);
    t.same(
      { held: held.filter(has), left: left.filter(has), guessed: result.approximate },
      { held, left: [], guessed: [] },
      test,
    );
  }
});
