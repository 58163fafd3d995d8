// The live explorer. Each request goes to a server that the test has started.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import t from 'tap';
import { browserFor, NEEDS_BROWSER } from './support/browser.js';
import { CLI, project, start, whyslice } from './support/project.js';
import { contentsOf } from './support/runners.js';
import { SLOW } from './support/thorough.js';

const open = browserFor(t);

async function explore(t, cwd, ...args) {
  const temporary = project({});
  const { child, ended } = start(cwd, [CLI, 'explore', ...args], { TMPDIR: temporary });
  t.teardown(() => child.kill());
  const url = new URL(String(await once(child.stdout, 'data')).trim());
  const own = { origin: url.origin, authorization: `Bearer ${url.searchParams.get('token')}` };

  async function ask(method, target, headers, body) {
    const request = http.request({ host: url.hostname, port: url.port, method, path: target, headers, agent: false });
    const [response] = await once(request.end(body), 'response');
    return { status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() };
  }
  const orderOf = (text, more) => JSON.stringify({ name: 'main.js', text, expected: '', forces: [], ...more });
  const run = async (text, more) => JSON.parse((await ask('POST', '/run', own, orderOf(text, more))).text);
  const stop = async () => (child.kill('SIGINT'), { ...(await ended), left: fs.readdirSync(temporary) });
  return { url, own, ask, orderOf, run, stop };
}

t.test('it answers only its own page', async (t) => {
  const { url, own, ask, orderOf, stop } = await explore(t, project({ 'main.js': 'let a = 1;' }), 'main.js');
  const statusOf = async (...args) => (await ask(...args)).status;
  const order = orderOf('let a = 2;');
  t.equal(url.hostname, '127.0.0.1');
  t.equal(await statusOf('GET', `/${url.search}`), 200);
  for (const search of ['', '?token=', `${url.search}x`, `?token=${'é'.repeat(32)}`])
    t.equal(await statusOf('GET', encodeURI(`/${search}`)), 401, search);
  t.equal(await statusOf('GET', `/${url.search}`, { host: `site.invalid:${url.port}` }), 403);
  t.equal(await statusOf('GET', `/main.js${url.search}`), 404);
  t.equal(await statusOf('POST', '/run', { origin: own.origin }, order), 401);
  t.equal(await statusOf('POST', '/run', { authorization: own.authorization }, order), 403);
  for (const origin of ['http://site.invalid', 'null', 'http://127.0.0.1'])
    t.equal(await statusOf('POST', '/run', { ...own, origin }, order), 403, origin);
  for (const body of ['{', 'null', orderOf(1), orderOf('', { name: '../main.js' }), orderOf('', { forces: [1] })])
    t.equal(await statusOf('POST', '/run', own, body), 400, body);
  const large = orderOf(' '.repeat(1 << 20));
  const keeping = { ...own, connection: 'keep-alive' };
  t.equal(await statusOf('POST', '/run', keeping, large), 413);
  t.equal(await statusOf('POST', '/run', { ...keeping, 'transfer-encoding': 'chunked' }, large), 413);
  t.equal(await statusOf('POST', '/run', own, order), 200);

  t.match(await whyslice(project({}), 'explore', '--port', url.port), { status: 2, stderr: /in use/ });
  const { status, left } = await stop();
  t.same({ status, left }, { status: 0, left: ['package.json'] }, 'Ctrl-C leaves nothing behind');
});

t.test("it stops runaway programs, and never writes the user's files", SLOW, async (t) => {
  const cwd = project({
    'main.js': '',
    'lib.js': 'module.exports = 7;',
    'data.txt': 'kept',
    'node_modules/dep/index.js': '',
  });
  const before = contentsOf(cwd);
  const { run } = await explore(t, cwd, 'main.js', '--timeout', '3');
  t.match(await run('for (;;);'), { problem: { code: 'runaway' } });
  t.match(await run('let n = 0; while (n < 1e7) n++;'), { problem: { code: 'too-large' } });
  t.match(await run('let a = ;'), { problem: { code: 'syntax-error', place: { line: 1 } } });
  const forced = await run('let n = 0; while (n < 3) n++;', { forces: ['main.js:1=true'] });
  t.match(forced.report.runs[1].verdict, { text: 'The program does not end.' });

  const targets = ['data.txt', 'node_modules/dep/index.js', path.join(cwd, 'data.txt')];
  const { report } = await run(`for (const file of ${JSON.stringify(targets)})
    try { require('fs').writeFileSync(file, ''); console.log(require('./lib.js')); } catch (error) { console.log(error.code); }`);
  t.equal(report.runs[0].output, '7\nEACCES\nEACCES\n');
  t.same(contentsOf(cwd), before);
  t.equal(fs.readFileSync(path.join(cwd, 'data.txt'), 'utf8'), 'kept');
});

t.test('forcing a branch, searching and editing, in a browser', NEEDS_BROWSER, async (t) => {
  const { url } = await explore(t, project({}));
  const page = await open(t, url.href);
  await page.see('h1', 'Why is frame 70');
  await page.getByLabel('Program to run').selectOption('6-omission.js');
  await page.see('.ending', 'The program fails.');
  t.same(await page.linesAfter('', 'never'), [6]);

  await page.button('Story').click();
  await page.see('.story', 'score > passMark');
  await page.button('The 1st evaluation of score > passMark was false').click();
  await page.see('.ending', 'The program succeeds.');
  t.same(await page.texts('[aria-label=Output]'), ['Ada\npass']);
  await page.see('.node', "result = 'pass'");
  await page.waitForURL(/forces=/);
  await page.reload();
  await page.see('.ending', 'The program succeeds.');
  await page.button('Click to set it free').click();
  await page.see('.ending', 'The program fails.');

  await page.button('Find critical predicates').click();
  await page.see('.found', 'The program succeeds if score > passMark at 6-omission.js:5 is true.');
  await page.see('.node.critical', 'score > passMark');

  const type = async (text) => {
    await page.getByRole('textbox', { name: 'Program', exact: true }).fill(text);
    await page.keyboard.press('Control+Enter');
  };
  await page.button('Edit').click();
  await page.getByLabel('What it should print').fill('');
  await type('const a = ;');
  await page.see('[role=alert]', 'at line 1');
  await type('const a = 6;\nconst b = 1;\nconsole.log(a * 7);');
  t.same(await page.linesAfter('Why is a * 7 42'), [1, 3]);
  await page.reload();
  await page.see('h1', 'Why is a * 7 42');
  await page.leave();
});
