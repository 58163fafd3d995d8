// `explore --export`, and the playground that it writes, on a plain server.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { launch, NEEDS_BROWSER } from './support/browser.js';
import { engineIn, servePlayground } from './support/playground.js';
import { project, ROOT, whyslice } from './support/project.js';
import { serveFolder } from './support/static-server.js';
import { SLOW } from './support/thorough.js';
import { lacks } from './support/tools.js';

// tap's loader cannot resolve the imports of its ES modules.
const puppeteer = createRequire(import.meta.url)('puppeteer-core');
const FIREFOX = process.env.FIREFOX ?? '/usr/bin/firefox-esr';
const slowUnless = (skip) => (skip ? { skip } : SLOW);

function lesson(name) {
  const folder = path.join(ROOT, 'examples/lessons', name);
  return Object.fromEntries(
    fs.readdirSync(folder).map((file) => [file, fs.readFileSync(path.join(folder, file), 'utf8')]),
  );
}

t.test('an export replaces only what an export has written', SLOW, async (t) => {
  const cwd = project({ 'notes/index.html': 'mine', 'site/mine.txt': 'mine', 'own/sum.js': 'console.log(1 + 2);' });
  t.match(await whyslice(cwd, 'explore', '--export', 'notes'), { status: 2, stderr: /index.html is there already/ });
  t.same(fs.readdirSync(path.join(cwd, 'notes')), ['index.html']);
  t.match(await whyslice(cwd, 'explore', '--export', 'site/mine.txt'), { status: 2, stderr: /Cannot write/ });
  t.match(await whyslice(cwd, 'explore', '--export', 'site', '--lessons', 'none'), { status: 2, stderr: /none/ });
  t.match(await whyslice(cwd, 'explore', '--export', 'site'), { status: 0 });
  t.match(await whyslice(cwd, 'explore', '--export', 'site', '--lessons', 'own'), { status: 0 });
  t.equal(fs.readFileSync(path.join(cwd, 'site/mine.txt'), 'utf8'), 'mine');

  const texts = fs
    .readdirSync(path.join(cwd, 'site'))
    .map((name) => fs.readFileSync(path.join(cwd, 'site', name), 'latin1'));
  t.notOk(
    texts.some((text) => text.includes(ROOT)),
    'it holds no path of the machine that has built it',
  );
});

const TESTS = `const { describe, it, test, beforeEach } = require('node:test');
const assert = require('node:assert/strict');
let n;
describe('suite', () => {
  beforeEach(() => (n = 1));
  it('waits', async () => assert.equal(await new Promise((done) => setTimeout(done, 50, n)), 2));
  it.skip('is skipped', () => assert.fail());
  it('calls back', (t, done) => setTimeout(done, 5));
});
test('outer', (t) => t.test('inner', () => assert.ok(n > 5)));
test('throws later', () => new Promise(() => setTimeout(() => { throw new Error('late'); })));`;

const ORDER = `setTimeout(() => console.log('timer 20'), 20);
const started = Date.now();
const interval = setInterval(() => Date.now() - started >= 3000 ? clearInterval(interval) : console.log('second'), 1000);
clearTimeout(setTimeout(() => console.log('cleared')));
setTimeout(() => (console.log('timer 10'), process.nextTick(() => console.log('its tick'))), 10);
Promise.resolve().then(() => console.log('promise'));
process.nextTick(() => console.log('tick'));`;

/** It has no condition to count, so only the clock can stop it. */
const BUSY = 'const all = Array(1e5).fill(0);\nall.forEach(() => all.forEach(() => all.forEach(() => 0)));';

/** What must work in every browser. */
async function mainJobs(t, ask) {
  const run = async (files, changes) => {
    const { report, problem } = await ask(typeof files === 'string' ? { 'main.js': files } : files, changes);
    return problem ?? report;
  };
  const fare = `const assert = require('assert');\nlet fare = 5;\nfor (const age of [30, 12])\n  if (age < 12) fare -= 2;\nconsole.log({ fare });\nassert.equal(fare, 3);`;
  const failed = await run(fare);
  t.match(failed.runs, [{ verdict: { isGood: false }, output: /^{ fare: 5 }\n[^]*at .*main\.js:6:/ }]);
  t.ok(
    failed.story.entries.some(({ line }) => line === 4),
    'its story has the branch that was not taken',
  );
  t.match((await run(fare, { forces: ['main.js:4#2=true'] })).runs[1], {
    verdict: { isGood: true },
    output: '{ fare: 3 }\n',
  });
  t.match((await run(fare, { searches: true, seconds: 120 })).summary.at(-1), /Tried (\d) of \1 instances/);

  const { ranking } = await run(lesson('7-ranking'), { ranks: true, seconds: 120 });
  t.match(ranking, {
    rankings: { muse: [{ line: 2 }], ochiai: [{ line: 4 }] },
    fixes: [{ diff: /\+ {2}let max = x;/ }],
  });

  const crash = await run({
    'main.ts': 'enum A { x }\nconst f = (p: any): number =>\n  p.b.c;\nconsole.log(A[0]);\nf({});',
  });
  t.match(crash.runs[0].output, /^x\nTypeError: .*\n +at f \(main\.ts:3:/, 'TypeScript has its own lines');
  t.notMatch(crash.runs[0].output, '$$w', 'and an error its own words');

  const modules = {
    'main.mjs': "import { n } from './a.cjs';\nconst { m } = await import('./b.mjs');\nconsole.log(n + m);",
  };
  Object.assign(modules, {
    'a.cjs': 'exports.n = 1;',
    'b.mjs': 'export const m = await new Promise((done) => setTimeout(done, 9, 2));',
  });
  t.equal((await run(modules)).runs[0].output, '3\n');
  t.equal((await run(ORDER)).runs[0].output, 'tick\npromise\ntimer 10\nits tick\ntimer 20\nsecond\nsecond\n');
  t.match(
    (await run("Promise.reject(new Error('lost'));\nsetTimeout(() => console.log('later'));")).runs[0].output,
    /^Error: lost/,
  );

  const verdicts = (await run({ 'a.test.js': TESTS })).runs[0].output.match(/^[✓✗].*/gm);
  t.same(verdicts, ['✗ suite > waits', '✓ suite > calls back', '✗ outer > inner', '✗ throws later']);

  t.match(await run("console.log('start');\nlet i = 0;\nwhile (i !== 3) i += 2;"), {
    code: 'runaway',
    place: { line: 3 },
    help: 'start',
  });
  t.match(await run('setInterval(() => {}, 1000);'), { code: 'runaway', help: /timer/ });
  t.match(await run(BUSY), { code: 'runaway' });
  t.equal(
    (await run('console.log(Promise.resolve(1));')).runs[0].output,
    'Promise { <unknown> }\n',
    'and it goes on after those',
  );
}

const ODD_TESTS = `const { describe, it, test, before } = require('node:test');
const assert = require('node:assert');
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
test('forgets to wait', () => { console.log('DEBUG'); sleep(5).then(() => assert.equal(1, 2)); });
test('innocent', () => sleep(20));
test('slow', { timeout: 100 }, () => sleep(500));
describe('hooked', () => { before(() => { throw new Error('no'); }); it('inside', () => {}); });
describe('throws', () => { throw new Error('no'); });
test('last', () => {});`;

/** The slips that students make. */
async function slips(t, ask) {
  const run = async (files) => (await ask(typeof files === 'string' ? { 'my main.js': files } : files)).report.runs[0];
  const misspelt = await run('const price = 10;\nconsole.log("start");\nconst total = prise * 2;');
  t.match(misspelt.packed.findings, [{ line: 3 }], 'a misspelt name is blamed on its own line');
  const endless = await run('function fact(n) {\n  if (n === 0) return 1;\n  return n * fact(n - 1);\n}\nfact(-1);');
  t.match(endless.verdict.message, /call stack size|too much recursion/);
  const countdown = await run('let n = 10;\nconst timer = setInterval(() => --n || clearInterval(timer), 1000);');
  t.ok(countdown.verdict.isGood, 'a program may wait for longer than it may run');
  t.equal((await run('console.log(new Map([[1, 2]]).keys());')).output, '[Map Iterator] { <unknown> }\n');
  t.match(
    (await run({ 'main.js': "import { sum } from './sum.js';", 'sum.js': 'function sum() {}' })).output,
    /SyntaxError.*'\.\/sum\.js'.*'sum'/,
  );
  t.match((await run({ 'main.mjs': "\nimport fs from 'fs';" })).output, /Cannot find module 'fs'.*\n +at main\.mjs:2:/);
  const { output } = await run({ 'a.test.js': ODD_TESTS });
  t.same(output.match(/^[✓✗].*/gm), [
    '✓ forgets to wait',
    '✓ innocent',
    '✗ slow',
    '✗ hooked',
    '✗ throws',
    '✓ last',
    '✗ a.test.js',
  ]);
  t.match(output, /"forgets to wait" had ended[^]*Printed:\nDEBUG$/);
}

/** `other` is a second server of the test's own. */
async function isSandboxed(t, ask, site) {
  const other = await serveFolder(project({ 'a.js': '' }));
  t.teardown(other.close);
  const text = `console.log(typeof fetch, typeof indexedDB, typeof importScripts, typeof postMessage, typeof Worker);
for (const url of ${JSON.stringify([`${other.url}a.js`, `${site.url}a.js`])})
  new Function('url', 'return import(url)')(url).catch(() => {});
for (let i = 0; i < 20; i++) await import('./wait.mjs');`;
  // The event loop knows nothing of those two imports, so the later ones give them the time to get out.
  const { report } = await ask({ 'main.mjs': text, 'wait.mjs': '' });
  t.match(report.runs[0].output, /^(undefined ?){5}\n/);
  t.same([other.asked, site.asked.filter((name) => name === '/a.js')], [[], []], 'no request has left it');
}

t.test('in Chromium', slowUnless(NEEDS_BROWSER.skip), async (t) => {
  const site = await servePlayground();
  t.teardown(site.close);
  const browser = await launch();
  t.teardown(() => browser.close());
  const page = await browser.newPage();
  const requests = [];
  page.context().on('request', (request) => requests.push(request.url()));
  const ask = await engineIn(page, site.url);
  await page.locator('.row.in').first().waitFor();
  const sizes = [...new Set(site.asked)].map((name) => gzipSync(fs.readFileSync(path.join(site.folder, name))).length);
  t.ok(sizes.reduce((a, b) => a + b) < 3e6, 'the first slice needs under 3 MB of downloads');

  await t.test('Stop ends a run, and the next one works', async (t) => {
    const type = async (text) => {
      await page.getByRole('button', { name: 'Edit', exact: true }).click();
      await page.locator('.cm-content').fill(text);
      await page.getByRole('button', { name: 'Run', exact: true }).click();
    };
    await type(BUSY);
    await page.getByRole('button', { name: 'Stop' }).click();
    t.match(await page.getByRole('alert').innerText(), 'You have stopped the run');
    await type('const a = 2;\nconst b = 3;\nconsole.log(a);');
    await page.locator('h1', { hasText: 'Why is a 2' }).waitFor();
    t.same(await page.locator('.row.in').evaluateAll((rows) => rows.map((row) => row.dataset.line)), ['1', '3']);
    await page.locator('svg .node').first().waitFor();
  });
  await t.test('its main jobs', (t) => mainJobs(t, ask));
  await t.test('slips', (t) => slips(t, ask));
  await t.test('its sandbox', (t) => isSandboxed(t, ask, site));
  t.same(
    requests.filter((url) => !/^(blob|data):/.test(url) && !url.startsWith(site.url) && !url.endsWith('/a.js')),
    [],
  );
});

t.test('in Firefox', slowUnless(lacks(FIREFOX)), async (t) => {
  const site = await servePlayground();
  t.teardown(site.close);
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath: FIREFOX });
  t.teardown(() => browser.close());
  const page = await browser.newPage();
  const ask = await engineIn(page, site.url);
  await page.waitForSelector('svg .node');
  t.same(
    await page.$$eval('.row.in', (rows) => rows.map((row) => +row.dataset.line)),
    [1, 2, 4, 6, 7, 9],
    'it slices the first lesson, and draws that',
  );
  await t.test('its main jobs', (t) => mainJobs(t, ask));
  await t.test('slips', (t) => slips(t, ask));
  await t.test('its sandbox', (t) => isSandboxed(t, ask, site));
});
