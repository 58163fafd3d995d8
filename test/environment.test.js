// Commands that change the environment on the way to Node, and processes that whyslice must leave alone.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { lacksNode, nodeFolder } from './support/packages.js';
import { CLI, node, placesOf, project, shell, whyslice } from './support/project.js';

const LIB = ['exports.twice = (n) => {', '  return n * 3;', '};'];
const PERMISSION = parseInt(process.versions.node) < 22 ? '--experimental-permission' : '--permission';
const sliceOf = (cwd, ...command) => whyslice(cwd, 'slice', '--format', 'json', '--at', 'lib.js:2', '--', ...command);

t.test('a script that assigns NODE_OPTIONS keeps its flag, and its PATH', async (t) => {
  const cwd = project({
    'lib.js': LIB,
    'app.js': ["require('./lib.js').twice(2);", 'console.error(process.title, process.env.PATH);'],
  });
  const { stdout, stderr } = await sliceOf(cwd, 'sh', '-c', 'NODE_OPTIONS=--title=kept node app.js');
  t.ok(placesOf(JSON.parse(stdout)).includes('app.js:1'));
  t.equal(stderr, `kept ${process.env.PATH}\n`);
});

t.test('a child with an environment of its own is traced, and sees just that environment', async (t) => {
  const cwd = project({
    'lib.js': LIB,
    'child.js': ["require('./lib.js').twice(2);", 'console.log(JSON.stringify(process.env));'],
    'app.js': [
      "const { execFileSync, spawn } = require('node:child_process');",
      "execFileSync(process.execPath, ['child.js'], { env: { 'odd-name': '1' }, stdio: [0, 2, 2] });",
      "spawn(process.execPath, ['child.js'], { env: { NODE_OPTIONS: '--no-warnings' }, stdio: [0, 2, 2] });",
    ],
  });
  const { stdout, stderr } = await sliceOf(cwd, 'node', 'app.js');
  t.ok(placesOf(JSON.parse(stdout)).includes('child.js:1'));
  t.match(stderr, (await node(cwd, 'app.js')).stderr);
});

t.test('such a child counts for the test that started it', async (t) => {
  const cwd = project({
    'lib.js': LIB,
    'cli.js': ["console.log(require('./lib.js').twice(2));"],
    'test.js': [
      "const { test } = require('node:test'), assert = require('node:assert'), { execSync } = require('node:child_process');",
      "test('doubles', () => assert.equal(execSync('node cli.js', { env: { PATH: process.env.PATH } }), '4\\n'));",
      "test('idles', () => {});",
    ],
  });
  const { stdout } = await whyslice(
    cwd,
    'locate',
    '--technique',
    'ochiai',
    '--format',
    'json',
    '--',
    'node',
    'test.js',
  );
  const found = JSON.parse(stdout).rankings.combined.find(({ file, line }) => file === 'lib.js' && line === 2);
  t.has(found, { failed: 1, passed: 0 });
});

t.test('a process under the permission model runs untouched, and the message says why', async (t) => {
  const cwd = project({ 'app.js': "console.log('ran');" });
  const args = [PERMISSION, `--allow-fs-read=${cwd}`, 'app.js'];
  for (const command of [
    ['node', ...args],
    ['sh', '-c', `node ${args.join(' ')}`],
  ]) {
    t.match(await whyslice(cwd, 'run', '--', ...command), {
      stdout: 'ran',
      stderr: /cannot attach to a process under `node --permission`/,
    });
  }
});

t.test('so does a program on another runtime', async (t) => {
  const cwd = project({ bun: ['#!/bin/sh', 'exit 1'] });
  fs.chmodSync(path.join(cwd, 'bun'), 0o755);
  t.match(await shell(cwd, `PATH=$PWD:$PATH node '${CLI}' locate -- bun test`), {
    status: 2,
    stderr: /cannot attach to a program on Bun/,
  });
});

t.test('tracing does not make Node load the code behind `fetch`', { skip: lacksNode(22) }, async (t) => {
  const cwd = project({
    'app.js': [
      "const { size } = require('node:fs').statSync(__filename);",
      'console.error(process.moduleLoadList.filter((name) => name.includes("undici")), size > 0);',
    ],
  });
  const { stderr } = await whyslice(
    cwd,
    'slice',
    '--at',
    'app.js:2',
    '--',
    path.join(nodeFolder(22), 'node'),
    'app.js',
  );
  t.equal(stderr, '[] true\n');
});
