// One recording answers many questions, each as a run made for that question would.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { diff, open, record, run, slice, values } from '../dist/index.js';
import { placesOf, project } from './support/project.js';

const SHOP = {
  'shop.js': [
    "require('node:fs').appendFileSync('runs', 'x');",
    'function fee(weight, member) {',
    '  let price = weight * 2;',
    '  if (member) price -= 1;',
    '  return price;',
    '}',
    'const fees = [fee(3, false), fee(3, true)];',
    'if (fees.length > 2) console.log("many");',
    'console.log(JSON.stringify({ first: fees[0], second: fees[1] }));',
  ],
};

const QUESTIONS = [
  { at: 'shop.js:5:price' },
  { at: 'shop.js:5:price', occurrence: 1, kind: 'data' },
  { at: 'shop.js:5:price', occurrence: 1, kind: 'relevant' },
  { at: 'shop.js:7:fees', direction: 'forward' },
  { at: ['shop.js:3:price', 'shop.js:9:fees[0]'], combine: 'frequency' },
  { predicate: 'shop.js:4#1' },
  { whyNot: 'shop.js:8' },
  { written: 'first', field: 'second' },
];

t.test('a recording, live or saved, answers as the commands do, and runs nothing again', async (t) => {
  const program = { cwd: project(SHOP), program: 'shop.js', output: 'ignore' };
  const { cwd } = program;
  await run({ ...program, out: 'shop.trace' });
  const recordings = [await record(program), await open({ cwd, trace: 'shop.trace' })];
  fs.rmSync(path.join(cwd, 'shop.trace'));
  const answersOf = async (asked) => ({
    slices: await Promise.all(
      QUESTIONS.map(async (question) => JSON.parse(await (await asked.slice(question)).render('json'))),
    ),
    values: (await asked.values({ at: 'shop.js:5:price' })).values.map(({ value }) => value),
    differences: (await asked.diff({ at: 'shop.js:5:price' })).differences.filter(({ line }) => line < 5),
  });
  const answers = await Promise.all(recordings.map(answersOf));
  t.equal(fs.readFileSync(path.join(cwd, 'runs'), 'utf8'), 'xx');
  t.same(recordings[0].files, ['shop.js']);
  t.same(answers[0].values, ['6', '5']);

  const running = (command) => (question) => command({ ...program, ...question });
  const fresh = await answersOf({ slice: running(slice), values: running(values), diff: running(diff) });
  for (const each of answers) t.same(each, fresh);
  t.match(await (await recordings[1].slice(QUESTIONS[0])).render('html'), /^<!doctype html>/);
});

t.test('a recording of tests answers for each of them', async (t) => {
  const cwd = project({
    'half.js': ['exports.half = (n) => {', '  const half = n >> 1;', '  return half;', '};'],
    'half.test.js': [
      "const [test, assert, { half }] = [require('node:test'), require('node:assert'), require('./half')];",
      "test('odd', () => assert.equal(half(3), 1.5));",
      "test('even', () => assert.equal(half(8), 4));",
    ],
  });
  const recording = await record({ cwd, command: ['node', '--test'], output: 'ignore' });
  t.same(recording.tests, [
    { name: 'odd', verdict: 'failed' },
    { name: 'even', verdict: 'passed' },
  ]);
  t.match((await recording.slice()).criteria, [{ test: 'odd', value: '1', expected: '1.5' }]);
  t.match((await recording.slice({ at: 'half.js:2', test: 'even' })).criteria, [{ test: 'even', value: '4' }]);
  t.match((await recording.slice({ at: 'half.js:2' })).criteria, [{ test: 'odd' }], 'a choice of test does not stick');
  for (const [question, code] of [
    [{ test: 'prime' }, 'no-such-test'],
    [{ at: 'half.js:2', where: 'n > 3' }, 'usage'],
    [{ at: 'half.js:2', kind: 'static' }, 'usage'],
    [{ through: 'critical' }, 'usage'],
    [{ at: 'other.js:2' }, 'never-loaded'],
  ])
    await t.rejects(recording.slice(question), { problem: { code } });
});

t.test('the frames at a line have the variables of their own call', async (t) => {
  const cwd = project({
    'count.js': [
      'function counter(start) {',
      '  return (step) => {',
      '    return start + step;',
      '  };',
      '}',
      'const [a, b] = [counter(10), counter(500)];',
      'a(1);',
      'b(2);',
    ],
  });
  const recording = await record({ cwd, program: 'count.js', output: 'ignore' });
  const [inner, outer, ...more] = await recording.frames({ at: 'count.js:3', occurrence: 1 });
  t.same([inner.line, outer.line, outer.function, more], [3, 7, undefined, []]);
  t.same(inner.variables.slice(0, 2), [
    { name: 'step', value: '1', scope: 'local', line: 2 },
    { name: 'start', value: '10', scope: 'closure', line: 1 },
  ]);
  await t.rejects(recording.frames({}), { problem: { code: 'usage' } });
});

t.test('a sweep can be aborted, and the recording answers afterwards', async (t) => {
  const cwd = project({
    'sum.js': ['let sum = 0;', 'for (let i = 0; i < 200000; i++) sum += i;', 'console.log(sum);'],
  });
  const recording = await record({ cwd, program: 'sum.js', output: 'ignore' });
  const reason = new Error('no longer wanted');
  for (const question of [
    { at: 'sum.js:3:sum' },
    { at: 'sum.js:3:sum', kind: 'relevant' },
    { at: 'sum.js:1:sum', direction: 'forward' },
  ]) {
    const controller = new AbortController();
    const asking = recording.slice({ ...question, signal: controller.signal });
    setImmediate(() => controller.abort(reason));
    t.equal(await asking.catch((error) => error), reason);
    t.same(placesOf(await recording.slice(question)), ['sum.js:1', 'sum.js:2', 'sum.js:3']);
  }
  t.equal(
    await recording.values({ at: 'sum.js:3', signal: AbortSignal.abort(reason) }).catch((error) => error),
    reason,
  );
});
