import t from 'tap';
import { locate } from '../dist/index.js';
import { linesOf } from './support/project.js';
import { contentsOf, DIALECTS, lineOf, shopProject } from './support/runners.js';
import { isThorough } from './support/thorough.js';

const locateIn = (cwd, options) =>
  locate({ cwd, command: ['npm', 'test'], output: 'ignore', strict: true, rerun: false, values: false, ...options });
const ranBy = ({ rankings }, text) => {
  const { failed, passed } = rankings.combined.find(({ line }) => line === lineOf(text)) ?? { failed: 0, passed: 0 };
  return { failed, passed };
};
const namesOf = ({ failures }) => failures.map(({ name }) => name).sort();

for (const [runner, dialect] of Object.entries(DIALECTS)) {
  if (process.env.RUNNER && process.env.RUNNER !== runner) continue;
  const { test, skip, group, concurrent, hooked, retried, equal, deep, isSoft, parents = 0 } = dialect;

  t.test(`${runner}: tests, their failures, and what each ran`, async (t) => {
    const shop = [
      test('counts', equal('quote(order(10)).count', '2')),
      test('quotes', [deep('quote(order(100))', '{ count: 2, total: 90 }'), equal('afterwards()', '"afterwards"')]),
      test('greets', equal('greet({})', '"Ada"')),
      skip('later'),
      group('twins', [test('twin', equal('first()', '"first"')), test('twin', equal('second()', '"other"'))]),
      concurrent?.([
        test('bad', equal('await slowBad()', '"good"')),
        test('good', equal('await slowGood()', '"good"')),
      ]),
      hooked?.('setUp();', test('needs it', equal('1', '1'))),
    ];
    const other = [
      test('rings', [
        'const clock = timers.install({ toFake: ["setTimeout", "Date", "hrtime", "performance"] }), note = [];',
        'remind(note); clock.tick(60000); clock.uninstall();',
        deep('note', '["rang"]'),
      ]),
      'let attempt = 0;',
      retried?.(test('steadies', equal('isSteady(++attempt)', 'true'))),
    ];
    const cwd = shopProject(dialect, shop, other);
    const before = contentsOf(cwd);
    const found = await locateIn(cwd);

    const failing = [
      'greets',
      'quotes',
      'twins > twin (2)',
      concurrent && 'together > bad',
      hooked && 'hooked > needs it',
    ];
    t.same(found.warnings, []);
    t.same(namesOf(found), failing.filter(Boolean).sort());
    t.same(found.tests, {
      passed: 3 + Boolean(concurrent) + Boolean(retried) + parents,
      failed: failing.filter(Boolean).length,
      skipped: found.tests.skipped,
    });
    t.same(
      found.failures.filter(({ sliced, file }) => !sliced || file !== 'checks/shop.js'),
      [],
    );
    t.match(found.failures.find(({ name }) => name === 'greets').message, /Cannot read properties of undefined/);
    t.same([...new Set(found.rankings.combined.map(({ file }) => file))], ['lib/shop.js'], 'only sources are ranked');

    t.same(ranBy(found, 'const total'), { failed: 1, passed: 1 });
    t.same(ranBy(found, '"second"'), { failed: 1, passed: 0 });
    for (const text of ['"first"', '"good"', 'attempt > 1', '"rang"', '"afterwards"'])
      t.equal(ranBy(found, text).failed, 0, text);
    t.same(found.afterFailure, { tests: Number(Boolean(isSoft)), statements: Number(Boolean(isSoft)), cut: true });

    const sliced = linesOf({ lines: found.rankings['slice-union'] });
    const held = ['const RATE', 'const total', 'user.name', '"second"', concurrent && '"bad"', hooked && 'no database'];
    for (const text of held.filter(Boolean)) t.ok(sliced.includes(lineOf(text)), `the slices hold ${text}`);
    t.notOk(sliced.includes(lineOf('const count')), 'but not the path that was right');
    t.same(
      linesOf({ lines: found.rankings.stacktrace }),
      ['user.name', hooked && 'no database'].filter(Boolean).map(lineOf),
    );
    if (runner === 'mocha')
      t.same(namesOf(await locateIn(cwd, { test: 'twin' })), ['twins > twin (2)'], 'a name takes its namesakes');
    t.same(contentsOf(cwd), before, 'no file has changed');
  });

  if (!isThorough && !['node:test', 'mocha', 'jest'].includes(runner)) continue;

  t.test(`${runner}: a test that kills its process`, async (t) => {
    const shop = [test('counts', equal('first()', '"first"')), test('quits', 'quit("kill");')];
    const { script, ...rest } = dialect;
    // A worker thread cannot be killed alone, and Jest and Jasmine would go on in another order.
    const flags = { ava: ' --no-worker-threads', jest: ' -i shop', jasmine: ' --random=false' }[runner] ?? '';
    const cwd = shopProject({ ...rest, script: script + flags }, shop, [test('other', equal('1', '1'))]);
    const found = await locateIn(cwd, { technique: 'ochiai' });
    t.match(found.failures, [{ name: 'quits', message: /killed/ }]);
    t.equal(found.failures.length, 1);
    t.match(found.rankings.combined, [{ line: lineOf('function quit'), score: 1 }]);
  });

  t.test(`${runner}: a test file that throws as it loads`, async (t) => {
    const cwd = shopProject(dialect, ['greet({});', test('never', equal('1', '1'))], [test('other', equal('1', '1'))]);
    const found = await locateIn(cwd);
    t.equal(found.failures.length, 1);
    t.same(linesOf({ lines: found.rankings.stacktrace }), [lineOf('user.name')]);
    t.ok(linesOf({ lines: found.rankings['slice-union'] }).includes(lineOf('user.name')));
  });
}
