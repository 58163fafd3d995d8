// One small project, written in the dialect of each test runner. RUNNERS names another folder whose node_modules to use.
import fs from 'node:fs';
import path from 'node:path';
import { project, ROOT } from './project.js';

const MODULES = path.join(process.env.RUNNERS ?? ROOT, 'node_modules');

export function withModules(files) {
  const cwd = project(files);
  fs.symlinkSync(MODULES, path.join(cwd, 'node_modules'));
  return cwd;
}

const SHOP = [
  'const RATE = 0.8;',
  'const tick = () => new Promise((resolve) => setTimeout(resolve, 20));',
  'function quote(items) {',
  '  const count = items.length;',
  '  const total = items[0] * RATE;',
  '  return { count, total };',
  '}',
  'function greet(user) {',
  '  return user.name.first;',
  '}',
  'function first() { return "first"; }',
  'function second() { return "second"; }',
  'function afterwards() { return "afterwards"; }',
  'async function slowGood() {',
  '  await tick();',
  '  return "good";',
  '}',
  'async function slowBad() {',
  '  await tick();',
  '  return "bad";',
  '}',
  'function isSteady(attempt) { return attempt > 1; }',
  'function setUp() { throw new Error("no database"); }',
  'function remind(note) { setTimeout(() => note.push("rang"), 60000); }',
  'function quit(how) { return how === "exit" ? process.reallyExit(0) : process.kill(process.pid, "SIGKILL"); }',
];
const NAMES = SHOP.flatMap((line) => /^(?:async )?function (\w+)/.exec(line)?.[1] ?? []).join(', ');

export const lineOf = (text) => SHOP.findIndex((line) => line.includes(text)) + 1;

const load = (isModule, names, from) =>
  isModule ? `import ${names} from '${from}';` : `const ${names} = require('${from}');`;
const block = (head, body) => `${head}\n${[body].flat().join('\n')}\n});`;

const bdd = {
  test: (name, body) => block(`it('${name}', async () => {`, body),
  skip: (name) => `xit('${name}', () => {});`,
  group: (name, tests) => block(`describe('${name}', () => {`, tests),
  hooked: (hook, test) => block(`describe('hooked', () => {`, [`beforeEach(() => { ${hook} });`, test]),
};
const expecting = { equal: (a, b) => `expect(${a}).toBe(${b});`, deep: (a, b) => `expect(${a}).toEqual(${b});` };
const asserting = {
  equal: (a, b) => `assert.strictEqual(${a}, ${b});`,
  deep: (a, b) => `assert.deepStrictEqual(${a}, ${b});`,
};
const tapLike = {
  test: (name, body) => block(`t.test('${name}', async (t) => {`, body),
  skip: (name) => `t.test('${name}', { skip: true }, async () => {});`,
  group: (name, tests) => block(`t.test('${name}', async (t) => {`, tests),
  equal: (a, b) => `t.equal(${a}, ${b});`,
  deep: (a, b) => `t.same(${a}, ${b});`,
  isSoft: true,
};

/** `parents` is how many more tests the runner counts, because its groups are tests too. */
export const DIALECTS = {
  'node:test': {
    ...bdd,
    ...asserting,
    script: 'node --test checks/shop.js checks/other.js',
    head: "const { describe, it, beforeEach } = require('node:test'), assert = require('node:assert'), xit = it.skip;",
    concurrent: (tests) => block("describe('together', { concurrency: true }, () => {", tests),
  },
  tap: {
    ...tapLike,
    script: 'tap -R tap checks/shop.js checks/other.js',
    head: "const t = require('tap');",
    concurrent: (tests) => block("t.test('together', { jobs: 2 }, async (t) => {\nt.jobs = 2;", tests),
    hooked: (hook, test) => block("t.test('hooked', async (t) => {", [`t.beforeEach(() => { ${hook} });`, test]),
    parents: 3,
  },
  tape: {
    ...tapLike,
    script: 'tape checks/shop.js checks/other.js',
    head: "const t = require('tape');",
    parents: 1,
  },
  mocha: {
    ...bdd,
    equal: (a, b) => `expect(${a}).to.equal(${b});`,
    deep: (a, b) => `expect(${a}).to.deep.equal(${b});`,
    script: 'mocha checks',
    head: "const { expect } = require('chai');",
    retried: (test) => block("describe('retried', function () {\nthis.retries(2);", test),
  },
  jasmine: {
    ...bdd,
    ...expecting,
    script: 'jasmine --config=jasmine.json checks/shop.js checks/other.js',
    files: { 'jasmine.json': '{ "env": { "forbidDuplicateNames": false } }' },
    head: '',
    isSoft: true,
  },
  jest: {
    ...bdd,
    ...expecting,
    script: "jest --testMatch '**/checks/*.js'",
    head: '',
    concurrent: (tests) => bdd.group('together', tests).replaceAll('it(', 'it.concurrent('),
    retried: (test) => `jest.retryTimes(1);\n${bdd.group('retried', test)}`,
  },
  vitest: {
    ...bdd,
    ...expecting,
    isModule: true,
    isSoft: true,
    deep: (a, b) => `expect.soft(${a}).toEqual(${b});`,
    script: 'vitest',
    files: { 'vitest.config.js': "export default { test: { include: ['checks/*.js'] } };" },
    head: "import { describe, it, expect, beforeEach } from 'vitest'; const xit = it.skip;",
    concurrent: (tests) => block("describe.concurrent('together', () => {", tests),
    retried: (test) => block("describe('retried', { retry: 2 }, () => {", test),
  },
  ava: {
    isModule: true,
    script: 'ava checks/shop.js checks/other.js',
    head: "import test from 'ava';",
    test: (name, body) => block(`test.serial('${name}', async (t) => {`, body),
    skip: (name) => `test.skip('${name}', () => {});`,
    // AVA refuses namesakes.
    group: (name, [a, b]) => `${a.replace("('", `('${name} > `)}\n${b.replace(/\('(\w+)/, `('${name} > $1 (2)`)}`,
    concurrent: (tests) => tests.join('\n').replaceAll("test.serial('", "test('together > "),
    equal: (a, b) => `t.is(${a}, ${b});`,
    deep: (a, b) => `t.deepEqual(${a}, ${b});`,
  },
};

/** The tests are in `checks/`, a name that no convention gives away. */
export function shopProject({ script, head, isModule, files }, shop, other) {
  const heads = [head, load(isModule, `{ ${NAMES} }`, '../lib/shop.js')];
  return withModules({
    'package.json': JSON.stringify({ type: isModule ? 'module' : 'commonjs', scripts: { test: script } }),
    'lib/shop.js': [...SHOP, isModule ? `export { ${NAMES} };` : `module.exports = { ${NAMES} };`],
    'test-utils/order.js': [`${isModule ? 'export const order' : 'exports.order'} = (price) => [price, 1];`],
    'checks/shop.js': [...heads, load(isModule, '{ order }', '../test-utils/order.js'), ...shop],
    'checks/other.js': [...heads, load(isModule, 'timers', '@sinonjs/fake-timers'), ...other],
    ...files,
  });
}

/** Every file of a project, with its content. tap keeps the results of each run, with or without whyslice. */
export function contentsOf(folder) {
  const entries = fs
    .readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !/^(node_modules|\.tap)$/.test(name));
  return Object.fromEntries(
    entries.map((entry) => {
      const file = path.join(folder, entry.name);
      return [entry.name, entry.isDirectory() ? contentsOf(file) : fs.readFileSync(file, 'utf8')];
    }),
  );
}
