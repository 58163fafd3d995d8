import t from 'tap';
import { parse } from '../dist/instrument/parse.js';
import { testNameAt } from '../dist/instrument/test-titles.js';

/** A comment gives the name for its line. */
const SOURCE = [
  'const outside = 1; //',
  "describe('a cart', () => { // a cart",
  "  it.only('adds up', async () => { // a cart > adds up",
  '    expect(sum([1], () => 2)).toBe(3); // a cart > adds up',
  '  });',
  "  test.each([1, 2])('rounds %d to the nearest cent', (n) => {}); // to the nearest cent",
  "  test.each`n`('takes $n coupons', () => {}); // coupons",
  "  it('is 100%s safe', () => {}); // a cart > is 100%s safe",
  '  it(`ships to ${land}`, () => {}); // ships to',
  '  it(`${a} with ${b}`, () => {}); // a cart',
  '  it(title, () => {}); // a cart',
  '  describe(kind, () => {',
  "    it('is empty', { timeout: 5 }, () => {}); // is empty",
  '  });',
  '});',
  "test('outer', (t) => t.test(`inner`, function () {})); // outer > inner",
  "pattern.test('no test', () => {}); //",
];

t.test('the name of the test at a line', async (t) => {
  const parsed = parse('a.test.ts', SOURCE.join('\n'));
  SOURCE.forEach((text, i) => {
    const [, name] = text.split('//');
    if (name !== undefined) t.equal(testNameAt(parsed, i + 1), name.trim() || undefined, text);
  });
  const lineOf = (text) => SOURCE.findIndex((line) => line.includes(text)) + 1;
  t.equal(testNameAt(parsed, lineOf('ships to'), 'ships to Peru'), 'a cart > ships to Peru');
  t.equal(testNameAt(parsed, lineOf('adds up'), 'a label of another kind'), 'a cart > adds up');
});
