// Workspaces that run from built output, and `doctor`.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import ts from 'typescript';
import { doctor, run, slice, values } from '../dist/index.js';
import { placesOf, project } from './support/project.js';

const SOURCES = {
  'packages/core/src/price.ts': [
    'export interface Item {',
    '  net: number;',
    '}',
    '',
    'const TAX: number = 0.2;',
    "export const CURRENCY = 'EUR';",
    '',
    'export function price(item: Item): number {',
    '  const tax: number = item.net * TAX;',
    '  return item.net + tax;',
    '}',
  ],
  'packages/app/src/main.ts': [
    "import { CURRENCY, price, type Item } from '@shop/core';",
    '',
    'const item: Item = { net: 50 };',
    'const label = CURRENCY.toLowerCase();',
    'const due = price(item);',
    'console.log(label, due);',
  ],
};

/** npm links a package at the root, and pnpm in each package that needs it. */
function workspace({ manager, module, sourceMap }) {
  const type = module === 'CommonJS' ? 'commonjs' : 'module';
  const files = {
    ...(manager === 'npm'
      ? { 'package.json': '{ "workspaces": ["packages/*"] }' }
      : { 'pnpm-workspace.yaml': ['packages:', '  - packages/*'] }),
    'packages/core/package.json': JSON.stringify({ name: '@shop/core', type, main: 'dist/price.js' }),
    'packages/app/package.json': JSON.stringify({ name: '@shop/app', type }),
    ...SOURCES,
  };
  for (const [fileName, lines] of Object.entries(SOURCES)) {
    const compilerOptions = { module, target: 'ES2022', sourceMap };
    const { outputText, sourceMapText } = ts.transpileModule(lines.join('\n'), { fileName, compilerOptions });
    const built = fileName.replace('/src/', '/dist/').replace(/ts$/, 'js');
    files[built] = outputText;
    if (sourceMap) files[`${built}.map`] = JSON.stringify({ ...JSON.parse(sourceMapText), sourceRoot: '../src' });
  }
  const root = project(files);
  const scope = path.join(root, manager === 'npm' ? '' : 'packages/app', 'node_modules/@shop');
  fs.mkdirSync(scope, { recursive: true });
  fs.symlinkSync(path.relative(scope, path.join(root, 'packages/core')), path.join(scope, 'core'));
  return root;
}

const program = 'packages/app/dist/main.js';
const inSource = (result) => placesOf(result).map((place) => place.replace(/^.*\/?src\//, ''));

t.jobs = 2;

for (const layout of [
  { manager: 'npm', module: 'CommonJS', sourceMap: true },
  { manager: 'pnpm', module: 'ES2022', sourceMap: true },
  { manager: 'npm', module: 'ES2022', sourceMap: false },
  { manager: 'pnpm', module: 'CommonJS', sourceMap: false },
]) {
  t.test(`a slice crosses two built packages: ${JSON.stringify(layout)}`, async (t) => {
    const cwd = workspace(layout);
    const due = await slice({ cwd, program, at: 'packages/app/src/main.ts:5:due', output: 'ignore' });
    t.match(due.criteria, [{ file: 'packages/app/src/main.ts', line: 5, value: '60' }]);
    const lines = inSource(due).filter((place) => place !== 'main.ts:1');
    t.same(lines, ['main.ts:3', 'main.ts:5', 'price.ts:5', 'price.ts:8', 'price.ts:9', 'price.ts:10']);
    t.same(
      due.warnings.map(({ code }) => code),
      layout.sourceMap ? [] : ['guessed-map'],
    );
    const inPackage = { cwd: path.join(cwd, 'packages/app'), program: 'dist/main.js', output: 'ignore' };
    const tax = await values({ ...inPackage, at: '../core/src/price.ts:9:item.net * TAX', where: 'item.net > 1' });
    t.match(tax.values, [{ value: '10' }]);
    await run({ ...inPackage, out: 't' });
    const saved = await slice({ cwd: inPackage.cwd, trace: 't', at: '../core/src/price.ts:9:tax' });
    t.match(saved.criteria, [{ value: '10' }]);
  });
}

t.test('doctor lists what is traced, what is not, and stale builds', async (t) => {
  const cwd = workspace({ manager: 'npm', module: 'CommonJS', sourceMap: true });
  const write = (name, text) => fs.writeFileSync(path.join(cwd, name), text);
  fs.mkdirSync(path.join(cwd, 'node_modules/left'));
  write('node_modules/left/index.js', '');
  write('vendor.js', '');
  write(
    'a.test.js',
    `require('left'); require('./vendor.js'); require('node:test')('runs', () => require('./${program}'));`,
  );
  const tomorrow = new Date(Date.now() + 86_400_000);
  fs.utimesSync(path.join(cwd, 'packages/core/src/price.ts'), tomorrow, tomorrow);

  const found = await doctor({ cwd, command: [process.execPath, '--test'], exclude: ['vendor.js'], output: 'ignore' });
  t.match(found, { runners: [{ name: 'node:test' }], tests: { passed: 1, failed: 0 } });
  t.same(
    found.instrumented.map(({ file }) => file),
    ['a.test.js', program, 'packages/core/dist/price.js'],
  );
  t.same(found.skipped, [
    { file: 'node_modules/left', reason: 'package', files: 1, folded: true },
    { file: 'vendor.js', reason: 'excluded' },
  ]);
  t.same(found.stale, [{ file: 'packages/core/dist/price.js', source: 'packages/core/src/price.ts' }]);
  t.match(await found.render('text'), 'packages/core/dist/price.js  older than packages/core/src/price.ts');
  const stale = await slice({ cwd, program, at: 'packages/app/src/main.ts:5:due', output: 'ignore' });
  t.match(stale.warnings, [{ code: 'stale-build' }]);
});
