// How many faults the failing tests seem to have.
import t from 'tap';
import { locate } from '../dist/index.js';
import { project } from './support/project.js';

const range = (length) => Array.from({ length }, (_, i) => i);
const moduleOf = (i) => [
  "const { round } = require('./round.js');",
  'exports.price = (amount) => {',
  `  let net = round(amount) + ${i};`,
  ...range(8).map(() => '  net = Math.max(net, 0);'),
  '  return net;',
  '};',
];

/** Each of the modules has two failing tests, and no passing one. `faulty` makes the fault each module's own. */
async function located(modules, { faulty = (lines) => lines, round }) {
  const cwd = project({
    ...Object.fromEntries(range(modules).map((i) => [`m${i}.js`, faulty(moduleOf(i))])),
    'round.js': ['exports.round = (amount) => {', '  if (amount < 100) return amount;', `  return ${round};`, '};'],
    'all.test.js': [
      "const { test } = require('node:test'), { equal } = require('node:assert'), { round } = require('./round.js');",
      ...range(modules).map((i) => `const m${i} = require('./m${i}.js');`),
      ...range(2 * modules).map((i) => `test('fails ${i}', () => equal(m${i >> 1}.price(100), ${100 + (i >> 1)}));`),
      'for (let i = 0; i < 40; i++) test(`passes ${i}`, () => equal(round(i), i));',
    ],
  });
  const found = await locate({ cwd, command: ['node', 'all.test.js'], output: 'ignore', rerun: false, values: false });
  return { groups: new Set(found.failures.map(({ group }) => group)).size, first: found.rankings.combined[0] };
}

t.test('a statement that all failing tests run, and no passing test, is one fault', async (t) => {
  t.match(await located(8, { round: 'amount + 1' }), { groups: 1, first: { file: 'round.js', line: 3 } });
});

t.test('so it is for two tests, each of which runs much code of its own', async (t) => {
  t.match(await located(2, { round: 'amount + 1' }), { groups: 1, first: { file: 'round.js', line: 3 } });
});

t.test('code that the passing tests run too joins no groups', async (t) => {
  const faulty = (lines) => lines.with(2, lines[2].replace('round(amount)', 'round(1)'));
  t.match(await located(3, { faulty, round: 'amount' }), { groups: 3 });
});
