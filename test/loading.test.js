import { once } from 'node:events';
import { transformSync } from 'esbuild';
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { slice } from '../dist/index.js';
import { CLI, linesOf, node, placesOf, project, start, whyslice } from './support/project.js';

const sliceOf = (files, options) => slice({ cwd: project(files), output: 'ignore', strict: true, ...options });

for (const type of ['commonjs', 'module']) {
  t.test(`TypeScript imports in a ${type} package`, async (t) => {
    const files = {
      'package.json': JSON.stringify({ type }),
      'tsconfig.json': '{ /* comment */ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }',
      'lib/rates.ts': ['export const rate: number = 2;', 'export const unused = 3;'],
      'lib/index.ts': ['export * from "./rates.js";', 'export default 10;'],
      'app.ts': ['import base from "./lib";', 'import * as lib from "@lib/index";', 'const total = base * lib.rate;'],
    };
    const result = await sliceOf(files, { program: 'app.ts', at: 'app.ts:3:total' });
    t.match(result.criteria, [{ value: '20' }]);
    t.same(placesOf(result), ['app.ts:3', 'lib/index.ts:2', 'lib/rates.ts:1']);
  });
}

t.test('an .mts entry with top-level await imports CommonJS', async (t) => {
  const files = {
    'rates.cjs': ['exports.rate = 2;', 'exports.unused = 3;'],
    'app.mts': ['const { rate } = await import("./rates.cjs");', 'const total: number = rate * 2;'],
  };
  t.same(placesOf(await sliceOf(files, { program: 'app.mts', at: 'app.mts:2' })), [
    'app.mts:1',
    'app.mts:2',
    'rates.cjs:1',
  ]);
});

t.test('the imports of an ES module that is required', async (t) => {
  const files = {
    'rates.mjs': ['export const rate = 2;', 'export const unused = 3;'],
    'total.mjs': [
      'import { readFileSync } from "node:fs";',
      'import { rate } from "./rates.mjs";',
      'export const total = rate + readFileSync(new URL("./rates.mjs", import.meta.url)).length;',
    ],
    'app.cjs': ['const { total } = require("./total.mjs");'],
  };
  const result = await sliceOf(files, { program: 'app.cjs', at: 'app.cjs:1:total' });
  t.match(result.criteria, [{ value: '50' }], 'and the program still reads its own text');
  t.same(placesOf(result), ['app.cjs:1', 'rates.mjs:1', 'total.mjs:3']);
});

for (const [how, rates, files] of [
  ['an ES module', './rates.mjs', { 'rates.mjs': ['export const rate = 2;', 'export const unused = 3;'] }],
  ['TypeScript', './rates.ts', { 'rates.ts': ['export const rate: number = 2;', 'export const unused = 3;'] }],
]) {
  t.test(`a test that imports ${how}, and reads it`, async (t) => {
    const test = [
      'import assert from "node:assert";',
      'import fs from "node:fs/promises";',
      'import test from "node:test";',
      `import { rate } from "${rates}";`,
      'test("rate", async () => {',
      `  const text = await fs.readFile(new URL("${rates}", import.meta.url), "utf8");`,
      '  if (text.split("\\n")[1] === "export const unused = 3;") assert.equal(rate, 3);',
      '});',
    ];
    const command = [process.execPath, '--test', 'rates.test.mjs'];
    const result = await sliceOf({ ...files, 'rates.test.mjs': test }, { command });
    t.same(
      placesOf(result).filter((place) => !place.includes('.test.')),
      [`${rates.slice(2)}:1`],
    );
  });
}

t.test('source-map-support and tap can copy a frame', async (t) => {
  const source = [
    'Error.prepareStackTrace = (_, [frame]) => [frame.constructor.name, Object.getOwnPropertyNames(Object.getPrototypeOf(frame)).includes("isNative")];',
    'console.log(new Error().stack);',
  ];
  const cwd = project({ 'app.js': source });
  t.equal((await whyslice(cwd, 'run', 'app.js')).stdout, (await node(cwd, 'app.js')).stdout);
});

t.test('JSX', async (t) => {
  const source = [
    '/** @jsx h */',
    'const h = (tag: string, props: object, ...children: unknown[]) => ({ tag, props, children });',
    'const name = "Ada";',
    'const unused = 1;',
    'const view = <p title={name.length}>Hi <b>{name}</b></p>;',
  ];
  const result = await sliceOf({ 'app.tsx': source }, { program: 'app.tsx', at: 'app.tsx:5:view' });
  t.match(result.criteria, [{ value: /tag: "p", props: { title: 3 }/ }]);
  t.same(linesOf(result), [2, 3, 5]);
});

t.test('npm start, its children and their threads', async (t) => {
  const files = {
    'package.json': JSON.stringify({ scripts: { start: 'node parent.js' } }),
    'parent.js': ['require("child_process").fork("child.js");'],
    'child.js': ['const { Worker } = require("worker_threads");', 'const file = "./thread.mjs";', 'new Worker(file);'],
    'thread.mjs': ['const a = 1;', 'const b = 2;', 'const c = a + 1;'],
  };
  const result = await sliceOf(files, { command: ['npm', 'start'], at: ['child.js:3:file', 'thread.mjs:3:c'] });
  t.match(result.criteria, [{ process: 2 }, { process: 3, value: '2' }]);
  t.same(placesOf(result), ['child.js:2', 'child.js:3', 'thread.mjs:1', 'thread.mjs:3']);
});

t.test(
  'a package is folded, approximated if it is excluded, and traced with its lines if it is included',
  async (t) => {
    const files = {
      'node_modules/twice/index.js': ['module.exports = (box) => {', '  box.n *= 2;', '};'],
      'app.js': ['const twice = require("twice");', 'const box = { n: 1 };', 'twice(box);', 'const n = box.n;'],
    };
    const options = { program: 'app.js', at: 'app.js:4:n' };
    const folded = await sliceOf(files, options);
    t.same([linesOf(folded), folded.approximate], [[1, 2, 3, 4], []]);
    const guessed = await sliceOf(files, { ...options, exclude: ['node_modules'] });
    t.same(linesOf(guessed), [1, 2, 3, 4]);
    t.same(guessed.approximate, [{ file: 'app.js', line: 3, name: 'twice' }]);
    const included = await sliceOf(files, { ...options, include: ['node_modules/twice'] });
    t.ok(placesOf(included).includes('node_modules/twice/index.js:2'));
    t.same(included.approximate, []);
    const excluded = await sliceOf(files, {
      ...options,
      include: ['node_modules/**', 'typo'],
      exclude: ['**/index.js'],
    });
    t.same(excluded.lines, guessed.lines);
    t.match(excluded.warnings, [{ code: 'nothing-included' }, { message: /typo/ }]);
  },
);

t.test('links, a pnpm workspace, tabs and odd paths give the answer of a plain project', async (t) => {
  const library = ['exports.double = (n) => {', '  const unused = 1;', '  return 2 * n;', '};'];
  const main = ['const { double } = require("lib");', 'const result = double(4);'];
  const cwd = project({
    'pnpm-workspace.yaml': 'packages: ["päck ages/*"]',
    'päck ages/lib/index.js': `\ufeff${library.join('\r\n').replaceAll('  ', '\t')}`,
    'päck ages/app/main.js': main,
    'päck ages/app/package.json': '{}',
  });
  const app = path.join(cwd, 'päck ages/app');
  fs.mkdirSync(path.join(app, 'node_modules'));
  fs.symlinkSync('../../lib', path.join(app, 'node_modules/lib'));
  fs.symlinkSync('main.js', path.join(app, 'linked.js'));
  const door = path.join(project({}), '日本 語');
  fs.symlinkSync(app, door);
  const result = await slice({ cwd: door, program: 'linked.js', at: 'linked.js:2:result', output: 'ignore' });
  t.same(placesOf(result), ['../lib/index.js:1', '../lib/index.js:3', 'main.js:1', 'main.js:2']);
  t.same(result.approximate, []);
});

t.test('files as people save them', async (t) => {
  const lines = ['#!/usr/bin/env node', 'const é = "😀";', 'const b = 2;', 'const c = `${é}', '`.length;'];
  for (const text of [lines.join('\n'), `${lines.join('\r\n')}\r\n\r\n`, `\ufeff${lines.with(0, '').join('\r\n')}`]) {
    const result = await sliceOf({ 'my app (1).js': text }, { program: 'my app (1).js', at: 'my app (1).js:4:c' });
    t.match(result.criteria, [{ value: '3' }]);
    t.same(linesOf(result), [2, 4, 5]);
  }
});

t.test('a crash is reported as Node reports it', async (t) => {
  const cwd = project({ 'app.js': ['function fail(user) {', '  return user.name.first;', '}', 'fail({});'] });
  const ownPart = ({ stderr, status }) => [status, stderr.split('\n').filter((line) => !line.includes('node:'))];
  t.same(ownPart(await whyslice(cwd, 'run', 'app.js')), ownPart(await node(cwd, 'app.js')));
});

t.test("a built file's source map, and a formatter of the program's, see the original positions", async (t) => {
  const source = [
    'const made = (n: number): Error => {',
    '  return [n].map(() => new Error("here"))[0];',
    '};',
    'console.log(made(1).stack.split("\\n").slice(0, 4).join());',
    'Error.prepareStackTrace = (_, frames) => frames.slice(0, 3).map((frame) => frame.getColumnNumber());',
    'console.log(made(1).stack);',
  ];
  const built = transformSync(source.join('\n'), { loader: 'ts', sourcemap: 'inline', sourcefile: 'app.ts' }).code;
  const cwd = project({ 'app.js': built });
  const { stdout } = await node(cwd, '--enable-source-maps', 'app.js');
  t.match(stdout, 'app.ts:2:24');
  t.equal((await whyslice(cwd, 'run', '--', process.execPath, '--enable-source-maps', 'app.js')).stdout, stdout);
});

t.test('process.exit keeps the recording', async (t) => {
  const files = {
    'app.js': ['const a = 1;', 'process.on("exit", () => {', '  const b = a + 1;', '  process.exit(4);', '});'],
  };
  t.same(linesOf(await sliceOf(files, { program: 'app.js', at: 'app.js:3:b' })), [1, 2, 3]);
});

for (const waiting of ['setInterval(() => {}, 1000);', 'for (;;);']) {
  t.test(`Ctrl-C keeps the recording, during ${waiting}`, async (t) => {
    const cwd = project({ 'app.js': ['const a = 1;', 'const b = a + 1;', 'console.log("ready");', waiting] });
    const { child, ended } = start(cwd, [CLI, 'slice', 'app.js', '--at', 'app.js:2:b', '--format', 'json']);
    await once(child.stderr, 'data');
    child.kill('SIGINT');
    const { status, stdout, stderr } = await ended;
    t.equal(status, 0);
    t.same(linesOf(JSON.parse(stdout)), [1, 2]);
    t.match(stderr, /stopped by SIGINT/);
  });
}

t.test('a full disk stops the recording, not the program', { skip: process.platform !== 'linux' }, async (t) => {
  const source = [
    'let sum = 0;',
    'try { for (let i = 0; i < 3e6; i++) sum += i; } catch { sum = -1; }',
    'console.log(sum);',
  ];
  const limited = 'trap "" XFSZ; ulimit -f 2048; exec "$0" app.js';
  const { stdout, stderr } = await whyslice(
    project({ 'app.js': source }),
    'run',
    '--out',
    'app.trace',
    '--',
    'sh',
    '-c',
    limited,
    process.execPath,
  );
  t.equal(stdout, '4499998500000\n');
  t.match(stderr, /Recording stopped early/);
});
