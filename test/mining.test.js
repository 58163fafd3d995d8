// A worked example for each technique that mines or learns. The numbers in the comments were worked out on paper.
import t from 'tap';
import { locate } from '../dist/index.js';
import { associationRules } from '../dist/spectrum/mining/association-rules.js';
import { radialBasisNetwork } from '../dist/spectrum/mining/rbf.js';
import { project } from './support/project.js';

const rowsOf = (failing, passing) =>
  [...failing, ...passing].map((indexes, i) => ({ failed: i < failing.length, covered: () => [...indexes] }));
const rounded = (entries) => Object.fromEntries(entries.map(([key, { score }]) => [key, Number(score.toFixed(2))]));

t.test('association rules find two statements that fail only together', async (t) => {
  // Alone, 1 and 2 each have 2 of 4 and 0 has 2 of 7. Only one of two failing tests runs 3, with two that pass.
  const rows = rowsOf(
    [
      [0, 1, 2],
      [0, 1, 2, 3],
    ],
    [[0, 1], [0, 1, 3], [0, 2], [0, 2, 3], [0]],
  );
  // With 1 or with 2, statement 3 has 1 of 2, which is no better than those have alone.
  t.same(rounded([...associationRules(rows)]), { 0: 0.29, 1: 1, 2: 1, 3: 0.33 });
});

t.test('a radial basis network', async (t) => {
  // The two centres are at a squared distance of 1/2, which is also the squared width. Each activates the other by
  // a = e^-0.5, so the weights are 1 and -a, over 1 - a². A made-up test is at 1 - 1/√2 from a centre that holds it, and
  // else at 1, for activations of 0.746 and 0.368. So 1 gets 0.746 - 0.368a = 0.523, and 0 gets 0.746 - 0.746a = 0.294.
  t.same(rounded([...radialBasisNetwork(rowsOf([[0, 1]], [[0, 2]]))]), { 0: 0.56, 1: 1 });
});

t.test('order and dependences tell a failure apart where coverage cannot', async (t) => {
  const cwd = project({
    'lib.js': [
      'exports.run = function run(steps) {',
      '  let x = 1;',
      '  for (const step of steps)',
      '    if (step === "add")',
      '      x = x + 1;',
      '    else',
      '      x = x * 2;',
      '  return x;',
      '};',
    ],
    'test.js': [
      "const test = require('node:test'), assert = require('node:assert'), { run } = require('./lib.js');",
      "test('good', () => assert.equal(run(['add', 'double']), 4));",
      "test('bad', () => assert.equal(run(['add', 'double', 'double']), 0));",
    ],
  });
  const technique = ['ochiai', 'n-grams', 'def-use', 'ppdg'];
  const { rankings } = await locate({ cwd, command: [process.execPath, 'test.js'], technique, output: 'ignore' });
  const [ochiai, nGrams, defUse, ppdg] = technique.map((name) =>
    rounded(rankings[name].map((each) => [each.line, each])),
  );
  t.same(new Set(Object.values(ochiai)), new Set([0.71]));
  // The blocks are 2 3, 4, 5 3, 4, 7 3 and 8. Only the failing test goes on from 7 3 to 4, and no run of three leads
  // from line 2, 5 or 8 through that step, but for 4, 7 3, 8, which both tests have.
  t.same(nGrams, { 2: 0.5, 3: 1, 4: 1, 5: 0.5, 7: 1, 8: 0.5 });
  // Only there does line 7 use a value from line 7. All other pairs are in both tests, for 1/√2.
  t.same(defUse, { 2: 0.71, 3: 0.71, 4: 0.71, 5: 0.71, 7: 1, 8: 0.71 });
  // In the passing test, line 7 always has its value from line 5. Line 4 is true once in two, and line 3 false once in three.
  t.match(ppdg, { 2: 0, 4: 0.5, 5: 0, 7: 1, 8: 0 });
});
