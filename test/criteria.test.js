import t from 'tap';
import { run, slice } from '../dist/index.js';
import { linesOf, project } from './support/project.js';

const cwd = project({
  'app.js': [
    'const limit = 3;',
    'const order = { total: 0, note: "none" };',
    'for (let i = 0; i < limit; i++) {',
    '  order.total += i * 10;',
    '}',
    'const label = "a" + (limit + 1);',
    'console.log(order.total, label);',
    'const copy = {',
    '  first: limit,',
    '  second: label,',
    '};',
    'let reads = 0;',
    'const spy = { get secret() { return ++reads; } };',
    'console.log(spy, reads);',
  ],
});
await run({ cwd, program: 'app.js', out: 'app.trace', output: 'ignore' });
const live = (at, more) => slice({ cwd, program: 'app.js', at, output: 'ignore', ...more });
const saved = (at, more) => slice({ cwd, trace: 'app.trace', at, ...more });

for (const [name, from] of Object.entries({ live, saved })) {
  t.test(name, async (t) => {
    const written = await from('app.js:4:order.total');
    t.match(written.criteria, [{ expression: 'order.total', occurrence: 3, occurrences: 3, value: '30' }]);
    t.same(linesOf(written), [1, 2, 3, 4]);
    t.match((await from('app.js:4:order.total', { occurrence: 2 })).criteria, [{ occurrence: 2, value: '10' }]);
    t.match((await from('app.js:3:i')).criteria, [{ occurrences: 4, value: '3' }], 'each write counts');
    t.match((await from('app.js:4:order', { occurrence: 2 })).criteria, [{ value: '{ total: 0, note: "none" }' }]);
    t.same(linesOf(await from('app.js:6:limit+1')), [1, 6], 'a piece of the line, however it is spaced');
    t.match((await from('app.js:7')).criteria, [{ expression: 'order.total, label', value: '30, "a4"' }]);
    t.same(linesOf(await from('app.js:9')), [1, 9], 'a line inside a statement');
    t.same(linesOf(await from('app.js:10:second')), [1, 6, 10], 'a property, by its key');
    t.same(linesOf(await from(['app.js:6:label', 'app.js:12:reads'])), [1, 6, 12], 'several criteria');
    t.match((await from('app.js:14:spy')).criteria, [{ value: '{ secret: (getter) }' }]);
    t.match((await from('app.js:14:reads')).criteria, [{ value: /^0$/ }], 'recording fires no getter');
  });
}

t.test('a path that the line does not mention', async (t) => {
  const result = await live('app.js:6:order.total');
  t.match(result.criteria, [{ value: '30' }]);
  t.same(linesOf(result), [1, 2, 3, 4, 6]);
  await t.rejects(saved('app.js:6:order.total'), { problem: { code: 'not-in-trace' } });
});

t.test('without a criterion, the uncaught error', async (t) => {
  const crash = (lines, name = 'app.js') => slice({ cwd: project({ [name]: lines }), program: name, output: 'ignore' });
  const lookup = ['const users = { ada: { age: 36 } };', 'const name = "bob";', 'const other = 1;', 'users[name].age;'];
  for (const name of ['app.js', 'app.mjs', 'app.ts']) {
    const result = await crash(lookup, name);
    t.match(result.criteria, [{ line: 4, uncaught: true, value: /^TypeError: Cannot read properties of undefined/ }]);
    t.same(linesOf(result), [1, 2, 4]);
  }
  const rejected = await crash([
    'const n = 2;',
    'const m = 3;',
    '(async () => {',
    'await m;',
    'if (n > 1) throw n;',
    '})();',
  ]);
  t.same(linesOf(rejected), [1, 3, 5, 6]);
  t.match((await crash(['const a = 1;', '', 'missing + a;'])).criteria, [{ line: 3, value: /^ReferenceError/ }]);
  const fine = await crash(['1;']);
  t.same(fine.criteria, []);
  t.match(fine.warnings, [{ code: 'no-criterion' }]);
});
