// The worked answers of the literature, and the rules for cases that would divide by zero.
import t from 'tap';
import { parseFormula } from '../dist/spectrum/expression.js';
import { FORMULAS } from '../dist/spectrum/formulas.js';
import { spectrumOf } from '../dist/spectrum/matrix.js';
import { liblit05, sober } from '../dist/spectrum/predicates.js';
import { consensus, nearestNeighbour, scoreBy } from '../dist/spectrum/scores.js';

const counts = (ef, ep, F, P) => ({ ef, ep, nf: F - ef, np: P - ep });
const rounded = (value, digits) => Number(value.toFixed(digits));
const scores = (name, F, P, pairs) => pairs.map(([ef, ep]) => rounded(FORMULAS.get(name)(counts(ef, ep, F, P)), 3));

// prettier-ignore
const AT_3_2_1_6 = {
  op1: -1, op2: 2.777778, m2: 0.2, ochiai: 0.67082, ochiai2: 0.537853, amean: 0.477612, hmean: 0.957143, ample: 0.5,
  ample2: 0.5, jaccard: 0.5, rogot2: 0.739286, tarantula: 0.75, cohen: 0.470588, 'cbi-inc': 0.266667,
  'cbi-log': 0.399053, 'cbi-sqrt': 0.407772, binary: 0, 'russell-rao': 0.25, overlap: 3, scott: 0.466667,
  fleiss: 2.625, wong1: 3, dstar: 3, barinel: 0.6, crosstab: 0.228571,
};

t.test('each formula at ef=3, ep=2, nf=1, np=6', async (t) => {
  t.strictSame(
    Object.fromEntries([...FORMULAS].map(([name, formula]) => [name, rounded(formula(counts(3, 2, 4, 8)), 6)])),
    AT_3_2_1_6,
  );
});

t.test('worked answers', async (t) => {
  t.same([scores('ochiai', 100, 50, [[68, 32]]), scores('dstar', 100, 50, [[68, 32]])], [[0.68], [72.25]]);
  // prettier-ignore
  const [first, second] = [[[3, 8], [2, 2], [2, 0], [0, 2]], [[2, 3], [1, 2], [2, 0], [1, 1], [0, 2]]];
  t.same(scores('ochiai', 3, 8, first), [0.522, 0.577, 0.816, 0]);
  t.same(scores('jaccard', 3, 8, first), [0.273, 0.4, 0.667, 0]);
  t.same(scores('tarantula', 2, 3, second), [0.5, 0.429, 1, 0.6, 0]);
});

t.test('every score is finite, and none beats that of a statement which just the failing tests run', async (t) => {
  for (const [name, formula] of FORMULAS) {
    const wrong = [];
    for (const [F, P] of [1, 2, 3].flatMap((F) => [0, 1, 4].map((P) => [F, P]))) {
      const best = formula(counts(F, 0, F, P));
      for (let ef = 0; ef <= F; ef++) {
        for (let ep = 0; ep <= P; ep++) {
          const score = formula(counts(ef, ep, F, P));
          if (!Number.isFinite(score) || score > best) wrong.push({ F, P, ef, ep, score, best });
        }
      }
    }
    t.same(wrong, [], name);
  }
});

t.test('with one failing test, fewer passing tests rank higher', async (t) => {
  for (const name of ['cbi-log', 'overlap', 'dstar']) {
    const [a, b, c] = [0, 1, 3].map((ep) => FORMULAS.get(name)(counts(1, ep, 1, 4)));
    t.ok(a > b && b > c, name);
  }
  t.same(
    scores('tarantula', 2, 0, [
      [2, 0],
      [1, 0],
    ]),
    [1, 0.5],
    'with none passing, Tarantula counts failing tests',
  );
});

const row = (name, failed, covered) => ({ name, failed, covered: () => covered });
const ROWS = [row('bad', true, [0, 1, 2, 3]), row('far', false, [0, 4]), row('near', false, [0, 1, 2])];

t.test('nearest neighbour and consensus', async (t) => {
  t.match([...nearestNeighbour(ROWS)], [[3, { score: 1, reason: /"near"/ }]]);
  t.equal(nearestNeighbour(ROWS).size, 1);
  t.same(
    [...consensus(spectrumOf(ROWS)).values()].map(({ score }) => score),
    [0, 0.5, 0.5, 1],
  );
});

t.test('Liblit05 and SOBER', async (t) => {
  // prettier-ignore
  const seen = { failing: [[3, 1], [1, 0], [2, 2]], passing: [[1, 3], [0, 2], [0, 1]], F: 4, P: 4 };
  // True in 3 failing and 1 passing test, of 3 and 3 that evaluated it.
  t.equal(rounded(liblit05(seen, 'x').score, 9), rounded(2 / (1 / (3 / 4 - 3 / 6) + Math.log(4) / Math.log(3)), 9));
  // The biases are 0.75, 1, 0.5, 0.5 against 0.25, 0, 0, 0.5.
  const deviation = Math.sqrt((0.0625 ** 2 + 2 * 0.1875 ** 2 + 0.3125 ** 2) / 3);
  t.equal(rounded(sober(seen, 'x').score, 9), rounded(Math.log(deviation / 2) + ((0.5 * 2) / deviation) ** 2 / 2, 9));
  const single = {
    failing: [[1, 0]],
    passing: [
      [0, 1],
      [0, 1],
    ],
    F: 1,
    P: 2,
  };
  t.equal(rounded(liblit05(single, 'x').score, 9), 0.8);
  t.ok(sober(single, 'x').score > sober({ ...single, failing: [[0, 1]] }, 'x').score);
  t.ok(Number.isFinite(sober(single, 'x').score));
});

t.test("a formula of the user's own", async (t) => {
  const at = (text, given = counts(3, 2, 4, 8)) => scoreBy(parseFormula(text), new Map([[0, given]])).get(0).score;
  t.equal(at('ef / Math.sqrt((ef + nf) * (ef + ep))'), FORMULAS.get('ochiai')(counts(3, 2, 4, 8)));
  t.equal(at('ef ** 3 / (ep + nf)'), 9);
  t.equal(at('nf > 0 && !(np < 6) ? -max(F, P) : 1'), -8);
  t.ok(at('ef / ep', counts(2, 0, 2, 2)) > at('ef / ep', counts(1, 0, 2, 2)), 'division by zero keeps the order');
  t.same([at('0 / 0'), at('sqrt(-1)'), at('exp(1000)')], [0, 0, Number.MAX_VALUE]);

  const refusals = {
    'ef ^ 2': [/cannot use `\^`/, 1],
    'ef + eq': [/no formula or variable `eq`/, 6],
    'ef +': [/cannot be read/, 5],
    'process.exit(1)': [/no function `process.exit`/, 1],
    'constructor(1)': [/no function/, 1],
    'ef = 1': [/cannot hold/, 1],
    'ef; ep': [/one expression/, 5],
    'sqrt(ef, ep)': [/takes one argument/, 1],
    '': [/one expression/, 1],
  };
  for (const [text, [message, column]] of Object.entries(refusals))
    t.throws(() => parseFormula(text), { problem: { code: 'bad-formula', message, place: { column } } }, text);
});
