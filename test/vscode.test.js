import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { basket } from './support/basket.js';
import { SLOW } from './support/thorough.js';
import { NEEDS_VSCODE, openVSCode } from './support/vscode.js';

const options = { skip: NEEDS_VSCODE.skip || SLOW.skip, timeout: 900_000 };

t.test('in VS Code, from a red test to its fix', options, async (t) => {
  const cwd = basket('vitest', {
    'basket.config.js': "import('node:fs').then((fs) => fs.writeFileSync('ran', ''));",
    '.vscode/settings.json': JSON.stringify({ 'whyslice.command': ['npm', 'test'] }),
  });
  const source = path.join(cwd, 'basket.ts');
  const manifest = JSON.parse(fs.readFileSync(path.join(cwd, 'package.json'), 'utf8'));
  manifest.scripts.pretest = 'node basket.config.js';
  fs.writeFileSync(path.join(cwd, 'package.json'), JSON.stringify(manifest));
  const page = await openVSCode(t, cwd, { 'whyslice.node': process.execPath });
  const askAboutTest = async () => {
    await page.openFile('basket.test.ts');
    await page.getByRole('button', { name: 'Why does this test fail?' }).nth(1).click();
  };
  const textOf = async (row) => (await row.innerText()).replace(/\s+/g, ' ');

  await askAboutTest();
  await page.toast('until you trust this workspace').waitFor();
  t.notOk(fs.existsSync(path.join(cwd, 'ran')), 'nothing runs in a workspace that is not trusted');
  await page.run('Clear All Notifications');
  await page.run('Manage Workspace Trust');
  await page
    .getByRole('button', { name: /^Trust/ })
    .first()
    .click();
  await page.getByText('Restricted Mode is intended').first().waitFor({ state: 'hidden' });
  await page.keyboard.press('Escape');

  await askAboutTest();
  await page.toast('Cancel').getByRole('button', { name: 'Cancel' }).click();
  await page.toast('Cancel').waitFor({ state: 'hidden' });
  await askAboutTest();
  await page.row('Story', 'is 105, expected 95').waitFor();
  t.ok(fs.existsSync(path.join(cwd, 'ran')), "the project's own command runs");
  const suspect = page.row('Suspects', /^1\s+basket.ts:13.*failing/);
  await suspect.click();
  await page.getByText('Ln 13, Col 3').waitFor();
  await page.hasNote('[3] false: member is true');
  await t.resolves(page.hasOpacity('names.push', '0.4'), 'what is outside the slice is dim');
  await t.resolves(page.hasOpacity('let sum', '1'), 'what is in it is not');

  await suspect.getByRole('button', { name: 'Replay from here' }).click();
  await page.row('Call Stack', /total.*13:3/).waitFor();
  t.match(await textOf(page.row('Variables', 'sum')), 'sum = 100');
  for (const place of [/total.*9:3/, /total.*11:5/, /total.*10:5/]) {
    await page
      .getByRole('button', { name: /^Step Back/ })
      .first()
      .click();
    await page.row('Call Stack', place).waitFor();
  }
  await page.row('Variables', /sum =\s*40/).waitFor();
  if (process.env.UPDATE) await page.picture('docs/editor.png');

  await page.askAt('names.push', 'name)', 'Why this value?');
  t.match(
    await textOf(page.row('Story', 'Why is')),
    'Why is `item.name` "tea" at basket.ts:11 (occurrence 1 of 2',
    'up to the stop',
  );
  await page.run('Back to the story before');
  await page.askAt('sum *= 0.9', 'sum', 'Why did this line not run?');
  t.match(await textOf(page.row('Story', 'not run?')), /`!member` at basket.ts:13 .* was false/);
  await page.run('Back to the story before');
  const entry = page.row('Story', 'return sum');
  await entry.hover();
  await entry.getByRole('button', { name: 'Go on from here' }).click();
  await page.row('Story', 'Why is `sum` 100 at basket.ts:17').waitFor();

  await page.askAt('if (!member)', 'member', 'Force this condition');
  await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Force !member to be true' }).click();
  await page.hasNote('The test passes with !member forced true');
  await page.run('Debug: Stop');

  await page.run('Show the graph');
  await page
    .frameLocator('iframe.webview')
    .frameLocator('#active-frame')
    .locator('.node', { hasText: 'if (!member)' })
    .click();
  await page.getByText('Ln 13, Col 3').waitFor();
  const before = fs.readFileSync(source, 'utf8');
  const fix = page.locator('.action-widget .monaco-list-row', { hasText: 'Possible fix' });
  await page.keyboard.press('Control+.');
  await fix.waitFor();
  await page.keyboard.press('Enter');
  const stale = page.row('Story', 'basket.ts has changed since this run');
  await stale.waitFor();
  await page.hasNote(undefined);
  t.equal(fs.readFileSync(source, 'utf8'), before, 'no file is written unasked');

  await stale.click();
  await page.toast('No test fails: 2 tests passed').waitFor();
  t.same(
    fs.readFileSync(source, 'utf8').split('\n').toSpliced(12, 1),
    before.split('\n').toSpliced(12, 1),
    'the fix is one line',
  );
});
