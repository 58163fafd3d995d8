// The story of a slice: which entries it has, what they say, and how it is shown.
import t from 'tap';
import { questionOf } from '../dist/commands/slice-options.js';
import { slice } from '../dist/index.js';
import { ask } from '../dist/slicer/question.js';
import { storyOf } from '../dist/slicer/story/story.js';
import { groupBy } from '../dist/support/maps.js';
import { project } from './support/project.js';
import { runInRealm } from './support/realm.js';

/** The story of `result`: for each line, its first entry. */
async function entriesOf(lines, kind = 'relevant') {
  const { recording } = await runInRealm('a.js', [...lines, 'console.log(result);'].join('\n'));
  const question = await questionOf({ at: `a.js:${lines.length + 1}:result`, kind }, recording.cwd, (file) => file);
  const { entries } = storyOf(ask(recording, question).slicing);
  return new Map([...groupBy(entries, ({ line }) => line)].map(([line, [first]]) => [line, first]));
}

t.test('an entry shows its operands and its result', async (t) => {
  const setUp = 'const [n, m, text, list, box] = [3, 4, " a ", [7, 8], { w: 5 }], twice = (x) => 2 * x;';
  for (const [code, detail] of [
    ['n + m', '3 + 4 → 7'],
    ['n * m <= box.w * 2', '12 <= 10 → false'],
    ['-n', '-3 → -3'],
    ['twice(n + 1)', 'twice(4) → 8'],
    ['text.trim()', '" a ".trim() → "a"'],
    ['list.map((x) => x + n)', '[7, 8].map(…) → [10, 11]'],
    ['list[n - 2]', 'list[1] → 8'],
    ['box.h', '{ w: 5 }.h → undefined'],
    ['n > m ? 0 : n * m', 'n is 3, m is 4, so 3 * 4 → 12'],
    ['box.h || m', 'box.h is undefined → 4'],
    ['m * (n > m)', '4 * (n > m) → 0'],
    ['(-n) ** 2', '(-3) ** 2 → 9'],
    ['box.w++ + box.w++', '5 + 6 → 11'],
    ['m + (list[0] = box.w++)', '4 + (list[0] = box.w++) → 9'],
    ['list.splice(0, 1)', '[7, 8].splice(0, 1) → [7]'],
    ['list.reverse()', '[7, 8].reverse() → [8, 7]'],
    ['Array.of(list, list.pop())', 'Array.of([7], 8) → [[7], 8]'],
    ['delete box.w', '→ true'],
  ])
    t.equal((await entriesOf([setUp, `const result = ${code};`])).get(2).detail, detail, code);
});

t.test('a receiver keeps the brackets that it needs', async (t) => {
  const entries = await entriesOf([
    'const o = { a: 2, b: -3, digits: 1 }, b = -3;',
    'const low = b.toFixed(o.digits);',
    'const area = (o.a * o.b + Math.abs(o.a)).toFixed(o.digits);',
    'const result = low + area;',
  ]);
  t.equal(entries.get(2).detail, '(-3).toFixed(1) → "-3.0"');
  t.equal(entries.get(3).detail, '(o.a * o.b + Math.abs(o.a)).toFixed(1) → "-4.0"');
});

t.test('a call shows what its caller got, which need not be what was returned first', async (t) => {
  for (const [setUp, call, result] of [
    ['const two = { valueOf: () => 2 };', 'Math.pow(two, 3)', '8'],
    ['const five = { toJSON: () => 5 };', 'JSON.stringify(five)', '"5"'],
    ['function f() { try { return 1; } finally { return 2; } }', 'f()', '2'],
    ['function Point() { this.x = 1; return 5; }', 'new Point()', 'Point { x: 1 }'],
    ['const later = async () => 2;', 'later()', 'Promise'],
  ])
    t.match((await entriesOf([setUp, 'const result = 1 +', `${call};`])).get(3).detail, `→ ${result}`, call);
});

t.test('a condition with a write in it is told by its outcome', async (t) => {
  const story = await entriesOf(['let i = 3, result = 0;', 'if (i++ === 3)', '  result = 1;']);
  t.match(story.get(2), { kind: 'decision', detail: 'true: i++ is 3' });
  t.equal(story.get(1).detail, 'i is 3');
});

t.test('a long loop is counted in full, and what came before it is still told', async (t) => {
  const story = await entriesOf([
    'const step = 3;',
    'let result = 0;',
    'for (let i = 0; i < 300_000; i++)',
    '  result += step;',
  ]);
  t.equal(story.get(4).count, 300_000);
  t.equal(story.get(1).detail, '→ 3');
});

t.test('a very long expression has a story', async (t) => {
  const story = await entriesOf(['let a = 1, result;', `if (${'a + '.repeat(400)}a > 3) result = 1;`]);
  t.equal(story.size, 2);
});

t.test('the arguments of a recursive call are those of its own round', async (t) => {
  const story = await entriesOf([
    'function depth(n) {',
    '  if (n === 0) return 0;',
    '  const below = depth(n - 1);',
    '  return below + 1;',
    '}',
    'const result = depth(3);',
  ]);
  t.equal(story.get(3).detail, 'depth(2) → 2');
  t.equal(story.get(3).count, 3);
});

t.test('a decision says why, and what it kept from being written', async (t) => {
  const story = await entriesOf([
    'const member = true, items = [40, 60];',
    'let result = 0;',
    'for (const price of items) result += price;',
    'if (items.length > 1 && !member)',
    '  result *= 0.9;',
  ]);
  t.match(story.get(4), { kind: 'skipped', detail: 'false: items.length is 2, member is true', couldWrite: 'result' });
  t.match(story.get(3), { kind: 'value', detail: '40 + 60 → 100', count: 2 });
});

t.test('of a long slice, the flow of the value is told before what only found its object', async (t) => {
  const path = Array.from({ length: 15 }, (_, i) => `const shop${i + 1} = { ...shop${i}, open: shop${i}.open + 1 };`);
  const story = await entriesOf([
    'const base = 3 * 7;',
    'const shop0 = { open: 0 };',
    ...path,
    'const pick = (key) => ({ 15: shop15 })[key];',
    'const till = pick(shop15.open);',
    'till.sum = base + 1;',
    'const result = till.sum * 2;',
  ]);
  t.equal(story.size, 12);
  t.same([...story.keys()].slice(0, 2), [21, 20], 'the nearest come first');
  t.equal(story.get(1).detail, '→ 21');
});

const FEES = {
  'fee.js': [
    'exports.fee = (order) => {',
    "  if (typeof order !== 'object') throw new TypeError('no order');",
    '  let fee = 5;',
    ...Array.from({ length: 40 }, (_, i) => `  fee = fee ${i % 2 ? '-' : '+'} order.base;`),
    '  if (order.weight > 10)',
    '    fee += 3;',
    '  return fee;',
    '};',
  ],
  'fee.test.js': [
    "const [test, assert, { fee }] = [require('node:test'), require('node:assert'), require('./fee')];",
    'for (const weight of [11, 12, 13, 14, 15]) test(`heavy ${weight}`, () => assert.equal(fee({ base: 1, weight }), 8));',
    "test('at the limit', () => assert.equal(fee({ base: 1, weight: 10 }), 8));",
    "test('also \\x1b[31m', () => assert.equal(fee({ base: 2, weight: 10 }), 8));",
  ],
};

t.test("a failing test's story holds a wrong boundary that was not taken", async (t) => {
  const answer = await slice({ cwd: project(FEES), command: ['node', '--test'], output: 'ignore' });
  const { story, kind, told } = answer;
  t.equal(kind, 'relevant');
  t.match(
    story.find(({ line }) => line === 44),
    { kind: 'skipped', detail: 'false: order.weight is 10', contrast: 'false in none of 5 passing tests' },
  );
  t.notOk(
    story.some(({ file, line }) => file === 'fee.js' && line === 2),
    'a guard that every run passes is left out',
  );
  t.same(JSON.parse(await answer.render('json')).story, JSON.parse(JSON.stringify(story)));

  for (const width of [60, 120]) {
    const rows = (await answer.render('text', { width })).trimEnd().split('\n');
    t.same(rows.slice(0, 2), [`✗ at the limit (fee.test.js:3)`, '  fee({ base: 1, weight: 10 }) is 5, expected 8']);
    t.ok(rows.length <= 50);
    t.same(
      rows.filter((row) => /^ {1,2}\d+ {2}|^ {10}/.test(row) && row.length > width),
      [],
    );
    t.match(rows.join('\n'), /One more test fails.*\n {2}✗ also /);
    t.notMatch(rows.join('\n'), '\x1b');
  }
  t.equal(told, 0);
  const listing = await answer.render('text', { lines: true });
  t.ok(listing.split('\n').length > 50);
  t.ok(listing.indexOf('\nfee.test.js\n') < listing.indexOf('\nfee.js\n'), "the criterion's file comes first");
});

t.test('a value in a passing test is not told as a failure', async (t) => {
  const asked = {
    cwd: project(FEES),
    command: ['node', '--test'],
    test: 'heavy 11',
    at: 'fee.js:46:fee',
    output: 'ignore',
  };
  t.match(await (await slice(asked)).render('text'), /^Why is `fee` 8 at fee.js:46 .*\n\n {2}1 {2}fee.js:45/);
});

t.test('a listing that fits is shown whole, with what a comparison compared', async (t) => {
  const cwd = project({
    'a.js': ['const [w, d] = [37, 41];', 'const fits = w * d <= 35 * 43;', 'console.log(fits);'],
  });
  const asked = { cwd, program: 'a.js', at: 'a.js:3:fits', output: 'ignore' };
  t.match(await (await slice(asked)).render('text'), /2 \| const fits.* fits = false \(1517 <= 1505\)/);
  t.equal((await slice({ ...asked, at: 'a.js:1:w', direction: 'forward' })).story, undefined);
});
