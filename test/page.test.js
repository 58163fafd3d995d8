// The HTML reports, in a real browser.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { slice } from '../dist/index.js';
import { once } from '../dist/support/once.js';
import { browserFor, NEEDS_BROWSER } from './support/browser.js';
import { linesOf, project, ROOT, whyslice } from './support/project.js';
import { SLOW } from './support/thorough.js';

const open = browserFor(t);
const LESSONS = path.join(ROOT, 'examples/lessons');

async function report(cwd, command, ...args) {
  const file = path.join(project({}), 'report.html');
  const { stderr } = await whyslice(cwd, command, '-o', file, ...args);
  if (!fs.existsSync(file)) throw new Error(stderr);
  return file;
}

const SLICE = '#view=slice';
const cart = once(() => report(path.join(ROOT, 'examples'), 'slice', 'cart.ts', '--at', 'cart.ts:27:due'));
const linesAt = async (at, options) =>
  linesOf(await slice({ cwd: path.join(ROOT, 'examples'), program: 'cart.ts', at, output: 'ignore', ...options }));

t.test('a report opens on its story, and an entry leads to its step and its causes', NEEDS_BROWSER, async (t) => {
  const page = await open(t, await cart());
  const options = { cwd: path.join(ROOT, 'examples'), program: 'cart.ts', at: 'cart.ts:27:due', output: 'ignore' };
  const { story } = await slice(options);
  await page.see('h1', 'Why is due 105');
  t.same(
    await page.texts('.story .place'),
    story.map(({ file, line }) => `${file}:${line}`),
  );
  t.same(
    await page.texts('.story .workings code'),
    story.map(({ detail }) => detail),
  );

  const entry = (text) => page.locator('.story li', { hasText: text });
  await entry('sum += item.price').click();
  await page.waitForURL(/entry=/);
  await page.reload();
  await page.see('.story .marked', 'sum += item.price');
  await page.see('.row.now.cursor', 'sum += item.price');
  await page.see('output', 'sum = 100');
  t.match(await page.texts('.state li'), [/^total/, /top level/]);
  await page.see('.variable', '{ name: "pot", price: 60 }');

  await page.keyboard.press('w');
  t.same(await page.linesAfter('sum 100 at cart.ts:11 (occurrence 2 of 2)'), await linesAt('cart.ts:11:sum'));
  await page.keyboard.press('s');
  await page.see('.story .marked', 'sum += item.price');
  await page.keyboard.press('p');
  await page.see('.row.now', 'if (!member)');

  await page.value(26, 'shipping').click();
  await page.see('h1', 'Why is shipping 5');
  t.equal(await page.locator('.story').count(), 0, 'it is not the story of that question');
  await page.button('Back to the story').click();
  await entry('if (!member)').locator('.why').click();
  await page.see('h1', '!member false at cart.ts:14');
  await page.goBack();
  await page.see('.story');

  await page.setViewportSize({ width: 360, height: 700 });
  const overflows = (elements) => elements.map((each) => each.scrollWidth > each.clientWidth);
  t.same(await page.locator('html, .story').evaluateAll(overflows), [false, false], 'it fits a phone');

  await page.button(/^Slice$/).click();
  await page.reload();
  await page.see('.node');
  await page.goto(page.url().replace(/#.*/, '#panel=story'));
  await page.see('.narration', 'Line 17 used sum');
  await page.leave();
});

t.test('the story names its test, and leads to the others that fail', NEEDS_BROWSER, async (t) => {
  const cwd = project({
    'words.js': ['exports.shout = (text) =>\n  text.toLowerCase();', 'exports.twice = (n) =>\n  n * 3;'],
    'words.test.js': [
      "const [test, { strictEqual }] = [require('node:test'), require('node:assert')];",
      "const { shout, twice } = require('./words.js');",
      "test('shouts', () => strictEqual(shout('a  B'), 'A  B'));",
      "test('doubles', () => strictEqual(twice(2), 4));",
    ],
  });
  const page = await open(t, await report(cwd, 'slice', '--', 'node', 'words.test.js'));
  const [opening] = await page.texts('h1');
  const tests = [
    { name: 'shouts', wrong: 'is "a  b", expected "A  B"', code: 'toLowerCase' },
    { name: 'doubles', wrong: 'is 6, expected 4', code: 'n * 3' },
  ];
  const [told, other] = opening.includes('shouts') ? tests : tests.toReversed();
  t.match(opening, `✗ ${told.name}`);
  t.match(opening, told.wrong);
  t.same(
    (await page.texts('.story')).map((text) => [told, other].map(({ code }) => text.includes(code))),
    [[true, false]],
  );
  await page.button(`✗ ${other.name}`).click();
  await page.see('h1', `in "${other.name}"`);
  await page.button('Back to the story').click();
  await page.see('h1', `✗ ${told.name}`);
  await page.leave();
});

t.test('a click slices as the command line does', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const page = await open(t, await cart(), SLICE);
  t.same(await page.linesAfter('Why is due 105'), await linesAt('cart.ts:27:due'));
  t.same(await page.linesAfter('', 'never'), [15]);
  t.same(await page.linesAfter('', 'ran'), [9, 12, 25, 28]);

  await page.value(11, 'sum').click();
  t.same(await page.linesAfter('sum 100 at cart.ts:11 (occurrence 2 of 2)'), await linesAt('cart.ts:11:sum'));
  await page.getByLabel('Occurrence', { exact: true }).selectOption({ label: '1st of 2: 40' });
  const first = await linesAt('cart.ts:11:sum', { occurrence: 1 });
  t.same(await page.linesAfter('sum 40'), first);
  await page.reload();
  t.same(await page.linesAfter('sum 40'), first, 'the URL keeps the selection');
  await page.goBack();
  await page.see('h1', 'sum 100');

  await page.value(14, 'member').click();
  t.same(await page.linesAfter('member true'), await linesAt('cart.ts:14:member'), 'with the line of the parameter');

  await page.value(8, 'sum').click();
  await page.button('Effects').click();
  t.same(await page.linesAfter('What does sum'), await linesAt('cart.ts:8:sum', { direction: 'forward' }));
  await page.locator('[data-line="15"] .why-not').click();
  t.same(await page.linesAfter('Why did cart.ts:15 not run?'), await linesAt(undefined, { whyNot: 'cart.ts:15' }));

  await page.value(26, 'shipping').click();
  await page.value(25, 'greeting').click({ modifiers: ['Shift'] });
  t.same(await page.linesAfter('greeting'), [20, 25, 26]);
  await page.button('Compare').click();
  t.same(
    (await page.texts('.head .cell')).slice(3).map((text) => text.replace('\n', ' ')),
    ['#1 1', '#2 2', 'Union 3', 'Intersection 0', 'Frequency 3'],
  );
  await page.leave();
});

t.test('the keyboard, the graph and the narration', NEEDS_BROWSER, async (t) => {
  const page = await open(t, await cart(), '#hops=1&kind=nonsense&at=nonsense&run=7');
  await page.see('.node.marked', 'const due');
  const count = await page.locator('.node').count();
  await page.keyboard.press('+');
  await page.see('.node', 'sum += item.price');
  t.ok((await page.locator('.node').count()) > count, 'it grows by a hop');
  await page.button('Fit').click();
  await page.button('Line 17').click();
  await page.see('.row.cursor', 'return sum;');
  await page.locator('[data-line="11"] .number').click();
  await page.see('.node.marked', 'sum += item.price');
  const placed = () => page.locator('.sheet').getAttribute('style');
  const before = await placed();
  await page.button('Zoom in').click();
  t.not(await placed(), before);
  t.match(await page.saved('Save SVG'), /^<\?xml[^]*Why is `due` 105[^]*<\/svg>\s*$/);

  await page.keyboard.press('d');
  await page.see('.share', 'by data alone');
  t.same(await page.linesAfter(''), await linesAt('cart.ts:27:due', { kind: 'data' }));
  await page.locator('.listing').focus();
  await page.keyboard.press('ArrowUp');
  await page.see('.row.cursor', 'for (');
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  await page.see('h1', 'Why is item { name: "pot", price: 60 }');
  await page.keyboard.press('Escape');
  await page.button('Narration').click();
  await page.see('.narration', 'Line 17 used sum, which line 11 (its 2nd time) set to 100.');

  const look = () =>
    page
      .locator('html')
      .evaluate((html) =>
        ['backgroundColor', 'fontSize'].map((key) => html.ownerDocument.defaultView.getComputedStyle(html)[key]),
      );
  t.same(await look(), ['rgb(255, 255, 255)', '14px']);
  for (const name of ['Dark', 'Projector']) await page.button(name).click();
  t.same(await look(), ['rgb(20, 24, 30)', '20px']);
  await page.leave();
});

t.test('the slider shows the variables of each frame', NEEDS_BROWSER, async (t) => {
  const cwd = project({
    'main.js': [
      'const seen = { count: 0 };',
      'function down(n) {',
      '  const twice = 2 * n;',
      '  seen.count += 1;',
      '  if (n === 0) throw new Error("bottom");',
      '  try { return down(n - 1); } catch { return twice; }',
      '}',
      'const [result] = [2].map((n) => down(n));',
    ],
  });
  const page = await open(t, await report(cwd, 'slice', 'main.js', '--at', 'main.js:8:result'), SLICE);
  const shown = async (description) => {
    await page.getByLabel('Step of the run').fill('0');
    while (!(await page.texts('output'))[0].includes(description)) await page.keyboard.press(']');
    return Promise.all(
      ['.state li', '.variable'].map(async (each) => (await page.texts(each)).map((text) => text.replace(/\s+/g, ' '))),
    );
  };
  const callers = ['down main.js:6', '(anonymous):8 main.js:8', '(top level) main.js:8'];
  t.same(await shown('seen.count = 2'), [
    ['down main.js:4', ...callers],
    ['n 1', 'twice 2', 'seen { count: 2 }'],
  ]);
  await page.button('down main.js:6').click();
  t.same(await page.texts('.variable :last-child'), ['2', '4', '{ count: 2 }']);
  t.same(
    await shown('returns 2'),
    [
      ['down main.js:6', ...callers],
      ['n 1', 'twice 2', 'seen { count: 3 }'],
    ],
    'after a throw',
  );
  await page.locator('.variable', { hasText: 'seen' }).click();
  t.ok((await page.linesAfter('Why is seen { count: 3 }')).includes(4));
  await page.leave();
});

t.test('an exercise explains each miss, and is saved as one file', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const teacher = await open(t, await report(LESSONS, 'slice', '1-data.js', '--at', '1-data.js:10'), SLICE);
  await teacher.value(9, 'glass').click();
  await teacher.button('Exercise').click();
  const file = path.join(project({ 'saved.html': await teacher.saved('Save as an exercise') }), 'saved.html');
  await teacher.leave();

  for (const each of [file, await report(LESSONS, 'slice', '1-data.js', '--at', '1-data.js:9', '--exercise')]) {
    const page = await open(t, each, '#view=story');
    await page.keyboard.press('s');
    t.equal(await page.locator('.story').count(), 0, 'the story is hidden');
    t.same(await page.linesAfter('Why is glass 144'), [], 'the answer is hidden');
    t.same(await page.texts('.top .tabs button'), ['Exercise']);
    for (const line of [1, 3, 4, 5, 6, 7, 10, 2, 2]) await page.locator(`[data-line="${line}"]`).click();
    await page.button('Reveal the slice').click();
    await page.see('h2', 'You found 4 of 5 lines, and marked 3 too many.');
    t.same(await page.texts('.marks li:not(.right)'), [
      '+ Line 2: missed\nLine 4 used height, which line 2 set to 3.',
      '− Line 3: not in the slice\nLine 6 gave price another value afterwards, and that is the one which counts.',
      '− Line 5: not in the slice\nIt ran, but nothing in the slice uses what it wrote or decided.',
      '− Line 10: not in the slice\nIt ran only after the value was known.',
    ]);
    await page.button(/^Slice$/).click();
    t.same(await page.linesAfter('glass'), [1, 2, 4, 6, 7, 9]);
    await page.leave();
  }
});

t.test('a switched run stands beside the original', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  for (const flags of [[], ['--force', 'grade.js:6#3=true']]) {
    const page = await open(t, await report(path.join(ROOT, 'examples/grade'), 'switch', 'grade.js', ...flags));
    await page.button('Side by side').click();
    await page.see(
      'h1',
      flags.length > 0 ? 'What changes with grade.js:6:7#3=true' : 'if the 3rd evaluation of score > passMark',
    );
    t.same(await page.texts('[aria-label=Output]'), ['pass\nfail\nfail\npass', 'pass\nfail\npass\npass']);
    t.match(await page.texts('.parting .detail'), ['false, as score = 50', 'forced true']);
    t.same(await page.texts(':is(.gained, .lost) .code'), ["result = 'pass';"]);
    await page.locator('.gained').click();
    await page.see('.variable.fresh', '"pass"');
    await page.button('Story').click();
    await page.see('.story', 'score > passMark');
    await page.leave();
  }
});

t.test('a ranking, its matrix, and the slices of its tests', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const page = await open(t, await report(path.join(LESSONS, '7-ranking'), 'locate', '--', 'node', '--test'));
  await page.see('h1', '2 tests failed, 3 passed');
  t.match(await page.locator('[data-line="4"] .gutter').getAttribute('aria-label'), /^rank \d, chance \d+%$/);
  await page.locator('[data-line="2"]').click();
  await page.see('.suspects .marked', 'changing -x to x fixes both failing tests, and breaks no test');
  await page.getByLabel('Technique').selectOption('ochiai');
  await page.see('.suspects li', '2 tied');
  await page.button('Matrix').click();
  const row = page.locator('tr', { hasText: 'max = y' }).locator('td');
  t.same((await row.allInnerTexts()).slice(1, -1), [...'●●', '', ...'●●2201', '2 / √((2 + 0) × (2 + 2)) = 0.707']);
  await page.getByLabel('Formula').selectOption('jaccard');
  await page.see('.sum', '2 / (2 + 0 + 2) = 0.5');
  await page.button(/^Slice$/).click();
  await page.button('Frequency').click();
  await page.button('larger.js').click();
  t.same(await page.texts('[data-line="4"] .gutter'), ['2/2']);
  await page.leave();
});

t.test('source, values and the names of files and tests stay text', NEEDS_BROWSER, async (t) => {
  const markup = '</script><!--<img src=x onerror=alert(1)>&amp; \\N "';
  const name = '<b onclick=x>&"#.js';
  const cwd = project({
    [name]: [`// ${markup}`, `exports.text = () => ${JSON.stringify(markup)} + NaN;`],
    'a.test.js': [
      `require('node:test')(${JSON.stringify(markup)}, () => require('node:assert').equal(require(${JSON.stringify(`./${name}`)}).text(), 1));`,
    ],
  });
  const page = await open(t, await report(cwd, 'locate', '--no-rerun', '--', 'node', 'a.test.js'));
  await page.see('.failure', markup);
  await page.see('.row', `// ${markup}`);
  for (const view of ['Matrix', 'Story', 'Compare', 'Exercise', /^Slice$/]) {
    await page.button(view).click();
    t.equal(await page.locator('img, [onclick], [onerror]').count(), 0);
  }
  await page.keyboard.press('s');
  await page.see('h1', markup);
  await page.see('.story li', `${name}:2`);
  await page.see('.story .workings', '</script><!--');
  await page.button(/^Slice$/).click();
  await page.see('.node', '</script><!--');
  await page.button(name).click();
  await page.value(2, '+').click();
  await page.reload();
  await page.see('h1', `${name}:2`);
  await page.leave();
});

t.test('a slice that stops at untraced code says so', NEEDS_BROWSER, async (t) => {
  const cwd = project({ 'app.js': ["const text = require('node:fs').readFileSync('package.json', 'utf8');"] });
  const page = await open(t, await report(cwd, 'slice', 'app.js', '--at', 'app.js:1:text'));
  for (const view of ['Story', /^Slice$/]) {
    await page.button(view).click();
    t.match(await page.getByRole('note').textContent(), /causes may be missing.* the file system .* at app.js:1/);
  }
});

t.test('a large run is cut, and says so', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const cwd = project({
    'main.js': [
      'let sum = 0, other = 0;',
      'for (let i = 0; i < 2e5; i++) {',
      '  sum += i;',
      '  other += 2;',
      '  if (i === 9e4) sum -= 1;',
      '}',
      'console.log(sum, other);',
    ],
  });
  const page = await open(t, await report(cwd, 'slice', 'main.js', '--at', 'main.js:7:sum'));
  t.match(await page.texts('.notices'), [/holds [12]\d\d,\d{3} of the run's [\d,]{7,} steps/]);
  await page.locator('.story li', { hasText: 'sum -= 1' }).click();
  await page.see('.row.now', 'sum -= 1');
  await page.button(/^Slice$/).click();
  t.same(await page.linesAfter('sum 19999899999'), [1, 2, 3, 5, 7], 'the first slice is that of the whole run');
  await page.value(7, 'other').click();
  t.ok((await page.linesAfter('other 400000')).includes(4));
  await page.leave();
});

t.test('a difference leads to its line in the slice', NEEDS_BROWSER, async (t) => {
  const cwd = project({
    'a.js': [
      'const half = (n) => (n > 2 ? n / 0 : n / 2);',
      'for (const n of [2, 4]) {',
      '  const result = half(n);',
      '}',
    ],
  });
  const page = await open(t, await report(cwd, 'diff', 'a.js', '--at', 'a.js:3:result', '--against', '1'));
  await page.see('.differences');
  t.match(await page.texts('tr.branch td'), [/a.js:1/, /n > 2/, /^true/, /^false/]);
  await page.locator('tr.branch button').click();
  await page.see('.row.in');
  t.same(await page.linesAfter('result Infinity'), [1, 2, 3]);
  await page.button('Story').click();
  await page.locator('.story li', { hasText: 'const result' }).click();
  await page.see('.variable.fresh', 'Infinity');
  await page.leave();
});

t.test('imported coverage is coloured too, with or without its sources', NEEDS_BROWSER, async (t) => {
  const files = {
    spectra: ['Fee#1', 'Fee#2', 'Gone#7'],
    matrix: ['1 1 1 -', '1 0 1 +'],
    'Fee.java': ['one();', '<b>two</b>();'],
  };
  const page = await open(t, await report(project(files), 'locate', '--from', '.'));
  await page.see('[data-line="2"]', '<b>two</b>');
  t.match(await page.texts('.row'), [/#2[^]*one/, /#1[^]*two/]);
  await page.getByText('Gone.java:7').click();
  await page.getByText('Matrix').click();
  await page.see('table', 'test 2');
  await page.leave();
});

t.test("a student's marks last, and are judged by the whole run", { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const cwd = project({
    'main.js': [
      'let sum = 0;',
      'let other = 0;',
      'for (let i = 0; i < 2e5; i++) {',
      '  if (i === 9e4) sum += 1;',
      '  sum += i;',
      '}',
      'console.log(sum, other);',
    ],
  });
  const page = await open(t, await report(cwd, 'slice', 'main.js', '--at', 'main.js:7:sum'), '#view=exercise');
  for (const line of [1, 3, 4]) await page.locator(`[data-line="${line}"]`).click();
  await page.button(/^Slice$/).click();
  await page.button('Exercise').click();
  await page.reload();
  t.same(await page.linesAfter('sum'), [1, 3, 4]);
  await page.locator('[data-line="5"]').click();
  await page.button('Reveal the slice').click();
  await page.reload();
  await page.see('h2', 'That is the slice.');
  t.match(await page.saved('Save as an exercise'), '<title>Exercise: sum at main.js:7</title>');
  await page.keyboard.press('d');
  await page.see('.task', 'only to its first question');
  await page.leave();
});

t.test(
  'Shift-click adds to the first question, and Esc leaves nothing behind',
  { ...NEEDS_BROWSER, ...SLOW },
  async (t) => {
    const page = await open(t, await cart(), SLICE);
    await page.value(26, 'shipping').click({ modifiers: ['Shift'] });
    t.match(await page.texts('h1 > span'), [/^Why is due 105/, /^Why is shipping 5/]);
    await page.value(8, 'sum').click();
    await page.button('Effects').click();
    await page.keyboard.press('Escape');
    await page.value(11, 'sum').click();
    await page.see('h1', 'Why is sum');
    await page.keyboard.press('Escape');
    await page.locator('[data-line="23"] .number').click();
    for (let hops = 0; hops < 8; hops++) {
      await page.keyboard.press('+');
      await page.waitForTimeout(100);
    }
    await page.see('.node.marked', 'const items');

    const whole = fs.readFileSync(await cart());
    for (const length of [2000, whole.length >> 1]) {
      await page.goto(`file://${project({ 'cut.html': whole.subarray(0, length) })}/cut.html`);
      await page.see('p', 'the file is cut short');
    }
    await page.close();
  },
);

t.test('a line that only passing tests ran is not said never to have run', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const file = await report(path.join(ROOT, 'examples/shipping'), 'locate', '--no-rerun', '--', 'node', '--test');
  const page = await open(t, file, `${SLICE}&file=shipping.js`);
  t.same(await page.linesAfter('', 'never'), [9]);
  t.same(await page.texts('.legend.never'), ['× not run by the traced tests']);
  await page.leave();
});

t.test('a click inside a conditional or logical expression', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const lines = ['const price = 10;', 'const tax = 2;', 'const vip = true;', 'const a = vip ? price + tax : price;'];
  const cwd = project({ 'main.js': [...lines, 'const b = vip && price + tax;'] });
  const page = await open(t, await report(cwd, 'slice', 'main.js', '--at', 'main.js:1:price'), SLICE);
  for (const line of [4, 5]) {
    await page.value(line, /^\s*\+\s*$/).click();
    t.same(await page.linesAfter(`price + tax 12 at main.js:${line}`), [1, 2, 3, line]);
  }
  await page.leave();
});

t.test('the slider ends on the line that crashes, on any screen', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const cwd = project({
    'main.js': [
      'const user = null;',
      "const aNameThatIsLongerThanAnyPhoneHasRoomForInOneLine = 'a value of some length';",
      'const name = user.name;',
    ],
  });
  const page = await open(t, await report(cwd, 'slice', 'main.js'), `${SLICE}&panel=values`);
  t.match(await page.texts('output'), [/^3 of 3 line 3:/]);
  await page.setViewportSize({ width: 375, height: 700 });
  const { width } = await page.locator('.variable :last-child', { hasText: 'a value' }).boundingBox();
  t.ok(width > 150, 'a long name leaves room for its value', { width });
  t.equal(await page.locator('html').evaluate((root) => root.scrollWidth), 375);
  await page.leave();
});

t.test('a suspect is marked on the line that its evidence names', { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const cwd = project({
    'fee.js': [
      'exports.fee = (weight) => {',
      '  const fee =',
      '    weight > 6',
      '      ? 7',
      '      : 5;',
      '  return fee;',
      '};',
    ],
    'fee.test.js': [
      "const [test, assert, { fee }] = [require('node:test'), require('node:assert'), require('./fee.js')];",
      "test('light', () => assert.equal(fee(1), 5));",
      "test('heavy', () => assert.equal(fee(9), 7));",
      `test('edge', () => assert.equal(fee(6), 7, '${'a long message, '.repeat(11)}to its end'));`,
    ],
  });
  const page = await open(t, await report(cwd, 'locate', '--', 'node', '--test'));
  await page.see('.failure', 'to its end');
  t.ok(await page.locator('.failure').evaluate((each) => each.scrollWidth <= each.clientWidth), 'the message is whole');
  t.ok((await page.linesAfter('1 test failed', 'suspect')).includes(3));
  await page.locator('[data-line="3"]').click();
  await page.see('.suspects .marked', 'fee.js:2');
  await page.leave();
});

t.test("the asked line stays in sight at the projector's size", { ...NEEDS_BROWSER, ...SLOW }, async (t) => {
  const cwd = project({ 'main.js': ['let n = 0;', ...Array(80).fill('n += 1;'), 'console.log(n);'] });
  await whyslice(cwd, 'slice', 'main.js', '--at', 'main.js:82', '-o', 'report.html');
  const page = await open(t, path.join(cwd, 'report.html'), '#view=slice&size=projector');
  const { y } = await page.locator('[data-line="82"]').boundingBox();
  t.ok(y > 0 && y < page.viewportSize().height, `${y}`);
  await page.leave();
});
