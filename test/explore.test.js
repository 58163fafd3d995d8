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
  t.match(await run('console.log(7); for (;;);'), { problem: { code: 'runaway', help: 'It had printed "7\\n"' } });
  t.match(await run('let n = 0; while (n < 1e7) n++;'), { problem: { code: 'too-large' } });
  t.match(await run('let a = ;'), { problem: { code: 'syntax-error', place: { line: 1 } } });
  const forced = await run('let n = 0; while (n < 3) n++;', { forces: ['main.js:1=true'] });
  t.match(forced, { problem: { code: 'runaway', message: 'With that outcome forced' } });

  const targets = ['data.txt', 'node_modules/dep/index.js', path.join(cwd, 'data.txt')];
  const { report } = await run(`for (const file of ${JSON.stringify(targets)})
    try { require('fs').writeFileSync(file, ''); console.log(require('./lib.js')); } catch (error) { console.log(error.code); }`);
  t.equal(report.runs[0].output, '7\nEACCES\nEACCES\n');
  t.same(contentsOf(cwd), before);
  t.equal(fs.readFileSync(path.join(cwd, 'data.txt'), 'utf8'), 'kept');
});

t.test('forcing a branch, searching and editing, in a browser', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const { url } = await explore(t, project({}));
  const page = await open(t, url.href);
  await page.see('h1', 'Why is glass 144');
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

  await page.button(/^Share$/).click();
  await page.see('dialog', 'It leaves out the token');
  await page.locator('button:enabled', { hasText: 'Copy the link' }).waitFor();
  const link = await page.getByLabel('Link', { exact: true }).inputValue();
  t.notMatch(link, url.searchParams.get('token'));
  await page.getByLabel('Open a link').fill(link);
  await page.keyboard.press('Enter');
  await page.see('.notices', 'The code would run on this computer as you');
  await page.button(/^Run$/).click();
  await page.see('.ending', 'The program fails.');

  await page.button('Find critical predicates').click();
  await page.see('.found', 'The program succeeds if score > passMark at 6-omission.js:5 is true.');
  await page.see('.node.critical', 'score > passMark');

  const type = async (text) => {
    await page.getByRole('textbox', { name: 'Program', exact: true }).fill(text);
    await page.keyboard.press('Control+Enter');
  };
  await page.getByLabel('Program to run').selectOption('6-omission.js');
  await page.see('.lesson', 'Omissions');
  await idle(page);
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

const editorOf = (page) => page.getByRole('textbox', { name: 'Program', exact: true });
const idle = (page) => page.locator('.toolbar[aria-busy=false]').waitFor();

async function runText(page, text) {
  await page.button('Edit').click();
  await editorOf(page).fill(text);
  await page.keyboard.press('Control+Enter');
}

t.test('no edit is lost, and no answer is of other code', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const cwd = project({
    'main.js': ["const rate = require('./rate.js');", 'console.log(rate * 2);'],
    'rate.js': 'module.exports = 1;',
  });
  const { url } = await explore(t, cwd, 'main.js');
  const page = await open(t, url.href);
  await page.see('h1', 'Why is rate * 2 2');
  fs.writeFileSync(path.join(cwd, 'rate.js'), 'module.exports = 4;');
  await page.button(/^Run$/).click();
  await page.see('h1', 'Why is rate * 2 8');

  await page.value(2, 'rate').click();
  await page.button('Edit').click();
  await editorOf(page).press('Control+Home');
  await page.keyboard.insertText('const first = 1;\n');
  await page.button(/^Slice$/).click();
  fs.writeFileSync(path.join(cwd, 'main.js'), 'console.log(99);');
  await page.reload();
  await page.see('h1', 'Why is rate * 2 8 at main.js:3');
  await page.see('.notices', 'main.js has changed on disk');

  await page.button('Edit').click();
  await editorOf(page).press('Control+z');
  t.notMatch(await editorOf(page).innerText(), 'first', 'the undo history outlasts a run and a reload');
  await page.button('Reset').click();
  t.equal(await editorOf(page).innerText(), 'console.log(99);');
  await editorOf(page).press('Control+z');
  t.match(await editorOf(page).innerText(), 'rate * 2', 'Reset can be undone');

  await runText(page, 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);');
  await page.see('.toolbar', 'Running');
  await page.keyboard.type('// 2');
  await idle(page);
  t.match(await editorOf(page).innerText(), /\/\/ 2$/, 'whoever types during a run stays in the editor');

  await page.getByLabel('Program to run').selectOption('6-omission.js');
  await page.see('h1', /^Why does 6-omission.js:9 fail\? Line 2 of the output is "fail", not "pass"$/);
  await page.getByLabel('Program to run').selectOption({ label: 'New program' });
  await page.see('.tabs', 'new-program.js');
  t.equal(await page.getByLabel('What it should print').inputValue(), '');
  await page.leave();
});

t.test('forces, searches and programs that do not end', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const { url, run } = await explore(t, project({ 'main.js': '' }), 'main.js', '--timeout', '600');
  const page = await open(t, url.href);
  await idle(page);
  await runText(page, 'for (;;);');
  await page.button('Stop').click();
  await page.see('[role=alert]', 'You have stopped the run');

  await runText(
    page,
    "let n = 0;\nwhile (n !== 3) n++;\nif (n > 0 && n > 5) n = 7;\nif (n !== 7) throw new Error('no');",
  );
  await page.see('.ending', 'The program crashes');
  t.same(
    await page.texts('[data-line="3"] .instances code'),
    ['n > 0', 'n > 0 && n > 5'],
    'the chips of one line are labelled',
  );
  await page.button('The 4th evaluation of n !== 3').click();
  await page.see('[role=alert]', 'With that outcome forced, the program does not end');
  await page.button('The 1st evaluation of n > 0 && n > 5').click();
  await page.see('.ending', 'The program succeeds');
  await page.goBack();
  await page.see('.ending', 'The program crashes');
  await idle(page);
  t.same(await page.texts('button.force'), [], 'Back takes the force back');

  await page.button('Find critical predicates').click();
  await page.see('.found', 'The program succeeds if');
  await page.reload();
  await page.see('.found', 'The program succeeds if');
  await page.leave();

  const slow = 'for (let i = 0; i < 3000; i++) if (i < 0) process.exitCode = 2;\nthrow new Error("always");';
  t.match((await run(slow, { searches: true, seconds: 1 })).report, {
    isSearchCut: true,
    summary: [/^The search ended early/],
  });
  const appending =
    "const fs = require('fs');\nfs.appendFileSync('log', 'x');\nconsole.log(fs.readFileSync('log', 'utf8'));";
  t.equal((await run(appending)).report.runs[0].output, 'x\n', 'a file has what one run wrote');
  const [asserting] = (await run('console.assert(1 > 2, "order");')).report.runs;
  t.match(asserting, { output: 'Assertion failed: order', verdict: { message: 'A console.assert has failed' } });
});

t.test('it speaks of the program as its reader knows it', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const cwd = project({ 'main.js': "require('./broken.js');", 'broken.js': 'let a = ;' });
  const { url, own, ask, run } = await explore(t, cwd, 'main.js', '--timeout', '3');
  t.match(await run('let i = 0;\nwhile (i !== 3) i += 2;'), { problem: { code: 'runaway', place: { line: 2 } } });
  t.match((await run('\nnull.a;')).report.runs[0].output, /^main\.js:2\n[^]*\(main\.js:2:/, 'no path of the copy');
  t.match((await run('console.log(1);\nconst a = b;')).report.runs[0].packed.findings, [{ line: 2 }]);
  const others = [{ name: 'a.test.js', text: "require('node:test')('one', () => console.log('DEBUG'));" }];
  t.equal((await run('', { others })).report.runs[0].output, '✓ one\n\nPrinted:\nDEBUG');
  const inquiry = JSON.stringify({ kind: 'static', name: 'a.js', text: 'let a = 1;\nlet b = 2;\nb = a;', line: 3 });
  t.match(JSON.parse((await ask('POST', '/inquire', own, inquiry)).text).response.data.lines, [
    { line: 1 },
    { line: 3 },
  ]);

  const page = await open(t, url.href);
  await page.see('[role=alert]', 'broken.js cannot be instrumented');
  t.notMatch(await page.texts('[role=alert]'), [/--exclude|--strict|\{ /], 'its help names no option');
  await page.leave();
});
