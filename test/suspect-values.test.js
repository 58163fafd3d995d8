// What `locate` shows under its first suspects.
import t from 'tap';
import { locate } from '../dist/index.js';
import { project } from './support/project.js';

const HEAD = "const test = require('node:test'), assert = require('node:assert'), lib = require('./lib.js');";
const locateIn = (lib, tests) =>
  locate({
    cwd: project({ 'lib.js': lib, 'test.js': [HEAD, ...tests] }),
    command: [process.execPath, 'test.js'],
    output: 'ignore',
    rerun: false,
  });
const at = ({ rankings }, line) => rankings.combined.find((each) => each.line === line);

t.jobs = 2;

t.test('the round that went wrong, the matching round of a passing test, and the cited line', async (t) => {
  const found = await locateIn(
    [
      'exports.prices = function prices(weights) {',
      '  const all = [];',
      '  for (const weight of weights) {',
      '    const price = Math.max(',
      '      1,',
      '      weight > 5 ? weight * 3 : weight,',
      '    );',
      '    all.push(price);',
      '  }',
      '  return all;',
      '};',
    ],
    [
      "test('empty', () => assert.equal(lib.prices([]).length, 0));",
      "test('light', () => assert.equal(lib.prices([2, 3, 4])[1], 3));",
      "test('heavy', () => assert.equal(lib.prices([2, 7, 9])[1], 14));",
    ],
  );
  t.match(at(found, 4), {
    cited: { line: 6, column: 7, endColumn: 17, outcome: true },
    values: {
      failing: { test: 'heavy', detail: 'Math.max(1, 21) → 21', occurrence: 2, occurrences: 3 },
      passing: { test: 'light', detail: 'Math.max(1, 3) → 3', occurrence: 2, occurrences: 3 },
    },
  });
  t.notOk(found.rankings.combined.slice(3).some(({ values }) => values));
  const text = await found.render('text');
  t.match(text, /lib.js:6 .*\n.*\n +> 6 \| .*\n.*\n +failing +Math.max\(1, 21\) → 21 +\(2nd of 3 times\)\n +passing /);
  t.equal(text.match(/in the slice of the failing test/g).length, 1, 'what holds for all is said once');
  t.equal(text.match(/^ +> /gm).length, 3);
  t.equal((await found.render('text', { top: 4 })).match(/^ +> /gm).length, 4);
  t.match(await found.render('sarif'), '"startLine": 6');
});

t.test('a statement that throws shows that call, and no result of an earlier round', async (t) => {
  const found = await locateIn(
    [
      'exports.decode = (texts) =>',
      '  texts.map((text) => {',
      '    const plain = String(',
      '      decodeURI(text),',
      '    );',
      '    return plain;',
      '  });',
    ],
    ["test('broken', () => lib.decode(['a', '%']));"],
  );
  const { cited, values } = at(found, 3);
  t.match(cited, { line: 4 });
  t.match(values.failing, { detail: /^decodeURI\("%"\)/, occurrence: 2 });
  t.equal(values.passing, undefined);
});

t.test('a passing test that ends otherwise when it runs again gives no values', async (t) => {
  const found = await locateIn(
    ['exports.double = (n) => {', '  return n * n;', '};'],
    [
      "const fs = require('node:fs');",
      "test('once', () => { lib.double(2); fs.writeFileSync('seen', '', { flag: 'wx' }); });",
      "test('three', () => assert.equal(lib.double(3), 6));",
    ],
  );
  t.same(at(found, 2).values, { failing: { test: 'three', detail: '3 * 3 → 9', occurrence: 1, occurrences: 1 } });
  t.match(await found.render('text'), 'Values are missing, as "once" ended otherwise');
});
