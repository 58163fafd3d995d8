// No trace, answer or report keeps the value of an environment variable that the program does not name.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import t from 'tap';
import { CLI, project, ROOT, start } from './support/project.js';
import { SLOW } from './support/thorough.js';

const ENV = {
  SHOP_URL: 'https://shop.example/api',
  A_TOKEN: 'tok_unread_456',
  A_PIN: 'zq7x',
  A_KEY: 'first_unread_line\nsecond_"unread"_line',
  A_LONG: 'unread'.repeat(100),
};
const leaksIn = (text) => text.match(/.{0,30}(unread|zq7x).{0,10}/g) ?? [];

const whyslice = (cwd, ...args) => start(cwd, [CLI, ...args], ENV).ended;
/** A trace has its strings in UTF-16. */
const textOf = (bytes) => bytes.toString('latin1').replaceAll('\0', '');
const read = (cwd, name) => fs.readFileSync(path.join(cwd, name));
const modeOf = (cwd, name) => fs.statSync(path.join(cwd, name)).mode & 0o777;
const valuesIn = ({ stdout }) => JSON.parse(stdout).criteria.map(({ value }) => value);

/** A page has its report as gzipped base64, and in that the texts of its runs as base64. */
function contentsOfPage(html) {
  const packed = /H4sI[\w+/=]+/.exec(html)[0];
  const json = zlib.gunzipSync(Buffer.from(packed, 'base64')).toString();
  const streams = JSON.parse(json).runs.flatMap((run) => run.packed.streams);
  return json + streams.map(({ text }) => textOf(Buffer.from(text, 'base64'))).join();
}

const EVERY_WAY = [
  '// Nothing here reads process.env.A_TOKEN.',
  "const { spawnSync } = require('node:child_process');",
  'const env = process.env;',
  'const config = { nested: { ...env, mine: 1 } };',
  'const { SHOP_URL, ...rest } = env;',
  'const copy = Object.assign({}, env);',
  'const texts = [JSON.stringify(env), require("node:util").inspect(env), "x".repeat(250) + JSON.stringify(env)];',
  'const printed = spawnSync(process.execPath, ["-p", "process.env"], { env: { ...env }, encoding: "utf8" });',
  'const whole = [process, structuredClone(copy), new Map(Object.entries(rest)), Object.values(env).join()];',
  'for (const name in env) copy[name] = `${name}=${env[name]}`;',
  'for (const [name, value] of Object.entries(env)) ("x".repeat(250) + " " + value).length;',
  'console.log(Object.values(env));',
  'throw new Error(JSON.stringify(env));',
];

t.test('by whatever way the environment is copied', async (t) => {
  const cwd = project({ 'app.js': EVERY_WAY, 'old.html': '' });
  await whyslice(cwd, 'run', 'app.js', '--out', 'a.trace');
  t.strictSame(leaksIn(textOf(read(cwd, 'a.trace'))), []);
  const at = ['--at', 'app.js:4:config', '--at', 'app.js:5:SHOP_URL'];
  t.strictSame(valuesIn(await whyslice(cwd, 'slice', '--trace', 'a.trace', ...at, '--format', 'json')), [
    `{ nested: { SHOP_URL: "${ENV.SHOP_URL}", mine: 1, … } }`,
    `"${ENV.SHOP_URL}"`,
  ]);

  const cache = path.join(project({}), 'cache');
  await start(cwd, [CLI, 'slice', 'app.js', '--test', 'app.js'], { ...ENV, WHYSLICE_CACHE: cache }).ended;
  const last = fs.readdirSync(cache).find((name) => name.startsWith('last-'));
  t.match(textOf(read(cache, last)), ENV.SHOP_URL);
  t.strictSame(leaksIn(textOf(read(cache, last))), [], 'nor does the last recording');

  fs.chmodSync(path.join(cwd, 'old.html'), 0o644);
  await whyslice(cwd, 'slice', 'app.js', '-o', 'old.html');
  t.match(contentsOfPage(read(cwd, 'old.html')), ENV.SHOP_URL);
  t.strictSame(leaksIn(contentsOfPage(read(cwd, 'old.html'))), []);
  await whyslice(cwd, 'slice', 'app.js', '--at', 'app.js:9:whole', '--value-budget', '0', '-o', 'new.json');
  t.strictSame(leaksIn(textOf(read(cwd, 'new.json'))), []);
  t.strictSame(
    ['a.trace', 'old.html', 'new.json'].map((name) => modeOf(cwd, name)),
    [0o600, 0o600, 0o600],
  );
});

t.test('a variable that a package sets, and names that the program hands on or puts together', async (t) => {
  const cwd = project({
    'node_modules/settings/index.js': [
      "exports.load = () => ({ parsed: { LATE: (process.env.LATE = 'late_un' + 'read_value') } });",
      "process.env.SHOP_OWNER = 'ada@' + 'shop.example';",
      'exports.get = (name) => process.env[name];',
    ],
    'app.js': [
      "const settings = require('settings');",
      'const loaded = settings.load();',
      "const owner = settings.get('SHOP_OWNER');",
      "const url = process.env['SHOP_' + 'url'.toUpperCase()];",
    ],
  });
  await whyslice(cwd, 'run', 'app.js', '--out', 'a.trace');
  t.strictSame(leaksIn(textOf(read(cwd, 'a.trace'))), []);
  const at = ['2:loaded', '3:owner', '4:url'].flatMap((place) => ['--at', `app.js:${place}`]);
  t.strictSame(valuesIn(await whyslice(cwd, 'slice', '--trace', 'a.trace', ...at, '--format', 'json')), [
    '{ parsed: { … } }',
    '"ada@shop.example"',
    `"${ENV.SHOP_URL}"`,
  ]);
});

t.test('the address of a request that the program serves', async (t) => {
  const cwd = project({
    'node_modules/settings/index.js': 'exports.token = process.env.A_TOKEN;',
    'app.js': [
      "const server = require('node:http').createServer((request, response) => response.end('ok'));",
      "server.listen(0, '127.0.0.1', async () => {",
      "  await fetch(`http://127.0.0.1:${server.address().port}/hook?key=${require('settings').token}`);",
      '  server.close().closeAllConnections();',
      '});',
    ],
  });
  await whyslice(cwd, 'run', 'app.js', '--out', 'a.trace');
  t.match(textOf(read(cwd, 'a.trace')), 'GET /hook?key=[redacted]');
  t.strictSame(leaksIn(textOf(read(cwd, 'a.trace'))), []);
});

t.test('what a forced run prints', SLOW, async (t) => {
  const cwd = project({ 'app.js': ['const isVerbose = false;', 'if (isVerbose) console.log(process.env);'] });
  const forced = ['switch', 'app.js', '--force', 'app.js:2=true'];
  const { stdout } = await whyslice(cwd, ...forced, '--format', 'json');
  t.match(stdout, "A_TOKEN: '[redacted]'");
  t.strictSame(leaksIn(stdout), []);
  await whyslice(cwd, ...forced, '-o', 'a.html');
  t.strictSame(leaksIn(contentsOfPage(read(cwd, 'a.html'))), []);
});

const RUNNERS = [
  {
    name: 'node:test',
    command: ['node', '--test'],
    head: "const { test } = require('node:test'); const same = require('node:assert').deepStrictEqual;",
  },
  { name: 'Jest', command: ['npx', 'jest'], head: 'const same = (a, b) => expect(a).toEqual(b);', ...SLOW },
  {
    name: 'Vitest',
    command: ['npx', 'vitest', 'run', '--globals'],
    head: 'const same = (a, b) => expect(a).toEqual(b); Object.values(import.meta.env).map((each) => each);',
    ...SLOW,
  },
];

for (const { name, command, head, skip } of RUNNERS) {
  t.test(`a failure that prints the environment, under ${name}`, { skip }, async (t) => {
    const cwd = project({
      'config.js': ['exports.load = () => ({ ...process.env, url: process.env.SHOP_URL });'],
      'config.test.js': [head, "test('loads', () => same(require('./config.js').load(), { url: '' }));"],
    });
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(cwd, 'node_modules'));
    await whyslice(cwd, 'run', '--out', 'a.trace', '--', ...command);
    t.match(textOf(read(cwd, 'a.trace')), ENV.SHOP_URL);
    t.strictSame(leaksIn(textOf(read(cwd, 'a.trace'))), []);
    await whyslice(cwd, 'locate', '--technique', 'ochiai', '-o', 'a.html', '--', ...command);
    t.match(contentsOfPage(read(cwd, 'a.html')), 'loads');
    t.strictSame(leaksIn(contentsOfPage(read(cwd, 'a.html'))), []);
  });
}
