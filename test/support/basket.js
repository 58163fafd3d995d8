// A project with one fault, under Vitest or Jest: members pay the full price, and others get their discount.
import fs from 'node:fs';
import path from 'node:path';
import { project, ROOT } from './project.js';

export const BASKET = [
  'export interface Item {',
  '  name: string;',
  '  price: number;',
  '}',
  '',
  'export function total(items: Item[], member: boolean): number {',
  '  let sum = 0;',
  '  const names: string[] = [];',
  '  for (const item of items) {',
  '    sum += item.price;',
  '    names.push(item.name);',
  '  }',
  '  if (!member) {',
  '    sum *= 0.9;',
  '  }',
  "  console.log(names.join(' and '));",
  '  return sum;',
  '}',
  '',
  'export function due(items: Item[], member: boolean): number {',
  '  const shipping = items.length > 0 ? 5 : 0;',
  '  return total(items, member) + shipping;',
  '}',
];

const TESTS = [
  "import { due } from './basket';",
  '',
  "describe('a basket', () => {",
  "  test('costs nothing when it is empty', () => {",
  '    expect(due([], false)).toBe(0);',
  '  });',
  '',
  "  test('is cheaper for a member', () => {",
  '    const items = [',
  "      { name: 'tea', price: 40 },",
  "      { name: 'pot', price: 60 },",
  '    ];',
  '    expect(due(items, true)).toBe(95);',
  '  });',
  '});',
];

const MANIFESTS = {
  vitest: { type: 'module', scripts: { test: 'vitest run --globals' } },
  jest: {
    scripts: { test: 'jest' },
    jest: { transform: { '\\.ts$': ['ts-jest', { diagnostics: false, tsconfig: { isolatedModules: true } }] } },
  },
};

export const RUNNERS = Object.keys(MANIFESTS);

/** It has whyslice among its packages, as a user's project would. */
export function basket(runner, more = {}) {
  const cwd = project({
    'package.json': JSON.stringify(MANIFESTS[runner]),
    'basket.ts': BASKET,
    'basket.test.ts': TESTS,
    ...more,
  });
  fs.mkdirSync(path.join(cwd, 'node_modules'));
  for (const name of ['.bin', 'jest', 'ts-jest', 'typescript', 'vitest', '@types'])
    fs.symlinkSync(path.join(ROOT, 'node_modules', name), path.join(cwd, 'node_modules', name));
  fs.symlinkSync(ROOT, path.join(cwd, 'node_modules/whyslice'));
  return cwd;
}
