// What the VS Code extension is told, without VS Code.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { digestOfSource } from '../dist/editor/messages.js';
import { CLI, project, whyslice } from './support/project.js';
import { SLOW } from './support/thorough.js';

async function hostIn(t, cwd) {
  const child = spawn(process.execPath, [CLI, 'editor'], { cwd, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  t.teardown(() => (child.disconnect(), once(child, 'exit')));
  await once(child, 'message');
  let lastId = 0;
  return (method, params) =>
    new Promise((resolve) => {
      const id = ++lastId;
      child.on(
        'message',
        (message) => message.id === id && /answer|refusal/.test(message.type) && resolve(message.answer ?? message),
      );
      child.send({ type: 'ask', id, method, params });
    });
}

const asOnWindows = (lines) => `\ufeff${lines.join('\r\n')}\r\n`;

t.test('a project as Windows saves it', SLOW, async (t) => {
  const source = [
    'exports.fee = (weight) => {',
    '  let fee = 4;',
    '  if (weight < 5) fee += 3;',
    '  return fee;',
    '};',
  ];
  const cwd = project({
    'package.json': asOnWindows([JSON.stringify({ scripts: { test: 'node --test' } })]),
    'fee.js': asOnWindows(source),
    'fee.test.js': asOnWindows([
      "const { test } = require('node:test'), assert = require('node:assert'), { fee } = require('./fee.js');",
      "test('light', () => assert.strictEqual(fee(1), 4));",
      'for (const weight of [8, 9])',
      '  test(`a parcel of ${weight}`, () => assert.strictEqual(fee(weight), 7));',
    ]),
  });
  const ask = await hostIn(t, cwd);
  t.match(await ask('failure', { file: 'fee.test.js', line: 1 }), { code: 'no-such-test' });
  const { slice, suspects } = await ask('failure', { file: 'fee.test.js', line: 4, test: 'a parcel of 9' });
  t.same(slice.heading, ['a parcel of 9 (fee.test.js:4)', 'fee(weight) is 4, expected 7']);
  t.equal(slice.sources['fee.js'], digestOfSource(`${source.join('\n')}\n`), 'it is not stale in an editor');
  t.match(suspects[0], {
    file: 'fee.js',
    line: 3,
    fixes: [{ line: 3, count: 1, lines: [/^ {2}if \(.*\) fee \+= 3;$/] }],
  });
  const [condition] = await ask('conditions', { file: 'fee.js', line: 3 });
  t.match(condition, { text: 'weight < 5', outcome: false, instances: 1, test: 'a parcel of 9' });
  t.match(await ask('force', { file: 'fee.js', force: `${condition.instanceName}=true`, test: condition.test }), {
    verdict: 'The test passes',
  });
});

t.test('with no tests, the file is the program', async (t) => {
  const cwd = project({ 'a.js': ['const a = 1 + 1;', 'const c = a * 2;'], 'b.js': ['const b = 3;'] });
  const ask = await hostIn(t, cwd);
  const first = await ask('value', { file: 'a.js', line: 2, expression: 'c' });
  t.same(first.heading, ['Why is `c` 4 at a.js:2?']);
  fs.writeFileSync(path.join(cwd, 'a.js'), 'const a = 5;\nconst c = a * 2;');
  t.match((await ask('value', { file: 'a.js', line: 2 })).heading, ['`c` 10'], 'after an edit, it runs again');
  t.match((await ask('value', { file: 'b.js', line: 1 })).heading, ['`b` 3']);
  t.match((await ask('goOn', { slice: first.id, entry: 2 })).heading, ['`a` 2'], 'an earlier story keeps its own run');
  t.match(await whyslice(cwd, 'editor'), { status: 2, stderr: 'Only the VS Code extension starts this' });
});
