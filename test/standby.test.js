import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import t from 'tap';
import { slice } from '../dist/index.js';
import { placesOf, project } from './support/project.js';
import { withModules } from './support/runners.js';
import { lacks } from './support/tools.js';

const skip = os.availableParallelism() < 2 ? 'needs a second core' : lacks('pgrep');
const RUNNERS = {
  jest: { script: 'node_modules/jest/bin/jest.js', config: 'jest.config.cjs' },
  vitest: { script: 'node_modules/vitest/vitest.mjs', config: 'vitest.config.cjs' },
};

/** The first run of the test goes on only once whyslice has a second child, which must then be the one that repeats it. */
function stage({ script, config }, expected) {
  const log = path.join(project({}), 'log');
  const note = (text) => `require('fs').appendFileSync(${JSON.stringify(log)}, ${text} + '\\n');`;
  const cwd = withModules({
    [config]: [
      note('`config ${process.pid}`'),
      `module.exports = ${config.startsWith('jest') ? '{}' : '{ test: { globals: true } }'};`,
    ],
    'fee.js': ['exports.unused = 1;', 'exports.fee = 2;'],
    'fee.test.js': [
      `const children = () => require('child_process').execFileSync('pgrep', ['-P', '${process.pid}', '-f', '${script}'], { encoding: 'utf8' }).trim().split('\\n');`,
      `const isFirst = !require('fs').readFileSync(${JSON.stringify(log)}, 'utf8').includes('children');`,
      'while (isFirst && children().length < 2);',
      `if (isFirst) ${note("`children ${children().join(' ')}`")}`,
      `test('fee', () => expect(require('./fee.js').fee).toBe(${expected}));`,
    ],
  });
  const options = { cwd, command: [process.execPath, script], output: 'ignore', timeout: 120 };
  return { options, rows: () => fs.readFileSync(log, 'utf8').trim().split('\n') };
}

for (const [name, runner] of Object.entries(RUNNERS)) {
  t.test(
    `${name} starts for the traced run during the first, and reads its configuration after`,
    { skip },
    async (t) => {
      const { options, rows } = stage(runner, 3);
      t.ok(placesOf(await slice(options)).includes('fee.js:2'));
      const [first, children, second, ...more] = rows().map((row) => row.split(' '));
      t.same([first[0], children[0], second[0], more], ['config', 'children', 'config', []]);
      t.same(children.slice(1).sort(), [first[1], second[1]].sort());
    },
  );
}

t.test('if all tests pass, that process runs nothing, and is ended', { skip }, async (t) => {
  const { options, rows } = stage(RUNNERS.jest, 2);
  await slice(options).catch(() => {});
  t.match(rows(), { length: 2, 0: /^config/, 1: /^children \d+ \d+$/ });
  t.throws(() => execFileSync('pgrep', ['-P', String(process.pid), '-f', RUNNERS.jest.script]), { status: 1 });
});
