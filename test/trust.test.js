// The trust check, the finding of tests in later runs, and what it takes to claim that a change helps.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { diff, locate, slice, switchPredicates, values } from '../dist/index.js';
import { Chance } from '../dist/runners/rerun/chance.js';
import { endsAlike, endsSame } from '../dist/runners/tests/endings.js';
import { CLI, placesOf, project, start, whyslice } from './support/project.js';
import { DIALECTS, withModules } from './support/runners.js';
import { codesOf, instancesIn, switchLines } from './support/switching.js';
import { isThorough, SLOW } from './support/thorough.js';

t.jobs = 2;

const PRICE = ['function price(n) {', '  let unit = 5;', '  if (n > 10) unit = 4;', '  return n * unit;', '}'];
const HEAD = [
  "const test = require('node:test'), assert = require('node:assert'), fs = require('node:fs');",
  "const { price } = require('./price.js');",
  'const { mode, confinement } = JSON.parse(process.env.WHYSLICE_RUN);',
  "test('one', () => assert.equal(price(1), 5));",
];

/** A suite with a second test, `ten`, whose lines start at line 6. */
const suiteWith = (...lines) => ({
  cwd: project({
    'price.js': [...PRICE, 'exports.price = price;'],
    'price.test.js': [...HEAD, "test('ten', () => {", ...lines, '});'],
  }),
  command: ['node', '--test', 'price.test.js'],
  output: 'ignore',
});

/** Code for the number of runs that have come this far, in the project or in any copy. */
function runCounter() {
  const file = JSON.stringify(`${project({})}/runs`);
  return `(fs.appendFileSync(${file}, '.'), fs.statSync(${file}).size)`;
}

t.test('failures are compared by verdict, place and message, but not by ids', async (t) => {
  const file = `${project({ 'a.js': ['a();', 'b();'] })}/a.js`;
  const failing = (message, line = 1) => ({
    verdict: 'failed',
    file,
    failure: { message, stack: `Error\n    at ${file}:${line}:1` },
  });
  const compared = (a, b) => [endsAlike(a, b), endsSame(a, b)];
  const stamped = (id, time) => failing(`no order ${id} at ${time} on 127.0.0.1:${time.length}`);
  t.same(
    compared(
      stamped('0a1b2c3d-0000-4000-8000-123456789abc', '2030-01-01T00:00:00.000Z'),
      stamped('ffffffff-0000-4000-8000-cba987654321', '2030-01-01T00:00:07Z'),
    ),
    [true, true],
  );
  for (const format of ['toUTCString', 'toString']) {
    const [first, later] = [0, 61_000].map((ms) => failing(`expires ${new Date(2030, 0, 1, 12, 0, 0, ms)[format]()}`));
    t.same(compared(first, later), [true, true], format);
  }
  t.same(compared(failing("expected 'a' to be 5"), failing("expected 'b' to be 6")), [true, false]);
  const quoting = (column) =>
    failing(`threw\n  > 2 | b(c());\n      | ${'^'.padStart(column)}\n\n      at b (a.js:2:${column})`);
  t.same(compared(quoting(1), quoting(3)), [true, true], 'the columns of a stack in the message do not count');
  t.same(compared(failing('wrong'), failing('wrong', 2)), [false, false]);
  t.same(compared(failing('wrong'), failing('wrong', 40)), [true, true], 'a line of instrumented text says nothing');
  t.same(compared(failing('wrong'), failing('EACCES')), [false, false]);
  t.same(compared(failing('wrong'), { verdict: 'passed' }), [false, false]);
  t.same(compared(failing('wrong'), undefined), [false, false]);
});

const CHANGED = "assert.equal(price(mode === 'trace' ? 9 : 10), 40);";
const BY_WHYSLICE = {
  test: 'ten',
  cause: 'whyslice',
  first: { message: /50 == 40/, place: { file: 'price.test.js', line: 6 } },
  again: { message: /45 == 40/ },
};

t.test('a test that tracing changes is named first, with both messages, and gets no slice', async (t) => {
  const { cwd, command } = suiteWith(CHANGED);
  const { stdout, stderr, status } = await whyslice(cwd, 'slice', '--format', 'json', '--', ...command);
  t.match(stderr.slice(stderr.indexOf('warning:')), /^warning: "ten" .*whyslice has changed it.*50 == 40.*45 == 40/);
  t.match(JSON.parse(stdout), { diverged: [BY_WHYSLICE] });
  t.same([status, JSON.parse(stdout).lines], [1, []]);
});

t.test('every command makes the check', SLOW, async (t) => {
  const options = suiteWith(CHANGED);
  const at = 'price.js:4:unit';
  const answers = {
    at: await slice({ ...options, at }),
    values: await values({ ...options, at }),
    diff: await diff(options),
    switch: await switchPredicates(options),
    locate: await locate({ ...options, rerun: false, explorable: true }),
  };
  for (const [name, answer] of Object.entries(answers)) {
    t.match(JSON.parse(await answer.render('json')).diverged, [BY_WHYSLICE], name);
    t.equal(codesOf(answer)[0], 'changed-by-whyslice');
    t.match(await answer.render('text'), /^warning: "ten" ends otherwise/);
  }
  t.same([answers.at.lines, answers.diff.differences, answers.switch.critical], [[], [], []]);
  t.same(
    answers.values.values.flatMap(({ tests }) => tests.map(({ name }) => name)),
    ['one'],
  );
  const [{ invocations }] = JSON.parse(await answers.locate.render('sarif')).runs;
  t.match(invocations[0].toolExecutionNotifications, [{ message: { text: /50 == 40.*45 == 40/ } }]);
  t.match(answers.locate.failures, [{ sliced: false }]);
  await t.rejects(slice({ ...options, at, test: 'ten' }), { problem: { code: 'changed-by-whyslice' } });
});

t.test('a test that fails three times in four, whatever the code does, is fixed by nothing', SLOW, async (t) => {
  const flaky = () => suiteWith('price(10), price(11), price(3), price(12);', `assert.ok(${runCounter()} % 4 === 0);`);
  const located = await locate(flaky());
  t.match(located.diverged, [{ test: 'ten', cause: 'flaky', again: { verdict: 'passed' } }]);
  t.same(located.fixes, []);
  t.notMatch(await located.render('text'), /fixes/);
  if (!isThorough) return;
  const switched = await switchPredicates(flaky());
  t.same([switched.critical, switched.searches[0].ending, codesOf(switched)], [[], 'flaky', ['flaky']]);
});

t.test('a test that passes once when it is traced is flaky', async (t) => {
  const found = await slice(suiteWith(`assert.ok(${runCounter()} === 2);`));
  t.match(found.diverged, [{ cause: 'flaky', run: 'traced', again: { verdict: 'passed' } }]);
  t.same([found.lines, codesOf(found)], [[], ['flaky']]);
  const comparable = suiteWith(`assert.ok(price(10) && ${runCounter()} === 2);`);
  if (isThorough) await t.rejects(diff(comparable), { problem: { code: 'flaky' } });
});

t.test('chance seldom bears out a claim, whatever the rate of a flaky test', async (t) => {
  let state = 1;
  const random = () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
  const test = { verdict: 'failed', failure: { message: '', stack: '' } };
  /** Tries 25 changes, each of which passes at the rate `changed`. */
  async function isClaimed(unchanged, changed) {
    const chance = new Chance();
    async function run(rate) {
      const passes = random() < rate;
      if (!passes) chance.noteFailure(test);
      return new Map([[test, passes ? { outcome: 'passed' } : { outcome: 'failed', test }]]);
    }
    const comparison = { changed: () => run(changed), unchanged: () => run(unchanged) };
    for (let i = 0; i < 25; i++) {
      const passes = (await run(changed)).get(test).outcome === 'passed';
      if (passes && (await chance.confirm([test], comparison)).length > 0) return true;
    }
    return false;
  }
  for (const rate of [0.05, 0.1, 0.25, 0.5, 0.75]) {
    let claims = 0;
    for (let i = 0; i < 2000; i++) claims += await isClaimed(rate, rate);
    t.ok(claims < 20, `${claims} of 2000 searches, if it passes at a rate of ${rate}`);
  }
  t.ok(await isClaimed(0, 1), 'a true fix is confirmed');
});

t.test('a test that cannot run in a copy is not examined', SLOW, async (t) => {
  const found = await locate(suiteWith("assert.equal(confinement ? fs.readFileSync('absent') : price(10), 40);"));
  t.match(found.diverged, [{ cause: 'copy', first: { message: /50 == 40/ }, again: { message: /ENOENT/ } }]);
  t.match(found, { reruns: { examined: 0, mutants: 0 }, failures: [{ sliced: true }] });
  t.equal(codesOf(found)[0], 'fails-in-copy');
});

t.test('a steady failure whose values vary is still explained', SLOW, async (t) => {
  const options = suiteWith(`assert.equal(price(10), 40, 'in run ' + ${runCounter()});`);
  const [sliced, switched] = [await slice(options), await switchPredicates(options)];
  t.same([codesOf(sliced), codesOf(switched)], [['varying-message'], ['varying-message']]);
  t.ok(placesOf(sliced).includes('price.js:2'));
  t.same(instancesIn(switched), ['price.js:3#1']);
});

t.test('a search does not resume once a data file has changed the failure', SLOW, async (t) => {
  const { cwd, command } = suiteWith("assert.equal(price(10), Number(fs.readFileSync('total.txt', 'utf8')));");
  const cache = project({});
  const journals = () => fs.readdirSync(cache).filter((name) => name.startsWith('search-'));
  const search = () => start(cwd, [CLI, 'locate', '--format', 'json', '--', ...command], { WHYSLICE_CACHE: cache });
  fs.writeFileSync(`${cwd}/total.txt`, '40');
  const { child, ended } = search();
  while (journals().length === 0 && child.exitCode === null) await sleep(10);
  child.kill('SIGINT');
  await ended;
  t.equal(journals().length, 1);
  fs.writeFileSync(`${cwd}/total.txt`, '41');
  t.equal(JSON.parse((await search().ended).stdout).reruns.resumed, undefined);
});

function projectIn({ script, head, isModule, files }, tests, more = {}) {
  const load = isModule ? 'import { price } from "../price.js";' : 'const { price } = require("../price.js");';
  const cwd = withModules({
    ...files,
    ...more,
    'package.json': JSON.stringify({ type: isModule ? 'module' : 'commonjs', scripts: { test: script } }),
    'price.js': [...PRICE, isModule ? 'export { price };' : 'exports.price = price;'],
    'checks/shop.js': [head, load, ...tests],
    'checks/other.js': [head, load, tests[0]],
  });
  return { cwd, command: ['npm', 'test'], output: 'ignore' };
}

for (const [runner, dialect] of Object.entries(DIALECTS)) {
  if (!isThorough && runner !== 'mocha') continue;
  t.test(`tests and suites with random titles are found again under ${runner}`, async (t) => {
    const { test, group, equal } = dialect;
    const random = "' + process.getBuiltinModule('node:crypto').randomUUID() + '";
    const pair = [test(`a ${random}`, equal('price(2)', 10)), test(`b ${random}`, equal('price(10)', 40))];
    const tests = runner === 'ava' ? pair : [group(`at ' + Date.now() + '`, pair)];
    const options = projectIn(dialect, [test('one', equal('price(1)', 5)), ...tests]);
    const sliced = await slice(options);
    t.same([placesOf(sliced).includes('price.js:2'), sliced.warnings], [true, []]);
    // Re-runs find tests in the same way under every runner.
    if (runner !== 'mocha') return;
    const found = await switchPredicates({ ...options, test: sliced.criteria[0].test });
    t.same([instancesIn(found), found.warnings], [['price.js:3#1'], []]);
  });
}

t.test('under Vitest, a test is compared with its own snapshot', SLOW, async (t) => {
  const { vitest } = DIALECTS;
  const snapshots = [5, 40, 44].map((value, i) => `exports[\`prices ${i + 1}\`] = \`${value}\`;`);
  const tests = ["it('one', () => {});", "it.each([1, 10, 11])('prices', (n) => expect(price(n)).toMatchSnapshot());"];
  const found = await switchPredicates(projectIn(vitest, tests, { 'checks/__snapshots__/shop.js.snap': snapshots }));
  t.same([instancesIn(found), found.warnings], [['price.js:3#1'], []]);
});

t.test('a test that has replaced process.cwd keeps its own message', SLOW, async (t) => {
  const tests = ["it('lost', () => { process.cwd = () => ''; expect(price(11)).toBe(55); });"];
  const found = await locate({ ...projectIn(DIALECTS.vitest, tests), rerun: false });
  t.match(found.failures[0].message, /^AssertionError: expected 44 to be 55/);
});

const FEE = ['const assert = require("node:assert");', 'const fee = (member) => (!member ? 0 : 9);'];

t.test('all instances of an inverted predicate are flipped together', SLOW, async (t) => {
  const lines = [...FEE, 'assert.equal(fee(true), 0);', 'assert.equal(fee(false), 9);'];
  const found = await switchLines(lines);
  t.match(found.searches, [{ together: [{ line: 2, outcome: 'flip', changed: 2, force: 'main.cjs:2:26=flip' }] }]);
  t.same([found.critical, found.tried, found.searches[0].leads], [[], 1, undefined]);
  t.match(await found.render('text'), 'succeeds if every evaluation of `!member` at main.cjs:2 is flipped.');
  t.match((await switchLines(lines, { force: 'main.cjs:2:26=flip' })).forced.results, [{ after: 'passed' }]);
});

t.test('a predicate with mixed outcomes is also forced all one way', SLOW, async (t) => {
  const found = await switchLines([...FEE, 'assert.deepEqual([true, false, true].map(fee), [0, 0, 0]);']);
  t.match(found.searches, [{ together: [{ outcome: true, changed: 2 }] }]);
});

t.test('a flip that gets to a later assertion is a lead', async (t) => {
  const found = await switchLines([
    ...FEE,
    'const rate = 1 > 2 ? 5 : 0;',
    'assert.equal(rate, 0);',
    'assert.equal(fee(true), 0);',
    'assert.equal(1, 2);',
  ]);
  t.same([found.critical, found.searches[0].leads.length], [[], 1], 'one that fails earlier is none');
  t.match(found.searches[0].leads, [{ line: 2, original: false, message: /1 == 2/, failsAt: { line: 6 } }]);
  t.match(await found.render('text'), /^A lead: .* main.cjs:2 is true, and fails later, at main.cjs:6\./);
});
