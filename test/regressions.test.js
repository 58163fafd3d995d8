import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { diff, locate } from '../dist/index.js';
import { project, whyslice } from './support/project.js';
import { changed, commit, edit, git, stateOf } from './support/repository.js';
import { withModules } from './support/runners.js';
import { SLOW } from './support/thorough.js';

t.jobs = 2;

const command = [process.execPath, 'test.js'];
const since = (cwd, options) => locate({ cwd, command, output: 'ignore', since: 'HEAD', values: false, ...options });
const placeOf = ({ file, line }) => `${file}:${line}`;
const culpritsOf = ({ culprits }) => culprits.map(placeOf);
const firstOf = ({ rankings }) => placeOf(rankings.combined[0]);
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const withLines = (lines, changes) => lines.flatMap((line, i) => changes[i + 1] ?? line);

const CART = [
  'const RATE = 0.9;',
  'function sum(items) {',
  '  let net = 0;',
  '  for (const item of items) net += item.price;',
  '  return net;',
  '}',
  'exports.total = function total(items, member) {',
  '  let due = sum(items);',
  '  if (member) due *= RATE;',
  '  if (due < 50) due += 5;',
  '  return Math.round(due);',
  '};',
  'exports.label = (name) => `${name}!`;',
];
const testsOf = (from = './cart.js', more = []) => [
  `const test = require('node:test'), assert = require('node:assert'), cart = require('${from}');`,
  "test('guest', () => assert.equal(cart.total([{ price: 100 }], false), 100));",
  "test('member', () => assert.equal(cart.total([{ price: 100 }], true), 90));",
  "test('small', () => assert.equal(cart.total([{ price: 10 }], false), 15));",
  "test('label', () => assert.equal(cart.label('a'), 'a!'));",
  ...more,
];
const FILES = { 'cart.js': CART, 'test.js': testsOf() };
/** They change nothing that a test sees. */
const HARMLESS = { 4: '  for (const each of items) net += each.price;', 11: '  return Math.round(+due);' };
const WRONG_RATE = { 1: 'const RATE = 0.8;' };
const cartWith = (...changes) => ({ 'cart.js': withLines(CART, Object.assign({}, ...changes)) });

t.test('the one hunk to blame is found and ranked first, and the repository is untouched', async (t) => {
  const cwd = changed(FILES, { 'notes.txt': 'stashed' });
  git(cwd, 'stash', '-u');
  edit(cwd, cartWith(HARMLESS));
  git(cwd, 'add', '-A');
  edit(cwd, { ...cartWith(HARMLESS, WRONG_RATE), 'new.txt': 'untracked' });
  // `git diff` would write the index anew for a file that was only touched.
  fs.utimesSync(path.join(cwd, 'test.js'), 1e9, 1e9);
  const before = stateOf(cwd);
  const found = await since(cwd);
  t.same(stateOf(cwd), before);
  t.same(found.culprits, [
    {
      file: 'cart.js',
      line: 1,
      diff: '--- a/cart.js\n+++ b/cart.js\n@@ -1,1 +1,1 @@\n-const RATE = 0.9;\n+const RATE = 0.8;\n',
    },
  ]);
  t.match(found.changes, {
    since: 'HEAD',
    hunks: 4,
    search: { outcome: 'found', isMinimal: true, mended: 1, broken: 0 },
  });
  t.equal(firstOf(found), 'cart.js:1');
  t.same(codesOf(found), []);
  t.match(
    await found.render('text'),
    'To blame: 1 of 4 changes since HEAD. Without it, the failing test passes.\n  cart.js:1\n    - const RATE = 0.9;\n    + const RATE = 0.8;\n',
  );
});

t.test('removed code is blamed where it was', SLOW, async (t) => {
  const found = await since(changed(FILES, cartWith(HARMLESS, { 10: [] })));
  t.same(culpritsOf(found), ['cart.js:10']);
  t.same(found.rankings.combined.slice(0, 2).map(placeOf).sort(), ['cart.js:10', 'cart.js:9']);
});

t.test(
  'hunks that need each other are undone together, and those that are innocent together are left',
  SLOW,
  async (t) => {
    const renamed = { 2: 'function add(items) {', 8: '  let due = add(items);' };
    const found = await since(
      changed(FILES, cartWith(renamed, { 1: 'const OFF = 0.1;', 9: '  if (member) due *= OFF;' })),
    );
    t.same(culpritsOf(found), ['cart.js:1', 'cart.js:9']);
  },
);

t.test('two regressions are two groups, each with its own first suspect', SLOW, async (t) => {
  const found = await since(
    changed(FILES, cartWith(HARMLESS, WRONG_RATE, { 13: 'exports.label = (name) => `${name}?`;' })),
  );
  t.same(culpritsOf(found), ['cart.js:1', 'cart.js:13']);
  const groupOf = (name) => found.failures.find((each) => each.name === name).group;
  t.same(
    ['member', 'label'].map((name) => placeOf(found.rankings.combined.find(({ group }) => group === groupOf(name)))),
    ['cart.js:1', 'cart.js:13'],
  );
});

t.test('a fault in a new file is ranked, though the change to blame only calls it', SLOW, async (t) => {
  const found = await since(
    changed(FILES, {
      ...cartWith({ 9: "  if (member) due = require('./discount.js')(due);" }),
      'discount.js': ['module.exports = function discount(due) {', '  return due - due * 0.1 + 1;', '};'],
    }),
  );
  t.same(culpritsOf(found), ['cart.js:9']);
  t.equal(firstOf(found), 'discount.js:2');
});

t.test('a renamed file is compared with its old self, and a deleted one comes back', SLOW, async (t) => {
  const moved = { 'cart.js': null, 'lib/basket.js': cartWith(HARMLESS, WRONG_RATE)['cart.js'] };
  const renamed = await since(changed(FILES, { ...moved, 'test.js': testsOf('./lib/basket.js') }));
  t.same(culpritsOf(renamed), ['lib/basket.js:1']);
  t.equal(firstOf(renamed), 'lib/basket.js:1');

  const reading = { 1: "const RATE = require('fs').existsSync(`${__dirname}/data/rate.bin`) ? 0.9 : 1;" };
  const files = { ...FILES, ...cartWith(reading), 'data/rate.bin': '\0' };
  const deleted = await since(changed(files, { 'data/rate.bin': null, ...cartWith(reading, HARMLESS) }));
  t.match(deleted.culprits, [{ file: 'data/rate.bin', diff: 'Binary files a/data/rate.bin and /dev/null differ\n' }]);
});

t.test('a new test stays, and a changed one is blamed only if no source is', SLOW, async (t) => {
  const added = testsOf('./cart.js', ["test('edge', () => assert.equal(cart.total([{ price: 50 }], false), 50));"]);
  const edge = await since(
    changed(FILES, { ...cartWith(HARMLESS, { 10: '  if (due <= 50) due += 5;' }), 'test.js': added }),
  );
  t.same(culpritsOf(edge), ['cart.js:10']);

  const expecting = testsOf().map((line) => line.replace('true), 90', 'true), 80'));
  t.same(culpritsOf(await since(changed(FILES, { ...cartWith(HARMLESS), 'test.js': expecting }))), ['test.js:3']);
});

t.test('a test that needs a new export is mended by one hunk, though not by undoing all', SLOW, async (t) => {
  const more = ["test('new', () => assert.equal(cart.twice([{ price: 100 }]), 180));"];
  const tests = testsOf('./cart.js', more).filter((line) => !line.includes("'member'"));
  const feature = { 13: [CART[12], 'exports.twice = (items) => 2 * exports.total(items, true);'] };
  t.same(culpritsOf(await since(changed(FILES, { ...cartWith(WRONG_RATE, feature), 'test.js': tests }))), [
    'cart.js:1',
  ]);
});

t.test('so is a test of a new feature, where one line of that is wrong', SLOW, async (t) => {
  const options = (on) => ['const DEFAULTS = {', `  gift: ${on},`, '};'];
  const feature = {
    1: [...options(true), CART[0]],
    13: 'exports.label = (name, { gift } = DEFAULTS) => (gift ? `${name}*` : `${name}!`);',
  };
  const tests = testsOf().with(
    4,
    "test('label', () => assert.equal(cart.label('a') + cart.label('b', { gift: true }), 'a!b*'));",
  );
  const before = { ...FILES, ...cartWith({ 1: [...options().toSpliced(1, 1), CART[0]] }) };
  const found = await since(changed(before, { ...cartWith(feature), 'test.js': tests }));
  t.same(culpritsOf(found), ['cart.js:2']);
  t.match(
    found.rankings.combined[0],
    { line: 1, cited: { line: 2 } },
    'the changed line of a long statement is marked',
  );
});

t.test('a change that keeps the tests from loading is found too', SLOW, async (t) => {
  const broken = { 'cart.js': null, 'cart.js/index.js': ['exports.total = (;'] };
  t.same(culpritsOf(await since(changed(FILES, broken))), ['cart.js:1']);
  for (const wrong of ['const RATE = nothing;', 'const RATE = ;'])
    for (const given of [command, [process.execPath, '--test', 'test.js']]) {
      const found = await since(changed(FILES, cartWith(HARMLESS, { 1: wrong })), { command: given });
      t.same(culpritsOf(found), ['cart.js:1'], `${wrong} ${given.slice(1)}`);
    }
});

t.test('nothing is blamed for a test that failed before', SLOW, async (t) => {
  const cwd = changed({ ...FILES, ...cartWith(WRONG_RATE) }, cartWith(WRONG_RATE, HARMLESS));
  const [found, plain] = await Promise.all([since(cwd), since(cwd, { since: false })]);
  t.match(found, { changes: { search: { outcome: 'fails-before' } } });
  t.same([found.culprits, codesOf(found)], [[], ['fails-before']]);
  t.same(found.rankings.combined, plain.rankings.combined);
  await t.rejects(diff({ cwd, command, since: 'HEAD', output: 'ignore' }), { problem: { code: 'fails-before' } });
});

t.test('a build is made again, whether or not the command does that', SLOW, async (t) => {
  const build = 'esbuild src/cart.js --outdir=dist --sourcemap --log-level=error';
  const files = {
    'package.json': JSON.stringify({ scripts: { build, test: 'npm run build && node test.js' } }),
    '.gitignore': ['dist', 'node_modules'],
    'src/cart.js': CART,
    'test.js': testsOf('./dist/cart.js'),
  };
  const cwd = edit(commit(withModules(files)), { 'src/cart.js': cartWith(HARMLESS, WRONG_RATE)['cart.js'] });
  for (const given of [['npm', 'test'], command]) {
    const found = await since(cwd, { command: given });
    t.same([culpritsOf(found), firstOf(found)], [['src/cart.js:1'], 'src/cart.js:1'], given.join(' '));
  }
  t.match(await diff({ cwd, command, since: 'HEAD', output: 'ignore' }), {
    differences: [{ file: 'src/cart.js', line: 1, bad: '0.8', good: '0.9' }],
  });
});

for (const [runner, script] of [
  ['vitest', 'vitest/vitest.mjs run'],
  ['jest', 'jest/bin/jest.js'],
])
  t.test(`${runner}: both commands work`, SLOW, async (t) => {
    const files = {
      '.gitignore': 'node_modules',
      'cart.js': CART,
      'vitest.config.mjs': 'export default { test: { globals: true } };',
      'cart.test.js': testsOf().map((line) => line.replace("test = require('node:test'), ", '')),
    };
    const cwd = edit(commit(withModules(files)), cartWith(HARMLESS, { 9: '  if (!member) due *= RATE;' }));
    const given = { cwd, command: ['node', ...`node_modules/${script}`.split(' ')], since: 'HEAD', output: 'ignore' };
    const found = await since(cwd, given);
    t.same([culpritsOf(found), firstOf(found)], [['cart.js:9'], 'cart.js:9']);
    t.same(new Set(found.failures.map(({ group }) => group)), new Set([1]));
    t.match((await diff(given)).differences[0], { kind: 'branch', line: 9, isChanged: true });
    t.same(culpritsOf(await since(edit(cwd, cartWith(HARMLESS, { 1: 'const RATE = nothing;' })), given)), [
      'cart.js:1',
    ]);
  });

t.test('from a package of a monorepo, with other line breaks and a byte order mark', SLOW, async (t) => {
  const saved = `\ufeff${cartWith(HARMLESS, { 10: '  if (due < 5) due += 5; // é' })['cart.js'].join('\r\n')}\r\n`;
  const top = changed(
    { 'packages/é x/cart.js': CART, 'packages/app/test.js': testsOf('../é x/cart.js') },
    { 'packages/é x/cart.js': saved },
  );
  const found = await since(path.join(top, 'packages/app'));
  t.match(found, { changes: { hunks: 2 }, culprits: [{ file: '../é x/cart.js', line: 10, diff: /\+= 5; \/\/ é\n/ }] });
  t.equal(firstOf(found), '../é x/cart.js:10');
});

t.test('with no flag, uncommitted changes are evidence, and the text says so', SLOW, async (t) => {
  const cwd = changed(FILES, cartWith(WRONG_RATE));
  const [found, without] = await Promise.all([undefined, false].map((ref) => since(cwd, { since: ref, rerun: false })));
  const chanceOf = ({ rankings }) => rankings.combined.find(({ line }) => line === 1).score;
  t.ok(chanceOf(found) > 3 * chanceOf(without));
  t.match(found, { changes: { since: 'HEAD', statements: 1, search: undefined }, culprits: undefined });
  t.match(
    await found.render('text'),
    'Uncommitted changes count as evidence: the failing test runs 1 changed statement.',
  );
  t.notMatch(await without.render('text'), /uncommitted/i);
  edit(cwd, { 'package.json': '{ "whyslice": { "locate": { "since": false, "rerun": false, "values": false } } }' });
  const configured = await whyslice(cwd, 'locate', 'test.js');
  t.same([configured.status, /uncommitted/i.test(configured.stdout)], [0, false]);
  t.equal((await since(commit(cwd), { since: undefined, rerun: false })).changes, undefined);
  t.same(codesOf(await since(cwd)), ['no-changes']);
  t.same(culpritsOf(await since(cwd, { since: 'HEAD~', technique: 'ochiai' })), ['cart.js:1']);
});

t.test('a missing repository or commit is told before any test runs', async (t) => {
  const marking = { 'test.js': "require('fs').writeFileSync('ran', '');" };
  const cwd = commit(changed(marking, { 'a.txt': '' }));
  const shallow = path.join(project({}), 'clone');
  git(cwd, 'clone', '-q', '--depth', '1', `file://${cwd}`, shallow);
  for (const [folder, ref, says] of [
    [project(marking), 'HEAD', /no history to compare with.*not a git repository/],
    [cwd, 'nowhere', /no commit `nowhere`/],
    [cwd, '--output=x', /no commit `--output=x`/],
    [cwd, '', /has no name/],
    [shallow, 'HEAD~', /The clone is shallow/],
  ]) {
    t.match(await whyslice(folder, 'locate', `--since=${ref}`, 'test.js'), { status: 2, stderr: says }, ref);
    t.notOk(fs.existsSync(path.join(folder, 'ran')));
  }
});

t.test('diff compares a test with its own earlier run, from the first difference on', SLOW, async (t) => {
  const cwd = changed(FILES, cartWith(HARMLESS, WRONG_RATE, { 2: ['// More lines', '', CART[1]] }));
  const before = stateOf(cwd);
  const found = await diff({ cwd, command, since: 'HEAD', output: 'ignore' });
  t.same(stateOf(cwd), before);
  t.same(
    found.differences.map(({ line, bad, good, isChanged }) => [line, bad, good, isChanged]),
    [
      [1, '0.8', '0.9', true],
      [11, '80', '90', undefined],
    ],
  );
  t.match(await found.render('text'), /Against its own run at HEAD[^]*?\nvalue {2}cart.js:1, a changed line: `RATE`/);

  edit(cwd, cartWith({ 10: [CART[9], '  if (due === 15) due = 0;'] }));
  t.match((await diff({ cwd, command, since: 'HEAD', output: 'ignore' })).differences[0], {
    kind: 'branch',
    line: 11,
    good: '(this code is new)',
  });
});
