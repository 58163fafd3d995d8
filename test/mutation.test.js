// Mutants, and the rankings that use re-runs.
import { applyPatch } from 'diff';
import t from 'tap';
import { locate } from '../dist/index.js';
import { count } from '../dist/instrument/coverage/count.js';
import { mutants as mutate } from '../dist/instrument/mutate/mutants.js';
import { parse } from '../dist/instrument/parse.js';
import { withRecorder } from '../dist/runners/record.js';
import { node, project, whyslice } from './support/project.js';
import { contentsOf } from './support/runners.js';
import { SLOW } from './support/thorough.js';

t.jobs = 2;

const HEAD = "const test = require('node:test'), assert = require('node:assert'), lib = require('./lib.js');";
const locateIn = (cwd, options) =>
  locate({ cwd, command: [process.execPath, 'test.js'], output: 'ignore', budget: 300, values: false, ...options });
const suiteOf = (lib, cases) =>
  project({
    'lib.js': lib,
    'test.js': [
      HEAD,
      ...cases.map(([call, expected]) => `test('${call}', () => assert.deepStrictEqual(lib.${call}, ${expected}));`),
    ],
  });

const MUTANTS = [
  ['a + b', 'a - b'],
  ['a < b', 'a <= b'],
  ['a && b', 'a || b'],
  ['!a', 'a'],
  ['a * 2', 'a * 3'],
  ['a.slice(b)', 'a.slice(b + 1)'],
  ['a === "x"', "a === ''"],
  ['/^a+/.test(b)', '/a+/.test(b)'],
  ['a.size', 'b.size'],
  ['a.size', 'a?.size'],
  ['a?.size', 'a.size'],
  ['Math.pow(a, b)', 'Math.pow(b, a)'],
  ['Math.floor(a)', 'Math.ceil(a)'],
  ['a(b)', 'undefined'],
];

/** The lines of each mutant of a program. */
async function mutantsOf(lines) {
  const cwd = project({ 'main.js': lines });
  const plan = { mode: 'mutate', parts: [] };
  const [{ text, mutants }] = await withRecorder({ cwd, program: 'main.js' }, plan, async (recorder) => {
    await recorder.run(recorder.job);
    return (await recorder.finish()).counted;
  });
  return mutants.map(({ span, text: edit }) => (text.slice(0, span[0]) + edit + text.slice(span[1])).split('\n'));
}

t.test('no mutant constructs an optional chain, which esbuild 0.25 prints wrongly', async (t) => {
  const mutated = (await mutantsOf(['function f(a, B) { return new (a?.Kind ?? B)(); }'])).map(([line]) => line);
  const callees = mutated.map((line) => /new \((.*)\)\(\)/.exec(line)?.[1]);
  t.same([callees.includes('B'), callees.includes('a?.Kind')], [true, false]);
});

t.test('what a compiler expands has no mutants', async (t) => {
  const lines = [
    "import preval from 'preval.macro';",
    'export const style = <style jsx>{`p { color: green; }`}</style>;',
    "export const pages = import.meta.glob('./*.md', { eager: true });",
    "export const built = preval('module.exports = 1');",
    'export const env = import.meta.env;',
    "export const plain = <p>{'text'}</p>;",
  ];
  const parsed = parse('page.tsx', lines.join('\n'));
  const { mutants } = count(parsed, 0, [mutate(parsed, true, undefined)]).source;
  t.same([...new Set(mutants.map(({ span }) => parsed.lines.lineOf(span[0])))], [6]);
});

t.test('each operator', async (t) => {
  const lines = MUTANTS.map(([before], i) => `function f${i}(a, b) { return ${before}; }`);
  const mutated = await mutantsOf(lines);
  for (const [i, [before, after]] of MUTANTS.entries())
    t.ok(
      mutated.some((each) => each[i] === lines[i].replace(`return ${before}`, `return ${after}`)),
      `${before} to ${after}`,
    );
  t.ok(
    mutated.some(([first]) => first === 'function f0(a, b) {  }'),
    'deletion',
  );
  for (const each of mutated) new Function(each.join('\n'));
});

t.test('MUSE puts the first line of setMax first, which coverage does not', async (t) => {
  const cwd = suiteOf(
    [
      'exports.setMax = function (x, y, max = 0) {',
      '  max -= x;',
      '  if (max < y) {',
      '    max = y;',
      '    if (x * y < 0)',
      '      exports.note = "different signs";',
      '  }',
      '  return max;',
      '};',
    ],
    [
      [3, 1],
      [5, -4],
      [0, -4],
      [0, 7],
      [-1, 3],
    ].map(([x, y]) => [`setMax(${x}, ${y})`, Math.max(x, y)]),
  );
  const { rankings, reruns } = await locateIn(cwd, { technique: 'jaccard,muse,hybrid-muse,metallaxis,predswitch' });
  const bestOf = (name) =>
    rankings[name].filter(({ score }) => score === rankings[name][0].score).map(({ line }) => line);
  t.same(bestOf('muse'), [2]);
  t.same(bestOf('jaccard'), [4, 5]);
  t.ok(bestOf('metallaxis').includes(2));
  t.equal(rankings.metallaxis[0].score, 1);
  t.ok(
    rankings['hybrid-muse'].findIndex(({ line }) => line === 2) < rankings.jaccard.findIndex(({ line }) => line === 2),
  );
  t.equal(reruns.ending, 'exhausted');
});

const ADULT = ['exports.fare = (age) => {', '  let fare = 5;', '  if (age > 18) fare = 9;', '  return fare;', '};'];
const AGES = [
  ['fare(17)', 5],
  ['fare(18)', 9],
  ['fare(19)', 9],
  ['fare(40)', 9],
];

t.test('the default answers at once, then finds a fix, and repeats itself', SLOW, async (t) => {
  const cwd = suiteOf(ADULT.join('\r\n'), AGES);
  const before = contentsOf(cwd);
  const early = [];
  const found = await locateIn(cwd, { onPreliminary: (cheap) => early.push(cheap) });
  t.match(found.rankings.combined[0], { line: 3, column: 3, rank: 1, tied: 1 });
  t.match(found.rankings.combined[0].reasons.join('\n'), /flipping the 1st `age > 18` to true[^]*breaks no test/);
  t.equal(found.rankings.combined.reduce((sum, { score }) => sum + score, 0).toFixed(6), '1.000000');
  t.same(contentsOf(cwd), before);
  const fixed = applyPatch(ADULT.join('\r\n'), found.fixes[0].diff);
  t.equal((await node(suiteOf(fixed, AGES), 'test.js')).status, 0);

  t.same((await locateIn(cwd, { jobs: 1 })).rankings, found.rankings, 'on any number of cores');
  const cheap = await locateIn(cwd, { rerun: false });
  t.same(
    early.map(({ rankings }) => rankings),
    [cheap.rankings],
  );
  t.same([cheap.reruns, cheap.fixes], [undefined, []]);
  t.equal((await locateIn(cwd, { budget: 0.001 })).reruns.ending, 'budget');
  t.match(await whyslice(cwd, 'locate', 'test.js', '--no-rerun', '--technique', 'muse'), { status: 2, stderr: /muse/ });
});

t.test('independent faults are told apart', async (t) => {
  const cwd = suiteOf(
    [...ADULT, 'exports.area = (w, h) => {', '  const area = w + h;', '  return area;', '};'],
    [...AGES, ['area(2, 2)', 4], ['area(2, 3)', 6], ['area(4, 3)', 12]],
  );
  const { failures, rankings, fixes } = await locateIn(cwd);
  t.same(
    failures.map(({ group }) => group),
    [1, 2, 2],
  );
  t.same(
    [1, 2].map((group) => rankings.combined.find((each) => each.group === group).line),
    [3, 7],
  );
  t.same(fixes, [], 'no one mutant makes all pass');
});

t.test('a mutant that loops, or that only skips the assertion, fixes nothing', async (t) => {
  const cwd = project({
    'lib.js': ['exports.each = (n, visit) => {', '  for (let i = 0; i < n; i++) visit(String(Math.PI));', '};'],
    'test.js': [HEAD, "test('pi', () => lib.each(2, (text) => assert.equal(text, 'three')));"],
  });
  const { fixes, reruns } = await locateIn(cwd, { technique: 'metallaxis' });
  t.same(fixes, []);
  t.ok(reruns.mutants > 5 && reruns.ending !== 'budget');
});

t.test('TypeScript is mutated as it is written', async (t) => {
  const cwd = project({
    'lib.ts': ['export const last = <T,>(list: T[]): T => {', '  return list[list.length as number]!;', '};'],
    'a.test.ts': [
      "import assert from 'node:assert';",
      "import { last } from './lib';",
      'assert.equal(last([1, 2]), 2);',
    ],
  });
  const { fixes } = await locate({ cwd, program: 'a.test.ts', output: 'ignore', mutants: 50, budget: 300 });
  t.match(fixes, [{ file: 'lib.ts', line: 2, diff: /\+ {2}return list\[.*- 1/ }]);
});

t.test('a mutant is held against the passing tests of every file', async (t) => {
  const fileOf = ([call, expected]) => [HEAD, `test('${call}', () => assert.equal(lib.${call}, ${expected}));`];
  const files = Object.fromEntries(AGES.map((each, i) => [`${i}.test.js`, fileOf(each)]));
  const cwd = project({ 'lib.js': ADULT, ...files });
  const { rankings, fixes } = await locateIn(cwd, { command: [process.execPath, '--test'] });
  t.same(
    fixes.map(({ line }) => line),
    [3],
  );
  t.match(rankings.combined.find(({ line }) => line === 4).reasons.join(), /^(?!.*breaks no test)/);
  const { stdout } = await node(
    project({ 'lib.js': applyPatch(`${ADULT.join('\n')}\n`, fixes[0].diff), ...files }),
    '--test',
  );
  t.match(stdout, /pass 4\b/);
});
