// Programs of several files, links, exercises, hand-ins and the embedded page, in a browser.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { deflateSync } from 'node:zlib';
import t from 'tap';
import { browserFor, launch, NEEDS_BROWSER } from './support/browser.js';
import { violationsIn } from './support/keyboard.js';
import { servePlayground } from './support/playground.js';
import { CLI, project, start } from './support/project.js';
import { SLOW } from './support/thorough.js';

/** A link of version 1. Such links have been handed out, so this one must never be made anew. */
const SAMPLE = {
  program:
    'link:1:eJxFjlEKgzAQRK-y7I8KaZoW-hNJL1L7IbqWSJrYJIIgHqjn6MWKUdrPnZl9MzN22lBAeZvR1k9CiYPXDfE-IMNIU0SJjbMhwgy-jgQLKPD0GrWnPOPHVeN9yIqysltutGOgFhScysoaipCA6y1EWVndQb4pV7gIUez2QSX8TnGGuHGPLcgg-7xTAS7sN3Mv_q-kaXA-Bp5WKjiL9HBnq0FNpBYl4vIFY-FOrg',
  question: 'forces=price.js:4%3Dtrue&run=1&at=price.js@value:118-123:0',
  version: 'r4se64',
};
const LINK = `#program=${SAMPLE.program}&${SAMPLE.question}&version=${SAMPLE.version}`;

const OPTIONS = { ...NEEDS_BROWSER, ...SLOW };
const open = browserFor(t);

/** The live page that all these tests use. */
async function serve() {
  const { child } = start(project({}), [CLI, 'explore'], { TMPDIR: project({}) });
  t.teardown(() => child.kill());
  return { url: String(await once(child.stdout, 'data')).trim(), isSandboxed: false };
}

let served;
const site = () => (served ??= serve());
const visit = async (t, hash) => open(t, (await site()).url, hash);

const hashOf = (link) => new URL(link).hash;
const editorOf = (page) => page.getByRole('textbox', { name: 'Program', exact: true });
const press = (page, name) => page.getByRole('button', { name, exact: true }).first().press('Enter');
const goTo = (page, hash) => page.evaluate((to) => void (globalThis.location.hash = to), hash);
const views = (page) => page.texts('.top .tabs button');
const files = (page) => page.texts('[aria-label=File] button');

async function name(page, button, text) {
  await press(page, button);
  await page.getByLabel('Name of the file').fill(text);
  await page.keyboard.press('Enter');
}

/** The link in the dialog that is open. */
async function linkIn(page) {
  await page.locator('button:enabled', { hasText: 'Copy the link' }).waitFor();
  return page.getByLabel('Link', { exact: true }).inputValue();
}

const checkAccess = async (t, page, what) => t.same(await violationsIn(page), [], `${what} is accessible`);

async function checkHeld(t, page, when) {
  await page.see('.notices', 'from a link');
  // A run would have begun by the time that the notice is drawn.
  t.same(await page.locator('.toolbar').getAttribute('aria-busy'), 'false', `nothing runs ${when}`);
  t.same(await views(page), ['Edit']);
}

t.test('files are added, renamed and removed, and nothing is lost', OPTIONS, async (t) => {
  const page = await visit(t, '#program=new-program.js&view=edit');
  await page.locator('.toolbar[aria-busy=false]').waitFor();
  await editorOf(page).fill('export const double = (n: number) => n + 2;');
  await name(page, 'Rename', '../up.js');
  await page.see('dialog [role=alert]', 'no folder');
  await checkAccess(t, page, 'a dialog');
  await page.keyboard.press('Escape');
  await name(page, 'Rename', 'double1.ts');
  await name(page, 'Add a file', 'Double1.ts');
  await page.see('dialog [role=alert]', 'There is a file called double1.ts already');
  await page.keyboard.press('Escape');
  await name(page, 'Add a file', 'double.test.ts');
  await editorOf(page).fill(`import assert from 'node:assert';
import { test } from 'node:test';
import { double } from './double1.ts';
test('two', () => assert.equal(double(2), 4));
test('three', () => assert.equal(double(3), 6));`);

  await press(page, 'Remove');
  t.same(await files(page), ['double1.ts']);
  await page.keyboard.press('Enter');
  t.same(await files(page), ['double1.ts', 'double.test.ts'], 'Undo has the focus, and brings the file back');
  await press(page, 'Reset');
  await editorOf(page).fill('// typed after Reset');
  await page.reload();
  await press(page, 'Versions');
  await page.button('Before Reset').click();
  t.same(await files(page), ['double1.ts', 'double.test.ts']);
  await press(page, 'Versions');
  await page.see('dialog', 'new-program.js (1 line)');
  await page.keyboard.press('Escape');

  await press(page, 'double1.ts');
  await editorOf(page).press('Control+z');
  t.notMatch(await editorOf(page).innerText(), 'double', "a file's undo history goes with it to its new name");
  await editorOf(page).press('Control+y');
  await checkAccess(t, page, 'the editor');

  await press(page, 'Rank');
  await page.see('.suspects', 'double1.ts');
  t.match(page.url(), 'rank=15');
  await page.leave();
});

t.test('a link runs nothing until Run, and then has its question and its forces', OPTIONS, async (t) => {
  const { url, isSandboxed } = await site();
  const page = await visit(t, LINK);
  await checkHeld(t, page, 'at first');
  t.same(await files(page), ['price.js', 'rate.js']);
  t.match(await editorOf(page).innerText(), "'é'");
  t.match(await page.texts('.notices'), [isSandboxed ? 'in your browser alone' : 'on this computer as you']);
  await checkAccess(t, page, 'a link');
  await press(page, 'Run');
  await page.see('h1', 'Why is price 80');
  await page.reload();
  await checkHeld(t, page, 'on a reload');
  await press(page, 'Run');
  await page.see('h1', 'Why is price 80');
  await page.getByLabel('Program to run').selectOption('1-data.js');
  await page.see('h1', '1-data.js');
  await page.goBack();
  await checkHeld(t, page, 'on Back');

  await page.goForward();
  await page.see('h1', '1-data.js');
  await page.keyboard.press('d');
  await press(page, 'Narration');
  const [asked, lines] = [await page.locator('h1').innerText(), await page.linesAfter('1-data.js')];
  await press(page, 'Share');
  const link = await linkIn(page);
  t.equal(link.split('#')[0], url.split('?')[0], 'it has no token');
  t.equal(await page.getByLabel('HTML for course notes').count(), Number(isSandboxed));
  await checkAccess(t, page, 'Share');
  await page.keyboard.press('Escape');

  await press(page, 'Edit');
  await editorOf(page).fill('// my own');
  await press(page, 'Share');
  await page.getByLabel('Open a link').fill(`${link.slice(0, 99)} ${link.slice(99)}.`);
  await page.keyboard.press('Enter');
  await checkHeld(t, page, 'when the URL changes');
  t.notMatch(await editorOf(page).innerText(), 'my own');
  await press(page, 'Run');
  t.same(await page.linesAfter('1-data.js'), lines);
  t.equal(await page.locator('h1').innerText(), asked, "it has the lesson's own first question");

  await press(page, 'Edit');
  await editorOf(page).fill('// theirs, edited');
  await page.getByLabel('Program to run').selectOption('1-data.js');
  await press(page, 'Edit');
  await page.see('.cm-content', '// my own');
  await page.getByLabel('Program to run').selectOption({ label: 'From a link: 1-data.js' });
  await page.see('.cm-content', '// theirs, edited');
  await page.see('.notices', 'You have edited it');
  await editorOf(page).fill('console.log(1 + 1);');
  await press(page, 'Run');
  await page.see('h1', 'Why is 1 + 1 2');
  await goTo(page, hashOf(link).replace('#', '#exercise=1&search=1&'));
  await checkHeld(t, page, 'of a link whose program has run only with edits');
  await page.leave();
});

t.test('a link that cannot be read says why', OPTIONS, async (t) => {
  const holding = (data) => `#program=link:1:${deflateSync(JSON.stringify(data)).toString('base64url')}&version=x`;
  const named = (...names) => holding({ files: names.map((each) => ({ name: each, text: '' })), expected: '' });
  const page = await visit(t, LINK);
  const cases = [
    [LINK.slice(0, 60), 'cut short or damaged'],
    [holding({ files: [{ name: 'a.js', text: ' '.repeat(1 << 24) }], expected: '' }), 'too large for a link'],
    [LINK.slice(0, LINK.indexOf('&at=')), 'cut short or damaged'],
    [LINK.replace('link:1:', 'link:2:'), 'a newer whyslice'],
    [`${LINK.slice(0, 70)}AAAA${LINK.slice(74)}`, 'cut short or damaged'],
    ['#program=<b>gone.js', 'no program called <b>gone.js'],
    ...[holding(null), named(), named('../a.js'), named('a.js', 'A.js')].flatMap((hash) => [
      [hash, 'cut short or damaged'],
      [`#program=link:1:${'A'.repeat(70_000)}`, 'too large for a link'],
    ]),
  ];
  for (const [hash, message] of cases) {
    await goTo(page, hash);
    await page.see('[role=alert]', message);
    t.ok(await page.button(/^Run$/).isDisabled(), message);
  }
  await page.leave();
});

t.test('an exercise hides its answer, and a hand-in is marked again', OPTIONS, async (t) => {
  const teacher = await visit(t, LINK);
  await teacher.see('.notices', 'from a link');
  await press(teacher, 'Run');
  await press(teacher, 'Exercise');
  await teacher.locator('[data-line="2"]').click();
  await press(teacher, 'Share as an exercise');
  const exercise = await linkIn(teacher);
  await teacher.keyboard.press('Escape');

  const student = await visit(t, hashOf(exercise));
  await checkHeld(t, student, 'for an exercise');
  await editorOf(student).pressSequentially('x');
  await press(student, 'Run');
  await student.see('h1', 'Why is price 80');
  t.same(await views(student), ['Exercise']);
  t.same(await student.texts('.toolbar > button'), ['Open a link'], 'no other run can give the answer away');
  t.same(await student.texts('.row.in'), []);
  for (const line of [2, 3]) await student.locator(`[data-line="${line}"]`).click();
  await student.reload();
  await student.see('.notices', 'an exercise from a link');
  await press(student, 'Run');
  await student.see('.task', '2 lines marked');
  await checkAccess(t, student, 'an exercise');
  await press(student, 'Reveal the slice');
  const score = /found 1 of \d lines, and marked 1 too many/;
  await student.see('h2:focus', score);
  await student.see('.top', 'Compare');
  await press(student, 'Hand in');
  await student.keyboard.type('<b>Group 1');
  await student.waitForFunction(() => globalThis.document.querySelector('.copy input').value.includes('Group+1'));
  const link = await linkIn(student);
  const file = path.join(project({ 'in.html': await student.saved('Save as a file') }), 'in.html');
  await student.leave();

  await teacher.goto((await site()).url + hashOf(link));
  await teacher.reload();
  await checkHeld(t, teacher, 'for a hand-in');
  await press(teacher, 'Run');
  await teacher.see('h2', `<b>Group 1 found 1 of`);
  await checkAccess(t, teacher, 'a hand-in');
  await press(teacher, 'Close the hand-in');
  await teacher.see('.task', '1 line marked');

  await press(teacher, 'Check hand-ins');
  await teacher.getByLabel('Files').setInputFiles([file, import.meta.filename]);
  await teacher.see('dialog [role=alert]', '.test.js is no hand-in');
  const changed = (changes) => {
    const fragment = new URLSearchParams(hashOf(link).slice(1));
    fragment.set('handIn', JSON.stringify({ ...JSON.parse(fragment.get('handIn')), ...changes }));
    return `${link.split('#')[0]}#${fragment}`;
  };
  const boasting = changed({ name: 'Group 2', guess: ['2:price.js', '99:price.js'], right: 9 });
  await teacher.getByLabel('Links').fill([link, boasting, changed({ of: 'other' })].join('\n'));
  await press(teacher, 'Add the links');
  await teacher.see('dialog [role=alert]', 'Link 3, from <b>Group 1, is about another program or question');
  t.same(await teacher.texts('.hand-ins tbody tr'), ['<b>Group 1\t1\t3\t1\t1', 'Group 2\t0\t4\t1\t1']);
  await checkAccess(t, teacher, 'the table of hand-ins');
  await press(teacher, 'Group 2');
  await teacher.see('h2', 'Group 2 found 0 of');
  await teacher.leave();

  const saved = await open(t, file);
  await saved.see('h2', score);
  await press(saved, 'Close the hand-in');
  await saved.see('.task', '0 lines marked');
  await saved.leave();
});

t.test("an embedded page needs no storage, and leaves its host's history alone", OPTIONS, async (t) => {
  const page = await visit(t, LINK.replace('#', '#embed=1&'));
  await page.addInitScript(() => {
    for (const storage of ['localStorage', 'sessionStorage'])
      Object.defineProperty(globalThis, storage, { get: () => globalThis.forbidden() });
  });
  await page.setViewportSize({ width: 700, height: 560 });
  await page.reload();
  await checkHeld(t, page, 'in a frame');
  const before = await page.evaluate('history.length');
  t.equal(await page.evaluate('document.activeElement.tagName'), 'BODY');
  await press(page, 'Run');
  await page.value(3, 'price').click();
  await page.see('h1', 'Why is price 100');
  t.notOk(await page.getByLabel('Program to run').isVisible());
  const away = page.getByRole('link', { name: 'Open in a new tab' });
  t.match(await away.getAttribute('href'), /^(?!.*embed).*&at=price.js@write/);

  await press(page, 'Edit');
  await editorOf(page).fill('console.log(6 * 7);');
  await page.see('.notices', 'does not let the page store your edits');
  await checkAccess(t, page, 'an embedded page');
  await press(page, 'Run');
  await page.see('h1', 'Why is 6 * 7 42');
  t.equal(await page.evaluate('history.length'), before);
  await page.locator(`.new-tab:not([href*="${SAMPLE.program}"])`).waitFor();
  await goTo(page, hashOf(await away.getAttribute('href')));
  await checkHeld(t, page, 'in the new tab');
  t.equal(await editorOf(page).innerText(), 'console.log(6 * 7);', 'the link to a new tab has the edits');
  await page.leave();
});

t.test('a playground keeps the work of each tab, and is a quiet guest in course notes', OPTIONS, async (t) => {
  const [{ url, folder, close }, browser] = await Promise.all([servePlayground(), launch()]);
  t.teardown(() => (close(), browser.close()));
  const context = await browser.newContext();
  async function tab(address) {
    const page = await context.newPage();
    await page.goto(url + address);
    return page;
  }
  const BLANK = '#program=new-program.js&view=edit';

  const one = await tab(BLANK);
  await editorOf(one).fill('// first');
  const two = await tab(`index.html${BLANK}`);
  t.equal(await editorOf(two).innerText(), '// first');
  await editorOf(two).fill('// second');
  // A browser takes a moment to tell one tab what another has stored.
  await one.locator('button:enabled', { hasText: 'Versions' }).waitFor();
  await editorOf(one).pressSequentially(' again');
  await two.waitForFunction(() => JSON.stringify(globalThis.localStorage).includes('first again'));
  t.same([await editorOf(one).innerText(), await editorOf(two).innerText()], ['// first again', '// second']);
  await Promise.all([one.close(), two.close()]);

  const page = await tab(BLANK);
  t.equal(await editorOf(page).innerText(), '// first again', 'edits outlast their tab');
  await editorOf(page).press('Control+z');
  t.notMatch(await editorOf(page).innerText(), 'again', 'and so does their undo history');
  await press(page, 'Versions');
  await page.getByRole('button', { name: 'From another tab' }).nth(1).click();
  t.equal(await editorOf(page).innerText(), '// second');
  fs.copyFileSync(path.join(folder, 'index.html'), path.join(folder, 'other.html'));
  await page.goto(`${url}other.html${BLANK}`);
  t.equal((await editorOf(page).innerText()).trim(), '', 'another playground has none of them');

  await page.goto(url + LINK);
  await page.getByText('in your browser alone').waitFor();
  await press(page, 'Run');
  await press(page, 'Exercise');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save as an exercise')]);
  await download.saveAs(path.join(folder, 'exercise.html'));
  await press(page, 'Share as an exercise');
  await linkIn(page);
  const frame = await page.getByLabel('HTML for course notes').inputValue();
  const story = `<iframe src="./#embed=1&program=6-omission.js&view=story&entry=2" height="300"></iframe>`;
  fs.writeFileSync(path.join(folder, 'notes.html'), `<input autofocus>${frame}<p style="height: 200vh"></p>${story}`);
  await page.goto(`${url}notes.html`);
  const host = () => page.evaluate('[scrollY, history.length, document.activeElement.tagName]');
  const [, entries] = await host();
  const [guest, below] = [0, 1].map((i) => page.frameLocator('iframe').nth(i));
  await below.locator('.row.cursor[data-line="5"]').waitFor();
  t.same(await host(), [0, entries, 'INPUT']);
  await press(guest, 'Run');
  await press(guest, 'Reveal the slice');
  await press(guest, 'Compare');
  t.same(await host(), [0, entries, 'IFRAME']);

  await page.goto(`${url}exercise.html`);
  await page.getByRole('button', { name: 'Try again' }).click();
  await page.locator('[data-line="3"]').click();
  await press(page, 'Reveal the slice');
  await press(page, 'Hand in');
  const link = await linkIn(page);
  const teacher = await open(t, `${url}exercise.html`, hashOf(link));
  await teacher.see('.task', /The student found 1 of 4 lines.*of the 2nd try/);
  await goTo(teacher, hashOf(link).slice(0, 60));
  await teacher.see('[role=alert]', 'The hand-in is cut short');
  await teacher.leave();
});
