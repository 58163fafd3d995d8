// `values`, `--where` and `diff`.
import { execSync } from 'node:child_process';
import t from 'tap';
import { diff, run, slice, values } from '../dist/index.js';
import { CLI, linesOf, project, whyslice } from './support/project.js';

const splitter = () =>
  project({
    'split.js': [
      'module.exports = function split(text, options) {',
      '  const limit = options.limit === Infinity ? undefined : options.limit;',
      "  const label = 'of ' + text;",
      "  const parts = text.split('&', options.strict ? limit + 1 : limit);",
      '  return { label, count: parts.length };',
      '};',
    ],
    "it's.test.js": [
      "const { equal } = require('node:assert');",
      "const test = require('node:test');",
      "const split = require('./split.js');",
      "test('loose', () => equal(split('a&b', { limit: 5 }).count, 2));",
      "test('strict', () => equal(split('a&b', { limit: 5, strict: true }).count, 2));",
      "test('strict again', () => equal(split('a', { limit: 5, strict: true }).count, 1));",
      "test('no limit', () => equal(split('c&d', { limit: Infinity, strict: true }).count, 2));",
    ],
  });
const command = [process.execPath, '--test', "it's.test.js"];
const ask = (question, options) => question({ cwd: splitter(), command, output: 'ignore', ...options });

const counter = () =>
  project({
    'app.js': [
      'const isOdd = (n) => n % 2 === 1;',
      'let sum = 0;',
      'let bonus = 100;',
      'for (const n of [2, 2, 3, 2]) {',
      '  if (isOdd(n)) sum += bonus;',
      '  sum += n * 10;',
      '}',
    ],
  });
const count = (question, options) => question({ cwd: counter(), program: 'app.js', at: 'app.js:6:n * 10', ...options });

t.jobs = 2;

t.test('a value that only failing tests saw comes first, with a command that explains it', async (t) => {
  const cwd = splitter();
  const found = await ask(values, { cwd, at: 'split.js:4:limit + 1', distinct: true });
  t.match(found, { occurrences: 3, matched: 3, distinct: 2 });
  t.match(found.values, [
    { value: 'NaN', count: 1, occurrences: [3], failing: 1, passing: 0, onlyFailing: true },
    { value: '6', count: 2, occurrences: [1, 2], failing: 0, passing: 2, onlyFailing: false },
  ]);
  t.match(await found.render('text'), /✗ NaN +1 +3 +failing "no limit"/);
  const script = `whyslice() { "${process.execPath}" "${CLI}" "$@"; }; ${found.values[0].command}`;
  t.match(execSync(script, { cwd, stdio: 'pipe' }).toString(), 'Why is `limit + 1` NaN at split.js:4');
});

t.test('in order, equal neighbours share a row, live or saved', async (t) => {
  const rows = ({ values }) => values.map(({ value, occurrences }) => `${value} at ${occurrences}`);
  t.same(rows(await count(values)), ['20 at 1,2', '30 at 3', '20 at 4']);
  const cwd = counter();
  await run({ cwd, program: 'app.js', out: 't' });
  t.same(rows(await values({ cwd, trace: 't', at: 'app.js:6:n', distinct: true })), ['2 at 1,2,4', '3 at 3']);
  await t.rejects(values({ cwd, trace: 't', at: 'app.js:6:n', where: 'n > 2' }), { problem: { code: 'usage' } });
});

t.test('a condition picks occurrences, and adds nothing to the slice', async (t) => {
  const picked = await count(slice, { where: 'isOdd(n) && bonus > 0' });
  t.match(picked.criteria, [{ value: '30', occurrence: 3, occurrences: 4 }]);
  t.same(linesOf(picked), [4, 6]);
  t.match((await count(slice, { where: '$value === 20', occurrence: 3 })).criteria, [{ occurrence: 4 }]);
  const threw = await count(values, { where: '(n === 3 ? null : n).toFixed' });
  t.match(threw, { matched: 3, warnings: [{ code: 'condition-threw' }] });
});

t.test('a bad condition is refused', async (t) => {
  const refused = (where, code, help) => t.rejects(count(slice, { where }), { problem: { code, help } });
  await refused('n = 3', 'bad-condition', /===/);
  await refused('bonsu > 1', 'bad-condition', /`bonus`/);
  await refused('n >', 'bad-condition', /Write a condition/);
  await refused('n > 9', 'no-such-occurrence', /values/);
});

t.test('a failing test against the nearest passing one', async (t) => {
  const found = await ask(diff, { test: 'no limit' });
  t.match(found, { bad: { test: 'no limit', value: '0' }, good: { test: /^strict/ } });
  t.match(
    found.differences.find(({ kind }) => kind === 'branch'),
    { file: 'split.js', line: 2, expression: 'options.limit === Infinity', bad: /^true/, good: /^false/ },
  );
  t.ok(found.differences.some(({ bad, good }) => bad === 'NaN' && good === '6'));
  t.notOk(
    found.differences.some(({ line }) => line === 3),
    'the label differs too, but the count does not depend on it',
  );
});

t.test('against a named test, which must pass', async (t) => {
  const cwd = splitter();
  const { stdout, status } = await whyslice(cwd, 'diff', '--against', 'loose', '--', ...command);
  t.equal(status, 0);
  t.match(stdout, /branch split.js:4 in split: `options.strict`\n +bad +.*true.*\n +good .*undefined/);
  await t.rejects(ask(diff, { cwd, against: 'no limit' }), { problem: { code: 'nothing-to-compare' } });
});

t.test('two occurrences of a line', async (t) => {
  const found = await count(diff, { at: 'app.js:6:sum', occurrence: 3, against: 2 });
  t.match(found, { bad: { value: '170' }, good: { occurrence: 2, value: '40' } });
  t.match(found.differences[0], { kind: 'value', line: 4, bad: '3', good: '2' });
  t.ok(found.differences.some(({ kind, line }) => kind === 'branch' && line === 5));
});

t.test('the nearest difference leads, and those that end in an equal decision are folded', async (t) => {
  const cwd = project({
    'price.js': [
      'const twice = (x) => x + x;',
      'function isKnown(order) {',
      '  const seen = { name: twice(order.name) };',
      '  seen.key = `#${seen.name}`;',
      '  return seen.key.length > 1;',
      '}',
      'module.exports = function price(name, count) {',
      '  if (!isKnown({ name })) return 0;',
      '  const total = Math.floor(twice(count) * 1.25);',
      '  return isKnown({ name }) ? total : 0;',
      '};',
    ],
    'test.js': [
      "const test = require('node:test'), { equal } = require('node:assert'), price = require('./price.js');",
      "test('even', () => equal(price('pen', 2), 5));",
      "test('odd', () => equal(price('ink', 3), 7.5));",
    ],
  });
  const found = await diff({ cwd, command: [process.execPath, 'test.js'], output: 'ignore' });
  const { differences } = found;
  t.match(differences.slice(0, 2), [
    { expression: 'name', isInput: true, follows: 0 },
    { expression: 'count', isInput: true },
  ]);
  const leading = differences.filter(({ follows }) => follows === undefined);
  t.same(
    leading.map(({ bad }) => bad),
    ['3', '6', '7.5', '7'],
    '`twice` is listed for the count, though it ran for the name first',
  );
  const text = await found.render('text');
  t.same(text.match(/(?<=^ +bad +)\S+/gm), ['7', '7.5', '6', '3']);
  t.match(text, `\n${differences.length - 4} differences from \`name\` at price.js:7 ("ink" against "pen") end in`);
});
