// Slices that start elsewhere than at a wrong value, or run the other way.
import t from 'tap';
import { run, slice } from '../dist/index.js';
import { linesOf, placesOf, project, whyslice } from './support/project.js';
import { withModules } from './support/runners.js';

const cwd = project({
  'main.cjs': [
    'const weight = 20;',
    'const distance = 3;',
    'function surcharge() {',
    '  return 4;',
    '}',
    'function unused() {',
    '  return 0;',
    '}',
    'let fee = 5;',
    'for (const limit of [30, 20]) {',
    '  if (weight > limit) {',
    '    if (distance > 1) {',
    '      fee += surcharge();',
    '    }',
    '  }',
    '}',
    'const label = `${weight} kg`;',
    'const total = fee * distance;',
    'require("node:assert").equal(total, 27);',
  ],
});
await run({ cwd, program: 'main.cjs', out: 'run.trace', output: 'ignore' });
const saved = (options) => slice({ cwd, trace: 'run.trace', ...options });
const live = (options) => slice({ cwd, program: 'main.cjs', output: 'ignore', ...options });

t.test('why a line did not run', async (t) => {
  for (const line of [13, 12, 4, 3]) {
    const answer = await (line === 13 ? live : saved)({ whyNot: `main.cjs:${line}` });
    t.match(answer.criteria, [
      { line: 11, occurrence: 2, outcome: 'false, as weight = 20 and limit = 20', blocks: { line } },
    ]);
    t.same(linesOf(answer), [1, 10, 11]);
  }
  t.match((await saved({ whyNot: 'main.cjs:13', occurrence: 1 })).criteria, [{ outcome: /limit = 30/ }]);
  await t.rejects(saved({ whyNot: 'main.cjs:13', occurrence: 3 }), /evaluated 2 times/);
  await t.rejects(saved({ whyNot: 'main.cjs:7' }), /`unused`, was never called/);
  await t.rejects(saved({ whyNot: 'main.cjs:9' }), /did run/);
  await t.rejects(saved({ whyNot: 'main.cjs:14' }), /nothing that runs/);
  await t.rejects(saved({ whyNot: 'main.cjs:99' }), /has only \d+ lines/);
});

t.test('from a predicate, and both ways', async (t) => {
  t.match((await saved({ predicate: 'main.cjs:11#1' })).criteria, [{ occurrence: 1, occurrences: 2 }]);
  await t.rejects(saved({ predicate: 'main.cjs:11#3' }), /evaluated 2 times/);
  t.same(linesOf(await saved({ at: 'main.cjs:18:total', direction: 'both' })), [2, 9, 18, 19]);
  t.same(linesOf(await saved({ at: 'main.cjs:1:weight', direction: 'forward' })), [1, 11, 17]);
  t.same(
    linesOf(await saved({ at: 'main.cjs:1:weight', direction: 'forward', kind: 'relevant' })),
    [1, 11, 17, 18, 19],
  );
  await t.rejects(saved({ direction: 'forward' }), /Nothing comes after a failure/);
});

t.test('a forward slice reaches what prints an object that holds the value', async (t) => {
  const lines = [
    'const rate = 2;',
    'const one = { rate };',
    'const other = { rate: 1 };',
    'console.log(one);',
    'console.log(other);',
  ];
  t.same(
    linesOf(await live({ cwd: project({ 'main.cjs': lines }), at: 'main.cjs:1', direction: 'forward' })),
    [1, 2, 4],
  );
});

t.test('multiple points', async (t) => {
  t.same(linesOf(await saved({ affectedBy: 'main.cjs:2:distance' })), [2, 18, 19]);
  t.same(linesOf(await saved({ through: 'main.cjs:11#2' })), [1, 10, 11, 18, 19]);
  const all = await live({ affectedBy: 'main.cjs:1:weight', through: 'critical' });
  t.same(linesOf(all), [1, 11, 18, 19]);
  t.match(all.criteria, [{ line: 19 }, { direction: 'forward' }, { line: 11, direction: 'both', critical: true }]);
  const graph = all.graph();
  t.same(
    graph
      .edges()
      .map(({ v, w, name }) => `${graph.node(v).line} ${name} ${graph.node(w).line}`)
      .sort(),
    ['1 data 11', '11 potential 18', '18 data 19'],
  );
  t.match(await all.render('svg'), /<svg[^]*critical/);
  await t.rejects(saved({ through: 'critical' }), /cannot be run again/);
  t.match(await whyslice(cwd, 'slice', 'main.cjs', '--through', 'main.cjs:11', '--direction', 'both'), { status: 2 });
});

t.test('in tests', async (t) => {
  const cwd = withModules({
    'user.js': [
      'exports.make = (age) => {',
      '  const user = { age };',
      '  if (age > 18) {',
      '    user.adult = true;',
      '  }',
      '  return user;',
      '};',
    ],
    'test.js': [
      'const assert = require("node:assert"), { make } = require("./user.js");',
      'it("deep", () => assert.deepStrictEqual(make(18), { age: 18, adult: true }));',
      'it("one", () => assert.strictEqual(make(17).adult, true));',
      'it("old", () => assert.ok(make(70).adult));',
    ],
  });
  const options = { cwd, command: ['node', 'node_modules/mocha/bin/mocha.js', 'test.js'], output: 'ignore' };
  for (const test of ['deep', 'one']) {
    const answer = await slice({ ...options, test });
    t.equal(answer.kind, 'relevant', 'a missing property asks for code that did not run');
    t.ok(placesOf(answer).includes('user.js:3'));
  }
  t.match((await slice({ ...options, whyNot: 'user.js:4' })).criteria, [{ test: 'deep', outcome: /age = 18/ }]);
});
