// Slices published libraries, three of them at a real bug, in a temporary folder. Usage: node bench/real.js
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const ROUNDS = 3;
const cli = path.join(import.meta.dirname, '../dist/cli/main.js');

/** Each script ends by defining `shown`. The faulty lines are model-labelled, from the next release's change. */
const SUBJECTS = [
  {
    name: 'minimist',
    version: '1.1.2',
    fault: 'index.js:113',
    script: `const shown = require('minimist')(['--herp', 'derp'], { alias: { h: ['herp', 'harp'] }, boolean: 'h' }).herp;`,
  },
  {
    name: 'qs',
    version: '6.12.2',
    fault: 'lib/parse.js:129',
    script: `const shown = require('qs').parse('list[]', { allowEmptyArrays: true, strictNullHandling: true }).list;`,
  },
  {
    name: 'cron-parser',
    version: '4.5.0',
    fault: 'lib/expression.js:809',
    script: `const shown = require('cron-parser').parseExpression('* * * 4 *').stringify();`,
  },
  {
    name: 'acorn',
    version: '8.15.0',
    script: `const text = require('fs').readFileSync(require.resolve('acorn'), 'utf8');
      const tree = require('acorn').parse(text, { ecmaVersion: 2022 });
      const shown = tree.body[0].expression.arguments[1].body.body.at(-1).expression.left.property.name;`,
  },
];

const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'whyslice-bench-'));
process.on('exit', () => fs.rmSync(cwd, { recursive: true }));

function execute(command, args) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  if (status !== 0) throw new Error(stderr);
  return { stdout, wall: performance.now() - started, cpu: Number(/^cpu (\d+)/m.exec(stderr)?.[1]) };
}

fs.writeFileSync(path.join(cwd, 'package.json'), '{}');
execute('npm', ['install', '--ignore-scripts', ...SUBJECTS.map(({ name, version }) => `${name}@${version}`)]);
fs.copyFileSync(path.join(import.meta.dirname, 'driver.cjs'), path.join(cwd, 'driver.cjs'));
process.env.WORKLOAD = './show.cjs';

for (const { name, version, fault, script } of SUBJECTS) {
  fs.writeFileSync(path.join(cwd, 'show.cjs'), script);
  const at = `show.cjs:${script.split('\n').length}:shown`;
  const slicing = [cli, 'slice', 'driver.cjs', '--at', at, '--include', `node_modules/${name}`, '--format', 'json'];
  const rounds = Array.from({ length: ROUNDS }, () =>
    [['driver.cjs'], slicing].map((args) => execute(process.execPath, args)),
  );
  const ratio = (key) =>
    (Math.min(...rounds.map((round) => round[1][key])) / Math.min(...rounds.map((round) => round[0][key]))).toFixed(1);
  const { criteria, lines, executedLines, approximate } = JSON.parse(rounds[0][1].stdout);
  const holdsFault = lines.some(({ file, line }) => `${file}:${line}` === `node_modules/${name}/${fault}`);
  console.log(`${name} ${version}: shown = ${criteria[0].value}`);
  console.log(
    `  ${lines.length} of ${executedLines} executed lines, ${approximate.length} approximated calls${fault ? `, faulty line ${holdsFault ? 'in' : 'NOT in'} the slice` : ''}`,
  );
  console.log(`  tracing ${ratio('cpu')}x CPU, whole command ${ratio('wall')}x wall`);
}
