// TypeScript, built code, mocks and workers under the test runners.
import t from 'tap';
import { locate, slice } from '../dist/index.js';
import { placesOf, start } from './support/project.js';
import { contentsOf, withModules } from './support/runners.js';
import { isThorough } from './support/thorough.js';

const SOURCE = [
  'export interface User { name?: { first: string } }',
  '',
  'export enum Tier { Plain, Gold }',
  'export function price(total: number | undefined, tier: Tier): number {',
  '  if (total === undefined) return 0;',
  '  if (tier === Tier.Gold) {',
  '    return total * 0.8;',
  '  }',
  '  return total;',
  '}',
  'export function greet(user: User): string {',
  '  return user.name!.first;',
  '}',
];
const testsWith = (head, equal) => [
  head,
  "import { greet, price, Tier, type User } from '../src/shop.js';",
  `it('plain', () => { ${equal('price(100, Tier.Plain)', 100)} });`,
  `it('gold', () => { ${equal('price(100, Tier.Gold)', 90)} });`,
  `it('greets', () => { const user: User = {}; ${equal('greet(user)', '"Ada"')} });`,
];
const asserting = (head) =>
  testsWith(`import * as assert from 'node:assert'; ${head}`, (a, b) => `assert.equal(${a}, ${b});`);
const expecting = (head) => testsWith(head, (a, b) => `expect(${a}).toBe(${b});`);
const NODE_TEST = asserting("import { it } from 'node:test';");
const tsconfig = (more) =>
  JSON.stringify({
    compilerOptions: {
      strict: true,
      target: 'es2022',
      module: 'commonjs',
      skipLibCheck: true,
      types: ['node'],
      ...more,
    },
  });

const SETUPS = {
  'ts-jest': {
    script: 'jest',
    tests: expecting("import { expect, it } from '@jest/globals';"),
    files: {
      'jest.config.js': "module.exports = { preset: 'ts-jest', moduleNameMapper: { '^(\\\\..*)\\\\.js$': '$1' } };",
    },
  },
  'Vitest in threads': {
    script: 'vitest run --pool=vmThreads',
    tests: expecting("import { expect, it } from 'vitest';"),
  },
  'node:test under tsx': { script: 'tsx --test test/shop.test.ts', tests: NODE_TEST },
  'Mocha in parallel, under tsx': {
    script: 'mocha --parallel --jobs 2 --require tsx/cjs test/shop.test.ts',
    tests: asserting(''),
  },
  'code that tsc has built': {
    script: 'tsc && node --test dist/test/shop.test.js',
    tests: NODE_TEST,
    files: { 'tsconfig.json': tsconfig({ outDir: 'dist', sourceMap: true }) },
    isBuilt: true,
  },
};

for (const [name, { script, tests, files, isBuilt }] of Object.entries(SETUPS)) {
  if (!isThorough && /^(Mocha|ts-jest|code that tsc)/.test(name)) continue;
  t.test(name, async (t) => {
    const cwd = withModules({
      'package.json': JSON.stringify({ scripts: { test: script } }),
      'tsconfig.json': tsconfig(),
      'src/shop.ts': SOURCE,
      'test/shop.test.ts': tests,
      ...files,
    });
    const options = { cwd, command: ['npm', 'test'], output: 'ignore' };
    const found = await locate({ ...options, rerun: isThorough });
    t.same([found.tests, found.warnings], [{ passed: 1, failed: 2, skipped: 0 }, []]);
    const onlyFailing = found.rankings.combined.filter(({ passed }) => passed === 0);
    t.same(placesOf({ lines: onlyFailing }), ['src/shop.ts:12', 'src/shop.ts:7']);
    t.same(placesOf({ lines: found.rankings.stacktrace }), ['src/shop.ts:12']);
    t.match(found.failures, [{ sliced: true }, { sliced: true }]);
    if (!isThorough && !isBuilt) return;
    const sliced = await slice({ ...options, test: 'gold' });
    t.match(sliced.criteria, [
      { file: 'test/shop.test.ts', line: 4, expression: 'price(100, Tier.Gold)', value: '80' },
    ]);
    t.match(await sliced.render('text'), /7 \| +return total \* 0.8; +data +returns 80/);
    t.same(
      placesOf(sliced).filter((place) => place.startsWith('dist')),
      [],
    );
  });
}

const MOCKING = {
  jest: {
    type: 'commonjs',
    head: "const { total } = require('./cart.js');",
    mock: 'jest',
    load: "const { tax } = require('./tax.js');",
    give: 'exports.total =',
  },
  vitest: {
    type: 'module',
    head: "import { expect, it, vi } from 'vitest'; import { total } from './cart.js';",
    mock: 'vi',
    load: "import { tax } from './tax.js';",
    give: 'export const total =',
  },
};

for (const [runner, { type, head, mock, load, give }] of Object.entries(MOCKING)) {
  t.test(`${runner}: hoisted mocks, the realm's own errors, snapshots and caches`, async (t) => {
    const cwd = withModules({
      'package.json': JSON.stringify({ type }),
      'tax.js': ['throw new Error("not mocked");'],
      'cart.js': [
        load,
        `${give} (...prices) => {`,
        '  const [first, ...rest] = prices;',
        '  return { sum: first - tax(), rest };',
        '};',
      ],
      'cart.test.js': [
        head,
        `${mock}.mock('./tax.js', () => ({ tax: () => (globalThis.free ? 0 : 5) }));`,
        "it('adds tax', () => {",
        '  expect(() => total(1).sum()).toThrow(TypeError);',
        '  expect(total(1, 2).rest).toBeInstanceOf(Array);',
        '  expect(total(10, 1)).toStrictEqual({ sum: 15, rest: [1] });',
        '});',
        "it('is remembered', () => { if (total) expect(total(5).sum).toMatchInlineSnapshot(); });",
      ],
    });
    const before = contentsOf(cwd);
    const command = ['npx', runner, ...(runner === 'jest' ? ['--ci=false'] : ['-u'])];
    const sliced = await slice({ cwd, command, output: 'ignore' });
    t.same(sliced.warnings, []);
    t.match(sliced.criteria, [{ line: 6, value: '{ sum: 5, rest: [1] }' }]);
    t.ok(placesOf(sliced).includes('cart.js:4'));
    t.same(contentsOf(cwd), before);
    const bin =
      runner === 'jest'
        ? ['node_modules/jest/bin/jest.js', '-t', 'tax']
        : ['node_modules/vitest/vitest.mjs', 'run', '-t', 'tax'];
    const plain = await start(cwd, bin).ended;
    t.match(plain.stdout + plain.stderr, /"sum": 5/, 'a plain run fails as before');
  });
}
