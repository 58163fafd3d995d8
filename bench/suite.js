// How long `locate` takes to give its first answer on a large generated suite, beside the plain run.
// Usage: node bench/suite.js [mocha|jest|vitest|node] [TEST_FILES]. With $SUITE, the project is kept in that folder.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { round, table } from './support.js';

const ROOT = path.join(import.meta.dirname, '..');
const RUNNERS = {
  mocha: { command: ['node_modules/.bin/mocha', '--reporter', 'dot'] },
  jest: { command: ['node_modules/.bin/jest'] },
  vitest: { command: ['node_modules/.bin/vitest', 'run', '--globals'] },
  node: { command: ['node', '--test'], head: "const { describe, it } = require('node:test');" },
};
const [runner = 'mocha', files = '2000'] = process.argv.slice(2);
const isModule = runner === 'vitest';
const FAULTY = Math.floor(files / 2);

const importing = (names, from) =>
  isModule ? `import ${names} from '${from}';` : `const ${names} = require('${from}');`;
const exporting = (names) => (isModule ? `export ${names};` : `module.exports = ${names};`);

const SHARED = `function clamp(value, low, high) {
  if (value < low) return low;
  return value > high ? high : value;
}
function sum(values) {
  let total = 0;
  for (const value of values) total += value;
  return total;
}
${exporting('{ clamp, sum }')}
`;

const sourceOf = (n) => `${importing('{ clamp, sum }', './shared.js')}
const RATE = ${n % 7};
function fee(weight) {
  if (weight ${n === FAULTY ? '>' : '>='} 10) return RATE + 5;
  return RATE;
}
function total(items) {
  const prices = items.map((item) => clamp(item.price, 0, 100));
  const weight = sum(items.map((item) => item.weight));
  return sum(prices) + fee(weight);
}
function label(name) {
  const trimmed = name.trim();
  return trimmed === '' ? 'part ${n}' : trimmed;
}
${exporting('{ total, label }')}
`;

/** Files have three tests and two by turns, so 2,000 have 5,000. */
const testsOf = (n) => `${RUNNERS[runner].head ?? ''}
${importing('assert', 'node:assert')}
${importing('{ total, label }', `../src/part${n}.js`)}
describe('part ${n}', () => {
  it('charges for a heavy parcel', () => assert.equal(total([{ price: 20, weight: 10 }]), ${25 + (n % 7)}));
  it('caps a price', () => assert.equal(total([{ price: 200, weight: 1 }]), ${100 + (n % 7)}));
  ${n % 2 === 0 ? `it('has a label', () => assert.equal(label(' '), 'part ${n}'));` : ''}
});
`;

function generate(folder) {
  for (const name of ['src', 'test']) fs.mkdirSync(path.join(folder, name), { recursive: true });
  const write = (name, text) => fs.writeFileSync(path.join(folder, name), text);
  write('package.json', JSON.stringify({ type: isModule ? 'module' : 'commonjs' }));
  write('src/shared.js', SHARED);
  for (let n = 0; n < files; n++) {
    write(`src/part${n}.js`, sourceOf(n));
    write(`test/part${n}.test.js`, testsOf(n));
  }
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
}

/** The shell's `times` ends with the CPU time of all its descendants. */
function measure(command, cwd, env) {
  const started = performance.now();
  const { stdout, stderr } = spawnSync('sh', ['-c', '"$@"; times >&2', 'sh', ...command], {
    ...{ cwd, env: { ...process.env, ...env } },
    ...{ encoding: 'utf8', maxBuffer: 1 << 28 },
  });
  const times = [...stderr.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  const cpu = times.reduce((all, [, minutes, seconds]) => all + 60 * minutes + Number(seconds), 0);
  return { stdout, 'wall s': round((performance.now() - started) / 1000), 'CPU s': round(cpu) };
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'large-suite-'));
try {
  const project = process.env.SUITE ?? path.join(scratch, 'project');
  if (!fs.existsSync(project)) generate(project);
  const { command } = RUNNERS[runner];
  const cli = process.env.CLI ?? path.join(ROOT, 'dist/cli/main.js');
  // The first answer is the one without re-runs and values.
  const locate = [process.execPath, cli, 'locate', '--no-rerun', '--no-values', '--format', 'json', '--', ...command];
  const env = { WHYSLICE_CACHE: path.join(scratch, 'cache') };
  const rows = Object.entries({ plain: command, 'locate, empty cache': locate, 'locate, cached': locate });
  table(
    rows.map(([name, each]) => {
      const { stdout, ...times } = measure(each, project, env);
      if (each === command) return [name, times];
      const { tests, rankings } = JSON.parse(stdout);
      const rank = rankings.combined.findIndex(({ file, line }) => file === `src/part${FAULTY}.js` && line === 4) + 1;
      return [name, { ...times, ...tests, 'rank of the fault': rank }];
    }),
  );
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
