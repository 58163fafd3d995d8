import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { basket, RUNNERS } from './support/basket.js';
import { CLI, project, start, whyslice } from './support/project.js';
import { SLOW } from './support/thorough.js';

const IDLE = 'Watching for changes';

function watchIn(t, cwd, ...args) {
  const { child, ended } = start(cwd, [CLI, ...args]);
  let said = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text));
  t.teardown(() => (child.kill('SIGKILL'), ended));
  return {
    /** Gives all that it has said since the last time. */
    async until(text = IDLE) {
      while (!said.includes(text) && child.exitCode === null) await new Promise((resolve) => setTimeout(resolve, 50));
      // Both outputs have to come, and a save at once would still count as one during the run.
      await new Promise((resolve) => setTimeout(resolve, 600));
      const all = said;
      said = '';
      return all;
    },
    edit(file, before, after) {
      const name = path.join(cwd, file);
      fs.writeFileSync(name, fs.readFileSync(name, 'utf8').replace(before, after));
    },
    stop: () => (child.kill('SIGINT'), ended),
  };
}

const testOf = (name, ...body) => [
  "const assert = require('node:assert');",
  "const { fee } = require('./fee.js');",
  `require('node:test')('${name}', () => {`,
  ...body,
  '});',
];

const fees = () =>
  project({
    'fee.js': ['exports.fee = (weight) => {', '  const base = 1;', '  return base + weight;', '};'],
    'heavy.test.js': testOf('heavy', 'assert.strictEqual(fee(10), 15);'),
    'light.test.js': testOf('light', "require('fs').appendFileSync('light-runs.js', '.');", 'assert.ok(fee(1) < 5);'),
    'light-runs.js': '',
  });

t.test('slice --watch', async (t) => {
  const cwd = fees();
  const watch = watchIn(t, cwd, 'slice', '--watch', '--', 'node', '--test');
  t.match(await watch.until(), /`fee\(10\)` 11 \(expected 15\)/);
  watch.edit('fee.js', '= 1', '= 2');
  t.match(await watch.until(), /── fee.js changed ──[^]*`fee\(10\)` 12 \(expected 15\)/);
  t.equal(fs.readFileSync(path.join(cwd, 'light-runs.js'), 'utf8'), '.', 'only the failing file has run again');

  await t.test('through broken code to a new failure', SLOW, async (t) => {
    watch.edit('fee.js', 'base = 2', 'base = (');
    t.match(await watch.until(), /SyntaxError|Unexpected token/);
    watch.edit('fee.js', 'base = (', 'base = 3; while (weight > 5)');
    await watch.until('changed');
    await new Promise((resolve) => setTimeout(resolve, 1500));
    watch.edit('fee.js', '3; while (weight > 5)', '4');
    t.match(await watch.until(), '`fee(10)` 14', 'a save ends a run that never would');
    watch.edit('fee.js', '= 4', '= 5');
    const said = await watch.until();
    t.match(said, '✓ 1 test that failed now passes.');
    t.match(said, 'light', 'then all the tests run');
    t.equal(said.match(/changed ──/g).length, 1, 'what the tests write is no save');
  });
  t.equal((await watch.stop()).status, 0);
});

for (const runner of RUNNERS)
  t.test(`locate --watch, under ${runner}`, SLOW, async (t) => {
    const cwd = basket(runner, {
      'other.test.ts': ["import { due } from './basket';", "test('other', () => expect(due([], true)).toBe(0));"],
    });
    const watch = watchIn(t, cwd, 'locate', '--watch', '--no-rerun', '--no-values', '--', 'npm', 'test');
    t.match(await watch.until(), '1 test failed, 2 passed');
    watch.edit('basket.ts', '? 5', '? 6');
    t.match(await watch.until(), /due\(items, true\) is 106, expected 95[^]*100 \+ 6 → 106[^]*1 test failed, 2 passed/);
    watch.edit('basket.ts', /\? 6|!member/g, (text) => (text === '? 6' ? '? 5' : 'member'));
    t.match(await watch.until(), /✓ 1 test that failed now passes[^]*No test fails: 3 tests passed/);
  });

t.test('what no save can change is refused', async (t) => {
  const cwd = project({});
  t.match(await whyslice(cwd, 'slice', '--watch', '--last'), {
    status: 2,
    stderr: 'Give `--watch` a program or a command',
  });
  t.match(await whyslice(cwd, 'locate', '--watch', '--from', 'x'), {
    status: 2,
    stderr: 'Give `--watch` a test command',
  });
  t.match(await whyslice(cwd, 'slice', '--watch'), { status: 2, stderr: 'There is nothing to run' });
});
