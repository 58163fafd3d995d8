// Mock functions. Each file in cases/spies holds failing tests, which one run records. In a test, `//+` and `//-` mark
// lines as in a scene, and `//?` the failure, with the start of what the story must say of it.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { record } from '../dist/index.js';
import { openingOf } from '../dist/viz/story.js';
import { marksOf, mismatches, NO_MISMATCH } from './support/cases.js';
import { equip } from './support/packages.js';
import { project, ROOT } from './support/project.js';
import { SLOW } from './support/thorough.js';

const NODE_TEST = "const { test, mock } = require('node:test'), assert = require('node:assert');";
const VITEST = { cases: 'jest', file: 'spies.test.mjs', head: "import { test, expect, vi as jest } from 'vitest';" };
const OWN_MODULES = path.join(ROOT, 'node_modules');

const LIBRARIES = {
  'node:test': { cases: 'node', head: NODE_TEST, command: 'node spies.test.js' },
  jest: { cases: 'jest', head: '', command: 'jest' },
  vitest: { ...VITEST, command: 'vitest run', options: SLOW },
  jasmine: { cases: 'jasmine', head: 'const test = it;', command: 'jasmine spies.test.js', options: SLOW },
  'vitest 1': { ...VITEST, command: 'vitest run', packages: { vite: '5.4.19', vitest: '1.6.1' }, options: SLOW },
  sinon: {
    cases: 'sinon',
    head: `${NODE_TEST} const sinon = require('sinon'), chai = require('chai'), { expect } = chai; chai.use(require('sinon-chai')).should();`,
    command: 'node spies.test.js',
    packages: { chai: '4.5.0', sinon: '22.1.0', 'sinon-chai': '3.7.0' },
    options: SLOW,
  },
};

for (const [name, { cases, file = 'spies.test.js', head, command, packages, options }] of Object.entries(LIBRARIES)) {
  if (!name.includes(process.env.ONLY ?? '')) continue;
  t.test(name, process.env.ONLY ? {} : { ...options }, async (t) => {
    const text = `${head}\n${fs.readFileSync(path.join(ROOT, `test/cases/spies/${cases}.js`), 'utf8')}`;
    const cwd = project({ 'package.json': '{}', [file]: text });
    if (packages === undefined) fs.symlinkSync(OWN_MODULES, path.join(cwd, 'node_modules'));
    else await equip(cwd, packages);
    const [program, ...args] = command.split(' ');
    const executable = program === 'node' ? process.execPath : path.join(cwd, 'node_modules/.bin', program);
    const recording = await record({ cwd, command: [executable, ...args], output: 'ignore' });
    const marks = marksOf({ [file]: text });
    const titles = [...text.matchAll(/^test\('(.*?)'/gm)].map(([, title]) => title);
    for (const [i, { scene, place, expression = '' }] of marks.filter(({ sign }) => sign === '?').entries()) {
      const slice = await recording.slice({ test: titles[i] });
      const [criterion] = slice.criteria;
      const found = {
        ...mismatches(
          marks.filter((mark) => mark.scene === scene),
          slice,
        ),
        place: `${criterion.file}:${criterion.line}`,
        opening: openingOf(criterion).at(-1).trim().slice(0, expression.length),
        isIncomplete: slice.incomplete.length > 0,
      };
      const isIncomplete = titles[i].startsWith('incomplete');
      t.same(found, { ...NO_MISMATCH, place, opening: expression, isIncomplete }, titles[i]);
    }
  });
}
