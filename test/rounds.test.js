import { setTimeout } from 'node:timers/promises';
import t from 'tap';
import { locate } from '../dist/index.js';
import { PacedExecutor } from '../dist/ranking/reruns/paced-executor.js';
import { project } from './support/project.js';

const STEPS = Array.from({ length: 30 }, (_, i) => `  notes.push(price * ${i + 2} + count);`);
const locateIn = (source, tests) =>
  locate({
    cwd: project({
      'fee.js': ['exports.fee = (price, count) => {', '  const notes = [];', ...source, '};'],
      'fee.test.js': [
        "const [assert, test, { fee }] = [require('assert'), require('node:test'), require('./fee.js')];",
        ...tests.map(([call, wanted]) => `test('${call}', () => assert.equal(${call}, ${wanted}));`),
      ],
    }),
    command: [process.execPath, '--test', 'fee.test.js'],
    output: 'ignore',
    values: false,
  });

t.test('a suspect that is plainly first ends the search, with its fix', async (t) => {
  const passing = [1, 2, 3, 4, 5, 6].map((count) => [`fee(2, ${count})`, 2 * count]);
  const found = await locateIn(
    [...STEPS, '  if (count > 10)', '    return price - count;', '  return price * count;'],
    [...passing, ['fee(2, 11)', 13]],
  );
  t.match(found, { reruns: { ending: 'clear' }, rankings: { combined: [{ line: 34 }] }, fixes: [{ line: 34 }] });
  const { examined, mutants } = found.reruns;
  t.ok(mutants < examined + 12, 'the others got one mutant each');
});

t.test('among many like suspects, each gets a mutant before any gets all', async (t) => {
  const found = await locateIn([...STEPS, '  return notes.join();'], [['fee(2, 11)', '"none"']]);
  const { examined, mutants } = found.reruns;
  t.ok(examined >= 30 && mutants >= examined && mutants <= 200, JSON.stringify(found.reruns));
});

t.test('a task that would outlast the budget is not begun, and those in progress end', async (t) => {
  const budget = { seconds: 10 };
  const events = [];
  async function execute({ name, seconds }) {
    events.push(`begin ${name}`);
    await setTimeout();
    budget.seconds -= seconds;
    return name;
  }
  const paced = new PacedExecutor({ width: 2, execute }, budget, () => events.push('stop'));
  const run = async (type, name, seconds) => events.push(`${name}: ${await paced.execute({ type, name, seconds })}`);
  await run('on-passing', 'slow', 6);
  await Promise.all([run('flip', 'quick', 1), run('on-passing', 'late', 6)]);
  t.same(events, ['begin slow', 'slow: slow', 'begin quick', 'quick: quick', 'stop', 'late: undefined']);
  t.ok(paced.isOutOfTime);
});
