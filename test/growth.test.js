// Nothing may grow faster than the job. These tests count words, records and operations, and never time.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { WHOLE_VALUE_BUDGET } from '../dist/runners/record.js';
import { ask } from '../dist/slicer/question.js';
import { storyOf } from '../dist/slicer/story/story.js';
import { operationsOf } from './support/operations.js';
import { project, ROOT } from './support/project.js';
import { runInRealm } from './support/realm.js';
import { SLOW } from './support/thorough.js';

const SIZE = 400;
/** At four times the size, linear work is 4 times as much and quadratic work 16 times. A tree adds a logarithm. */
const MOST_GROWTH = 6.5;

async function checkGrowth(t, what, costAt) {
  const [small, large] = [await costAt(SIZE), await costAt(4 * SIZE)];
  t.ok(small > 0 && large / small < MOST_GROWTH, what, { small, large });
}

const EACH = 'for (let i = 0; i < n; i++)';
const FILL = `${EACH} a.push(i);`;
const PROGRAMS = {
  includes: `${EACH} if (!a.includes(i)) a.push(i);`,
  'indexOf and lastIndexOf': `${FILL} ${EACH} s += a.indexOf(i) + a.lastIndexOf(i);`,
  'indexOf on a typed array': `const v = new Int32Array(n); ${EACH} { v[i] = i; s += v.indexOf(i); }`,
  'splice at the front': `${FILL} while (a.length > 0) s += a.splice(0, 1)[0];`,
  'splice in the middle': `${FILL} while (a.length > 0) s += a.splice(a.length >> 1, 1)[0];`,
  'splice that inserts': `${EACH} a.splice(a.length >> 1, 0, i);`,
  'splice of what was found': `${FILL} ${EACH} a.splice(a.indexOf((i * 7) % n), 1);`,
  'unshift and pop': `${FILL} ${EACH} { a.unshift(i); s += a.pop(); }`,
  'shift and includes': `${FILL} ${EACH} { a.shift(); if (!a.includes(-i)) a.push(-i); }`,
  'a shrinking length': `${FILL} while (a.length > 0) a.length--;`,
  'a Set': `const set = new Set(); ${EACH} { set.add(i); s += set.size; }`,
  'a Map as a queue': `const map = new Map(); ${EACH} map.set(i, i); ${EACH} map.delete(map.keys().next().value);`,
  'an object as a queue': `const o = {}; ${EACH} { o['k' + i] = i; delete o['k' + (i - 1)]; s += Object.keys(o).length; }`,
  'fill of a typed array': `const v = new Uint8Array(n); ${EACH} v.fill(1, i, i + 1);`,
  'a DataView': `const v = new DataView(new ArrayBuffer(4 * n)); ${EACH} v.setInt32(4 * i, i);`,
};

for (const [name, body] of Object.entries(PROGRAMS)) {
  t.test(`the trace of ${name}`, async (t) => {
    for (const valueBudget of [0, WHOLE_VALUE_BUDGET]) {
      await checkGrowth(t, `with a value budget of ${valueBudget}`, async (n) => {
        const text = `const n = ${n}, a = []; let s = 0; ${body}`;
        const [stream] = (await runInRealm('main.cjs', text, { valueBudget })).recording.streams;
        return stream.words.length + stream.values.words.length;
      });
    }
  });
}

/** Below this, a count is mostly of starting up and waiting. */
const FEW_OPERATIONS = 200_000;
/** After each test all counters are scanned, eight at a time. To know which have risen would slow every statement down. */
const SCANNING = 'analysis/coverage/counters.js';

/** `run` runs a command at a size. No file of whyslice may do more than its share. Gives the larger run. */
async function checkOperations(t, size, run) {
  const [small, large] = [await run(size), await run(4 * size)];
  t.equal(large.status, 0, 'it answers', { stderr: large.stderr });
  const busy = [...large.counts].filter(([file, count]) => count > FEW_OPERATIONS && file !== SCANNING);
  t.ok(busy.length > 0, 'the job is large enough to tell');
  const growths = busy.map(([file, count]) => ({ file, count, growth: count / small.counts.get(file) }));
  t.same(
    growths.filter(({ growth }) => growth > MOST_GROWTH),
    [],
  );
  return large;
}

const ROWS = [
  'exports.make = (n, kinds) => Array.from({ length: n }, (_, i) => ({ size: i % kinds, flag: 0 }));',
  'function add(list, row) {',
  '  list.push(row.flag);',
  '  return list;',
  '}',
  'exports.count = (rows) => {',
  '  for (const row of rows) if (row.size > 8) row.flag = 1;',
  '  let sum = 0;',
  '  for (const row of rows) sum += row.flag;',
  '  return sum;',
  '};',
  'exports.flags = (rows) => rows.reduce(add, []);',
];
const looping = project({
  'rows.js': ROWS,
  'main.js': [
    "const { make, count } = require('./rows.js');",
    'for (const kinds of [5, 11]) {',
    '  const sum = count(make(Number(process.env.N), kinds));',
    '}',
  ],
  'rows.test.js': [
    "const [test, assert, { make, count }] = [require('node:test'), require('node:assert'), require('./rows.js')];",
    'const sumOf = (kinds) => make(Number(process.env.N), kinds).reduce((sum, row) => sum + count([row]), 0);',
    "test('small rows', () => assert.equal(sumOf(5), 0));",
    "test('large rows', () => assert.equal(sumOf(11), 0));",
  ],
  'flags.js': [
    "const { make, flags } = require('./rows.js');",
    'for (const more of [0, 1]) {',
    '  const size = flags(make(Number(process.env.N) + more, 5)).length;',
    '}',
  ],
});

for (const [name, size, command, expected] of [
  ['a relevant slice of a loop', 1500, 'slice --kind relevant --lines --at main.js:3:sum main.js', /row\.size > 8/],
  ['diff of two occurrences', 1500, 'diff --at main.js:3:sum main.js', /branch rows\.js:7/],
  ['diff of tests that make many calls', 300, 'diff -- node --test rows.test.js', /branch rows\.js:7/],
  ['diff of a loop that fills a list', 4000, 'diff --at flags.js:3:size flags.js', /bad +16001/],
]) {
  t.test(name, async (t) => {
    const { stdout } = await checkOperations(t, size, (N) => operationsOf(looping, command.split(' '), { N }));
    t.match(stdout, expected);
  });
}

const numbered = (count, filesOf) => Object.assign({}, ...Array.from({ length: count }, (_, i) => filesOf(i)));

/** All modules have functions of the same names. `isBroken` makes every test of a fee fail, and not just the first. */
function suiteOf(count, { isBroken = false, more = {} } = {}) {
  const cwd = project({
    'src/round.js': `exports.round = (value) => Math.round(value)${isBroken ? ' + 1' : ''};`,
    ...numbered(count, (i) => ({
      [`src/part${i}.js`]: [
        "const { round } = require('./round.js');",
        ...Array.from({ length: 20 }, (_, n) => `const RATE_${n} = ${n};`),
        'function surcharge(weight) {',
        `  if (weight ${i === 0 && !isBroken ? '>' : '>='} 10) return RATE_5;`,
        '  return 0;',
        '}',
        'exports.fee = (parcel) => { try { return round(surcharge(parcel.weight)); } catch { return 0; } };',
        'exports.label = (name) => name.trim();',
      ],
      [`test/part${i}.test.js`]: [
        `const { fee, label } = require('../src/part${i}.js');`,
        `it('fee ${i}', () => require('node:assert').equal(fee({ weight: 10 }), 5));`,
        `it('label ${i}', () => require('node:assert').equal(label(' a'), 'a'));`,
      ],
    })),
    ...more,
  });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(cwd, 'node_modules'), 'junction');
  return cwd;
}

const MOCHA = ['--', 'node', 'node_modules/mocha/bin/mocha.js'];
const locateIn = (cwd, ...args) => operationsOf(cwd, ['locate', '--no-rerun', '--format', 'json', ...MOCHA, ...args]);
const placesIn = ({ stdout }) => JSON.parse(stdout).rankings.combined.map(({ file, line }) => `${file}:${line}`);

t.test('locate on a large suite', SLOW, async (t) => {
  const large = await checkOperations(t, 60, (count) => locateIn(suiteOf(count)));
  t.ok(placesIn(large).slice(0, 3).includes('src/part0.js:23'));
});

t.test('locate where a failing test has loaded every module', SLOW, async (t) => {
  const loadingAll = (count) => {
    const more = { 'all.js': Array.from({ length: count }, (_, i) => `require('./test/part${i}.test.js');`) };
    return locateIn(suiteOf(count, { more }), 'all.js');
  };
  t.ok(
    placesIn(await checkOperations(t, 40, loadingAll))
      .slice(0, 3)
      .includes('src/part0.js:23'),
  );
});

t.test('locate where half of a large suite fails', SLOW, async (t) => {
  const large = await checkOperations(t, 70, (count) => locateIn(suiteOf(count, { isBroken: true })));
  t.equal(placesIn(large)[0], 'src/round.js:1');
});

t.test('a test of a large suite is traced with the other files if it needs one', async (t) => {
  const more = {
    'test/a.test.js': ['global.limit = 3;', "it('is there', () => {});"],
    'test/b.test.js': "it('has a limit', () => require('node:assert').equal(limit, 4));",
  };
  const args = ['slice', '--test', 'has a limit', '--format', 'json', ...MOCHA];
  const { stdout } = await operationsOf(suiteOf(60, { more }), args);
  t.match(JSON.parse(stdout).lines, [{ file: 'test/a.test.js', line: 1 }]);
});

t.test('the copy of a monorepo', SLOW, async (t) => {
  await checkGrowth(t, 'listing and copying', async (size) => {
    const count = size / 4;
    const root = project({
      'packages/app/fee.js': 'exports.fee = (weight) => (weight > 6 ? 7 : 5);',
      'packages/app/fee.test.js':
        "require('node:test')('edge', () => require('node:assert').equal(require('./fee').fee(6), 7));",
      'node_modules/@shop/.keep': '',
      ...numbered(count, (i) => ({
        [`packages/p${i}/src/index.js`]: '',
        [`packages/p${i}/node_modules/a/index.js`]: '',
      })),
    });
    for (let i = 0; i < count; i++)
      fs.symlinkSync(path.join(root, `packages/p${i}`), path.join(root, `node_modules/@shop/p${i}`), 'junction');
    fs.appendFileSync(path.join(root, 'packages/app/fee.js'), "require('@shop/p0/src/index.js');");
    const args = ['switch', '--jobs', '1', '--', 'node', '--test'];
    const { stdout, counts } = await operationsOf(path.join(root, 'packages/app'), args);
    t.match(stdout, /weight > 6/);
    return [...counts].reduce((sum, [file, own]) => sum + (/^runners\/rerun|places/.test(file) ? own : 0), 0);
  });
});

t.test('a story does not replay an array for each push to it', async (t) => {
  await checkGrowth(t, 'records that are gone through', async (n) => {
    const text = [
      'const books = { last: 0, all: [] };',
      'const next = books.last + 1;',
      `for (let i = 0; i < ${n}; i++) books.all.push(i);`,
    ].join('\n');
    const { recording } = await runInRealm('main.cjs', text, { valueBudget: WHOLE_VALUE_BUDGET });
    storyOf(ask(recording, { kind: 'plain', starts: [{ kind: 'line', file: 'main.cjs', line: 2 }] }).slicing);
    return 1 + recording.streams[0].values.replayed;
  });
});
