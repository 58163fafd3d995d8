import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { CLI, placesOf, project, start } from './support/project.js';
import { withModules } from './support/runners.js';
import { SLOW } from './support/thorough.js';

const cwd = project({
  'main.mjs': [
    'import { rate } from "./rate.mjs";',
    'import { scale } from "./scale.mjs";',
    'const result = scale(rate);',
  ],
  'rate.mjs': 'export const rate = 3;',
  'scale.mjs': ['export function scale(n) {', '  return n * 2;', '}'],
});
const cache = path.join(project({}), 'cache');
const write = (name, text) => fs.writeFileSync(path.join(cwd, name), text);
const entries = () => fs.readdirSync(cache).filter((name) => /^[\da-f]{64}$/.test(name));
const inodes = () => entries().map((name) => fs.statSync(path.join(cache, name)).ino);
const run = (...args) => start(cwd, [CLI, ...args], { WHYSLICE_CACHE: cache }).ended;

async function answer() {
  const data = JSON.parse((await run('slice', 'main.mjs', '--at', 'main.mjs:3:result', '--format', 'json')).stdout);
  return [data.criteria[0].value, ...placesOf(data)].join(' ');
}
const FIRST = '6 main.mjs:3 rate.mjs:1 scale.mjs:1 scale.mjs:2';

t.test('runs at once fill it, and a later one finds all there', async (t) => {
  t.same(await Promise.all([answer(), answer(), answer()]), [FIRST, FIRST, FIRST]);
  const before = inodes();
  t.equal(before.length, 3);
  t.equal(await answer(), FIRST);
  t.same(inodes(), before);
  t.equal(fs.statSync(cache).mode & 0o777, 0o700);
});

t.test('an entry still fits when the sites before it have moved', async (t) => {
  write('rate.mjs', 'const base = [1, 2].length;\nexport const rate = base + 2;');
  t.equal(await answer(), '8 main.mjs:3 rate.mjs:1 rate.mjs:2 scale.mjs:1 scale.mjs:2');
  t.equal(entries().length, 4);
});

t.test('a damaged entry is made again', async (t) => {
  for (const file of entries().map((name) => path.join(cache, name)))
    fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replace('(2)', '(9)').slice(0, -1), 'latin1');
  t.match(await answer(), /^8 /);
});

t.test('an import that leads elsewhere is followed', async (t) => {
  fs.renameSync(path.join(cwd, 'rate.mjs'), path.join(cwd, 'moved.mjs'));
  fs.symlinkSync('moved.mjs', path.join(cwd, 'rate.mjs'));
  t.match(await answer(), 'moved.mjs:2');
});

t.test('modes do not mix', async (t) => {
  write('say.cjs', 'const f = (a) => a || 1; console.log(String(f));');
  for (const mode of ['coverage', 'switch', 'trace', 'coverage', 'switch'])
    t.match(await run('run', 'say.cjs', '--mode', mode), { status: 0, stdout: /^\(a\) => a \|\| 1\n$/ });
});

t.test('a folder that others can write to is not used', async (t) => {
  for (const name of entries()) fs.rmSync(path.join(cache, name));
  fs.chmodSync(cache, 0o777);
  t.match(await answer(), /^8 /);
  t.same(entries(), []);
});

t.test('what Jest compiles', SLOW, async (t) => {
  const [theirs, ours] = [project({}), path.join(project({}), 'cache')];
  const log = path.join(project({}), 'compiled');
  const cwd = withModules({
    'package.json': JSON.stringify({ jest: { cacheDirectory: theirs, transform: { 'fee\\.js$': './compiler.js' } } }),
    // Its key takes no notice of the text, as if it were made from the file on disk.
    'compiler.js': [
      "exports.getCacheKey = () => 'same';",
      `exports.process = (code) => (require('fs').appendFileSync(${JSON.stringify(log)}, '.'), { code });`,
    ],
    'fee.js': ['const unused = 1;', 'exports.fee = 2;'],
    'fee.test.js': "test('fee', () => expect(require('./fee').fee).toBe(3));",
  });
  async function slice() {
    fs.writeFileSync(log, '');
    const args = [CLI, 'slice', '--format', 'json', '--', process.execPath, 'node_modules/jest/bin/jest.js'];
    const { stdout } = await start(cwd, args, { WHYSLICE_CACHE: ours }).ended;
    const places = placesOf(JSON.parse(stdout)).filter((place) => place.startsWith('fee.js'));
    return { places, compiled: fs.readFileSync(log, 'utf8').length };
  }
  t.same(await slice(), { places: ['fee.js:2'], compiled: 2 });
  t.same(await slice(), { places: ['fee.js:2'], compiled: 0 }, 'is kept');
  t.same(fs.readdirSync(theirs), ['package.json'], "stays out of the user's cache");

  fs.writeFileSync(path.join(cwd, 'fee.js'), 'exports.fee = 2;\nconst unused = 1;\n');
  t.same(await slice(), { places: ['fee.js:1'], compiled: 2 }, 'goes by the instrumented text');
  fs.rmSync(theirs, { recursive: true });
  t.match(await slice(), { compiled: 2 }, "is cleared with the user's cache");
});

t.test('what Vitest compiles', SLOW, async (t) => {
  const ours = path.join(project({}), 'cache');
  const config = (rate) =>
    `export default { plugins: [{ name: 'rate', transform: (code) => code.replaceAll("123456", "${rate}") }] };`;
  const cwd = withModules({
    'vitest.config.mjs': config(400400),
    'fee.ts': ['export const unused = 1;', 'export const fee: number = 123456;'],
    'fee.test.ts': [
      "import { expect, test } from 'vitest';",
      "import { fee } from './fee.ts';",
      "test('fee', () => expect(fee).toBe(3));",
    ],
  });
  async function slice() {
    const args = [CLI, 'slice', '--format', 'json', '--', process.execPath, 'node_modules/vitest/vitest.mjs'];
    const data = JSON.parse((await start(cwd, args, { WHYSLICE_CACHE: ours }).ended).stdout);
    return [data.criteria[0].value, ...placesOf(data)].join(' ');
  }
  t.equal(await slice(), '400400 fee.test.ts:3 fee.ts:2');
  const kept = fs
    .readdirSync(ours)
    .map((name) => path.join(ours, name))
    .filter((file) => /^\{"code":.*400400/.test(fs.readFileSync(file, 'utf8')));
  t.equal(kept.length, 2, 'with counters, and traced');
  for (const file of kept) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll('400400', '500500'));
  t.equal(await slice(), '500500 fee.test.ts:3 fee.ts:2', 'is taken from the cache');
  fs.writeFileSync(path.join(cwd, 'vitest.config.mjs'), config(600600));
  t.equal(await slice(), '600600 fee.test.ts:3 fee.ts:2', 'goes by what the plug-ins have made');
  fs.writeFileSync(path.join(cwd, 'vitest.config.mjs'), config(400400));
  for (const file of kept) fs.truncateSync(file, 20);
  t.equal(await slice(), '400400 fee.test.ts:3 fee.ts:2', 'is made again if it is damaged');
});

t.test('what esbuild compiles for Vitest', SLOW, async (t) => {
  const ours = path.join(project({}), 'cache');
  const cwd = withModules({
    // It does what Vite did up to version 7.
    'vitest.config.mjs': [
      "import { transform } from 'esbuild';",
      "const options = { loader: 'ts', sourcemap: true, define: { RATE: process.env.RATE } };",
      "const compile = (code, id) => (id.endsWith('fee.ts') ? transform(code, options) : null);",
      "export default { test: { globals: true }, plugins: [{ name: 'rate', enforce: 'pre', transform: compile }] };",
    ],
    'fee.ts': 'export const fee: number = RATE;',
    'fee.test.ts': ["import { fee } from './fee.ts';", "test('fee', () => expect(fee).toBe(3));"],
  });
  async function valueWith(RATE) {
    const args = [CLI, 'slice', '--format', 'json', '--', process.execPath, 'node_modules/vitest/vitest.mjs'];
    return JSON.parse((await start(cwd, args, { WHYSLICE_CACHE: ours, RATE }).ended).stdout).criteria[0].value;
  }
  t.equal(await valueWith('400400'), '400400');
  const kept = fs
    .readdirSync(ours)
    .map((name) => path.join(ours, name))
    .filter((file) => /^\{"warnings":.*400400/.test(fs.readFileSync(file, 'utf8')));
  t.equal(kept.length, 2, 'with counters, and traced');
  for (const file of kept) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll('400400', '500500'));
  t.equal(await valueWith('400400'), '500500', 'is taken from the cache');
  t.equal(await valueWith('600600'), '600600', 'goes by the options');
});
