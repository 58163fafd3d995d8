// What the playground downloads, and how long it takes from Run to a slice, in Chromium: node bench/playground.js
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { launch } from '../test/support/browser.js';
import { servePlayground } from '../test/support/playground.js';
import { project } from '../test/support/project.js';
import { median, table } from './support.js';

const VISITS = 5;
const RUNS = 3;

/** Twenty lines. Each `mark` gives another text, and another value at the end. */
const programOf = (mark, type) => `function sorted(given${type('number[]')}) {
  const list = [...given];
  for (let i = 1; i < list.length; i++) {
    const held = list[i];
    let at = i;
    while (at > 0 && list[at - 1] > held) {
      list[at] = list[at - 1];
      at--;
    }
    list[at] = held;
  }
  return list;
}
const scores${type('number[]')} = [];
for (let i = 0; i < 20; i++) scores.push((i * 37) % 101);
const inOrder = sorted(scores);
const best = inOrder.at(-1);
const mark${mark} = (inOrder[9] + inOrder[10]) / 2;
console.log(best);
console.log(mark${mark});`;

/** Runs in the page. Gives the time from a click on Run to the first frame whose heading has this text. */
const timeOfRun = (button, heading) =>
  new Promise((resolve) => {
    const { document, requestAnimationFrame } = globalThis;
    const started = performance.now();
    const isThere = () =>
      document.querySelector('h1')?.textContent.includes(heading) && document.querySelector('.row.in');
    const look = () =>
      isThere() ? setTimeout(() => resolve(performance.now() - started)) : requestAnimationFrame(look);
    button.click();
    look();
  });

async function visit(browser, site, type) {
  const page = await browser.newPage();
  site.asked.length = 0;
  await page.goto(site.url, { waitUntil: 'commit' });
  await page.locator('.row.in').first().waitFor();
  const opened = await page.evaluate(() => performance.now());
  const times = [];
  for (let mark = 0; mark < RUNS; mark++) {
    await page.getByRole('button', { name: 'Edit', exact: true }).click();
    await page.locator('.cm-content').fill(programOf(mark, type));
    times.push(await page.getByRole('button', { name: 'Run', exact: true }).evaluate(timeOfRun, `mark${mark}`));
  }
  await page.close();
  const sizes = [...new Set(site.asked)].map((name) => gzipSync(fs.readFileSync(path.join(site.folder, name))).length);
  return { opened, times, bytes: sizes.reduce((a, b) => a + b) };
}

const browser = await launch();
const rows = [];
for (const [language, name, type] of [
  ['JavaScript', 'start.js', () => ''],
  ['TypeScript', 'start.ts', (each) => `: ${each}`],
]) {
  const site = await servePlayground(path.join(project({ [name]: 'const a = 1;\nconsole.log(a);' }), name));
  const visits = [];
  for (let i = 0; i < VISITS; i++) visits.push(await visit(browser, site, type));
  site.close();
  const times = visits.flatMap((each) => each.times);
  rows.push([
    language,
    {
      'Download, gzipped': `${(visits[0].bytes / 1e6).toFixed(2)} MB`,
      'Open, to the first slice': Math.round(median(visits.map((each) => each.opened))),
      'Run, to its slice': Math.round(median(times)),
      'Slowest run': Math.round(Math.max(...times)),
    },
  ]);
}
await browser.close();
table(rows);
