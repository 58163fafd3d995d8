// What a warm worker does with the packages that a program loads.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { switchPredicates } from '../dist/index.js';
import { project } from './support/project.js';

t.test('a package is evaluated for each run, but not compiled for each', async (t) => {
  const log = path.join(project({}), 'log');
  const cwd = project({
    // A template is one object for as long as its code is not compiled anew. `zlib` is not put back between runs.
    'node_modules/counter/index.js': [
      "const template = ((strings) => strings)`.`, zlib = require('node:zlib');",
      'let count = 0;',
      'exports.next = () => `${++count} ${zlib.template === template} ${this === exports}`;',
      'exports.remember = () => (zlib.template = template);',
    ],
    'node_modules/modern/index.js': 'export const one = 1;',
    'main.js': [
      "const counter = require('counter'), { one } = require('modern');",
      `require('node:fs').appendFileSync(${JSON.stringify(log)}, \`\${counter.next()} \${one}\\n\`);`,
      'counter.remember();',
      'let sum = 0;',
      'for (let i = 0; i < 3; i++) if (i > 0) sum += i;',
      'process.exitCode = sum + 1;',
    ],
  });
  await switchPredicates({ cwd, program: 'main.js', output: 'ignore', jobs: 1 });
  t.same([...new Set(fs.readFileSync(log, 'utf8').trim().split('\n'))], ['1 false true 1', '1 true true 1']);
});
