// The seven lessons, done in the playground alone and by keyboard alone. The answers are those that their texts give.
import t from 'tap';
import { browserFor, NEEDS_BROWSER } from './support/browser.js';
import { keyboardOf, violationsIn } from './support/keyboard.js';
import { servePlayground } from './support/playground.js';
import { SLOW } from './support/thorough.js';

const open = browserFor(t);

t.test('the course', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const site = await servePlayground('--timeout', '30');
  t.teardown(site.close);
  const page = await open(t, site.url);
  const { keys, reach, press, goToLine, pressOnLine, edit } = keyboardOf(page);
  const settled = () => page.waitForFunction(() => !globalThis.document.querySelector('[aria-busy="true"]'));
  const linesAfter = async (heading, share = '') => (await page.see('.question', share), page.linesAfter(heading));
  const next = async (title) => (await keys('l'), await press(`Next: ${title}`), page.see('.lesson h2', title));
  const passesAxe = async (t, name) => (await settled(), t.same(await violationsIn(page), [], `axe: ${name}`));

  await t.test('1. Data dependence', async (t) => {
    t.same(await linesAfter('Why is glass 144'), [1, 2, 4, 6, 7, 9], 'it opens on no answer to an exercise');
    t.notMatch(await page.locator('.lesson').innerText(), /whyslice slice|Lines 1, 2, 5/, 'no command, and no answer');
    await press('with its narration');
    await page.see('.narration', 'Line 7 used price, which line 6 set to 12.');

    await press('as a program');
    await page.see('.sliced', 'console.log(glass);');
    t.same(await page.texts('.sliced .code'), [
      ...['const width = 4;', 'const height = 3;', 'let price;', 'const area = width * height;'],
      ...['price = 12;', 'const glass = area * price;', 'console.log(glass);'],
    ]);
    await press('Run the slice');
    await page.see('.verdict', '✓ glass is 144 here too.');
    t.equal(await page.getByLabel('Output of the slice').innerText(), '144');
    await passesAxe(t, 'a slice as a program');

    await keys('l');
    await press('Guess the full slice');
    await page.see('h2', 'Guess the full slice');
    for (const line of [1, 2, 5, 8]) await goToLine(line).then(() => keys('Space'));
    await press('Reveal the slice');
    await page.see('h2', 'That is the slice.');
    await passesAxe(t, 'an exercise');

    await press(/^Slice$/);
    await pressOnLine(3, 'price');
    await press('Effects');
    t.same(await linesAfter('What does price (10) at 1-data.js:3 affect?'), [3]);
    await keys('l');
    await press('Answers');
    await page.see('.lesson li', 'Lines 1, 2, 5, 8 and 10.');
    await press('Show the full slice of frame');
    t.same(await linesAfter('Why is frame 70'), [1, 2, 5, 8, 10]);
  });

  await t.test('2. Control dependence', async (t) => {
    await next('2. Control dependence');
    await page.see('h1', 'Why is hot 2');
    await press('Show the data slice');
    t.same(await linesAfter('Why is hot 2', 'by data alone'), [3, 7, 10]);
    await keys('f');
    t.same(await linesAfter('Why is hot 2', '6 of 9'), [1, 2, 3, 5, 7, 10]);
    await page.see('[data-line="7"]', '(2 of 4 times)');
    await page.see('.node', 'reading > limit');

    await pressOnLine(7, 'The 1st evaluation');
    await page.see('h1', 'Why is hot 3');
    await page.see(':focus[aria-pressed="true"]', 'T');
    await passesAxe(t, 'a slice with its graph and a force');
    await keys('Enter');
    await page.see('h1', 'Why is hot 2');

    await pressOnLine(9, 'total');
    t.same(await linesAfter('Why is total 108'), [1, 4, 5, 6, 9]);
    await press(/^Graphs$/);
    await press('Dependences');
    await goToLine(10);
    await page.see('.neighbours', /^Line 10 is control dependent on entry, and/);
  });

  await t.test('3. Static against dynamic', async (t) => {
    await next('3. Static against dynamic');
    await press('Draw the graphs of fare');
    await page.see('h1', 'The graphs of fare');
    await goToLine(4);
    await page.see('.neighbours', 'Line 4 leads to line 5 (true), line 8 (false).');
    await press('Post-dominator tree');
    await page.see('.neighbours', 'The nearest post-dominator of line 4 is line 8.');
    await press('Dependences');
    await page.see('.edge', 'distance');
    await reach(page.locator('.node', { hasText: 'return rate' }));
    await keys('Enter');
    await page.see('.neighbours', /data dependent on.*line 2 \(rate\)/);
    await page.see('.neighbours', /data dependent on.*line 5 \(rate\)/);
    await passesAxe(t, 'graphs');

    await keys('l');
    await press('Show the static slice');
    t.same(await linesAfter('What may rate * distance'), [1, 2, 4, 5, 9]);
    await passesAxe(t, 'a static slice');
    await press('Show the full slice');
    t.same(await linesAfter('Why is rate * distance 10'), [1, 4, 5, 9, 12]);

    await edit({ 12: 'console.log(fare(40, 10));' });
    await page.see('h1', 'Why is fare(40, 10) 30');
    await pressOnLine(9, '*');
    t.same(await linesAfter('Why is rate * distance 30'), [1, 2, 9, 12]);
    await press(/^Static$/);
    await goToLine(6);
    await keys('Enter');
    t.same(await linesAfter('What may note at 3-static.js:6'), [1, 4, 6], 'a line that never ran');

    await keys('l');
    await press('Show the full slice');
    await page.see('h1', 'Why is rate * distance 10');
    await page.see('.lesson .notices', 'Undo, under Edit, brings yours back.');
    await keys('1', 'c', 'Control+z');
    await page.see('.cm-content', 'fare(40, 10)');
    await press(/^Slice$/);
  });

  await t.test('4. Aliasing', async (t) => {
    await next('4. Aliasing');
    t.same(await linesAfter('Why is cells[j].n 22'), [1, 3, 4, 6, 7, 9, 10, 11]);
    await press('Show the static slice');
    t.equal((await linesAfter('What may cells[j].n')).length, 11);
    await press('Answers');
    await press('Change line 4 to const k = 0;');
    t.same(await linesAfter('Why is cells[j].n 21'), [1, 3, 6, 9, 11]);
    await press(/^Static$/);
    t.equal((await linesAfter('What may cells[j].n')).length, 11);
  });

  await t.test('5. Several failing tests', async (t) => {
    await next('5. Several failing tests');
    await press('joined by frequency');
    await page.see('[data-line="7"]', 'fee = 2 (3 times)');
    t.same(await page.texts('.row.in .gutter'), ['2/3', '1/3', '2/3', '1/3', '1/3', '1/3', '3/3', '3/3']);
    await passesAxe(t, 'the slices of tests');

    await edit({ 4: 'if (age < 18) price = 11;', 5: 'if (age > 64) price = 13;', 7: 'const fee = 1;' });
    await page.see('.ending', '2 of 3 tests failed');
    await press(/^Intersection$/);
    t.same(await linesAfter('a pensioner on Sunday', 'to both slices'), [1, 7, 8]);
    await keys('1');
    await passesAxe(t, 'the editor');
    await press(/^Slice$/);
  });

  await t.test('6. Omissions and switching', async (t) => {
    await next('6. Omissions');
    await press('Show the full slice');
    t.same(await linesAfter('Why is result "fail"'), [4, 9]);
    await press('Show the relevant slice');
    t.same(await linesAfter('Why is result "fail"', 'could have run'), [1, 2, 4, 5, 9]);
    await page.see('.narration', 'had score > passMark on line 5 gone the other way');
    await press('Tell the story');
    await page.see('.story', 'false: score is 50, passMark is 50');
    await passesAxe(t, 'a story');
    await press("Ask why, from the story's entry for line 5");
    t.same(await linesAfter('Why is score > passMark false'), [1, 2, 5]);
    await keys('s');
    await press('Why, from entry 3');
    t.same(await linesAfter('at 6-omission.js:4'), [4]);
    await page.locator('.listing:focus').waitFor();

    await pressOnLine(6, 'Why did it not run?');
    t.same(await linesAfter('Why did 6-omission.js:6 not run?'), [1, 2, 5]);
    await keys('l');
    await press('Find critical predicates');
    await page.see('.found', 'The program succeeds if score > passMark at 6-omission.js:5 is true.');
    await press('Side by side');
    await page.see('.aligned-step.gained', "result = 'pass';");
    await passesAxe(t, 'two runs side by side');
  });

  await t.test('7. Rankings', async (t) => {
    const suspects = () => page.texts('.suspects .suspect > button :is(.rank, b)');
    await next('7. Rankings');
    await press('by ochiai');
    await page.locator('.suspects').waitFor({ timeout: 120_000 });
    t.same((await suspects()).slice(0, 6), ['#1', 'larger.js:4', '#1', 'larger.js:5', '#3', 'larger.js:2']);
    await press('by muse');
    await page.see('.suspects .suspect:first-child', 'larger.js:2');
    t.same((await suspects()).slice(0, 3), ['#1', 'larger.js:2', '#2']);
    t.same(await page.texts('.pane > .notices'), [], 'it has scored every statement');
    await press('A change with which every test passes');
    await page.see('.suspects pre', '+  let max = x;');
    await passesAxe(t, 'a ranking');

    await page.getByLabel('Technique').selectOption('slice-intersection');
    await page.see('.pane > .notices', /This technique has scored \d of the 6 suspects/);
    await press(/^Matrix$/);
    await page.see('tr:has-text("let max = -x")', /= 0\.632/);
    await page.see('tr:has-text("max = y")', /= 0\.707/);
    await passesAxe(t, 'the matrix');
    await reach(page.getByLabel('Formula'));
    await keys('ArrowDown');
    await page.locator('h1', { hasNotText: 'ochiai =' }).waitFor();
    const scores = await page.texts('.sum b');
    t.same([scores[1], scores.at(-1)], [scores[0], scores[0]], 'another formula ties lines 2, 3 and 7 too');
  });

  await t.test('on a phone, the lesson shares the screen until it is folded', async (t) => {
    await page.setViewportSize({ width: 375, height: 700 });
    await press('by ochiai');
    await page.see('h1', '2 tests failed');
    await page.waitForFunction(() => globalThis.scrollY > 0);
    const [row, lesson] = await Promise.all(['.row.cursor', '.lesson'].map((each) => page.locator(each).boundingBox()));
    t.ok(row.y >= 0 && row.y + row.height < lesson.y && lesson.y < 500, 'both are in sight');
    t.equal(await page.locator('html').evaluate(({ scrollWidth }) => scrollWidth), 375);
    await press('7. Rankings');
    await page.locator('.lesson-text').waitFor({ state: 'hidden' });
    await page.setViewportSize({ width: 1300, height: 800 });
  });

  await t.test('a slice that gives another value as a program says so', async (t) => {
    await page.getByLabel('Program to run').selectOption({ label: 'New program' });
    await page.see('.bar', 'new-program.js');
    await settled();
    await edit({ 1: 'Math.random(); const a = Math.random(); console.log(a);' });
    await page.see('h1', 'Why is a 0.');
    await press(/^Program$/);
    await press('Run the slice');
    await page.see('.verdict .bad', 'With only the statements of the slice, it gives 0.');
    t.notMatch(await page.texts('.sliced .code'), [/^Math/]);
  });

  await page.leave();
});
