// Chromium, if the machine has one: $CHROMIUM, or else the first on the PATH.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const onPath = (process.env.PATH ?? '')
  .split(path.delimiter)
  .flatMap((folder) => NAMES.map((name) => path.join(folder, name)));

/** A browser that is named must work, so naming one rules out a skip. */
const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));

export const NEEDS_BROWSER = {
  skip: executablePath === undefined && 'no Chromium is on the PATH, and CHROMIUM is not set',
};

const QUIET = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export const launch = () => chromium.launch({ executablePath, args: QUIET });

/** Gives `open(t, fileOrUrl, hash)`. Its test fails if the page logs an error, or asks for anything but its own server. */
export function browserFor(root) {
  let browser;
  root.teardown(async () => (await browser)?.close());
  return async (t, where, hash = '') => {
    const url = new URL(where.startsWith('http:') ? where : pathToFileURL(where));
    const page = await (await (browser ??= launch())).newPage({ viewport: { width: 1300, height: 800 } });
    const troubles = [];
    const isOwn = (asked) => asked === url.href || asked.startsWith(`${url.origin}/`) || asked.startsWith('blob:');
    page.on('console', (message) => troubles.push(message.text()));
    page.on('pageerror', (error) => troubles.push(error.stack));
    page.on('request', (request) => isOwn(request.url().split('#')[0]) || troubles.push(request.url()));
    page.on('dialog', (dialog) => (troubles.push(dialog.message()), dialog.dismiss()));
    await page.goto(url.href + hash);
    await page.locator('.top').waitFor();
    const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
    return Object.assign(page, {
      see,
      /** Waits for the heading, and gives the lines in that state. */
      async linesAfter(heading, state = 'in') {
        await see('h1', heading);
        return page.locator(`.row.${state}`).evaluateAll((rows) => rows.map((row) => Number(row.dataset.line)));
      },
      value: (line, text) => page.locator(`[data-line="${line}"] .value`, { hasText: text }).first(),
      button: (name) => page.getByRole('button', { name }).first(),
      texts: (selector) => page.locator(selector).allInnerTexts(),
      async saved(name) {
        const [download] = await Promise.all([page.waitForEvent('download'), page.button(name).click()]);
        return fs.readFileSync(await download.path(), 'utf8');
      },
      async leave() {
        await page.close();
        t.same(troubles, [], 'no errors in the console, and no requests');
      },
    });
  };
}
