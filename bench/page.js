// How long a report takes to open and to answer, in Chromium: node bench/page.js
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { slice } from '../dist/index.js';
import { launch } from '../test/support/browser.js';
import { median, round, table } from './support.js';

const ROUNDS = 5;
const programOf = (orders) => `const stock = new Map();
function sell(item, count) {
  const entry = stock.get(item) ?? { sold: 0, takings: 0 };
  entry.sold += count;
  if (count > 3) entry.takings += count * 9;
  else entry.takings += count * 10;
  stock.set(item, entry);
  return entry.takings;
}
let seed = 1;
let best = 0;
for (let order = 0; order < ${orders}; order++) {
  seed = (seed * 75) % 65537;
  best = Math.max(best, sell('item ' + (seed % 7), seed % 6));
}
const sold = stock.get('item 5').sold;
console.log(best, sold);
`;

/** Runs in the page. Resolves to the page's clock, just after the first frame in which the selector matches. */
const painted = (selector) =>
  new Promise((resolve) => {
    const { document, requestAnimationFrame } = globalThis;
    const look = () =>
      document.querySelector(selector) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });

async function visit(browser, file) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href, { waitUntil: 'commit' });
  const when = (selector) => page.evaluate(painted, selector);
  const times = { open: await when('.row.in'), 'open, with graph': await when('.node') };
  const act = async (target, change, selector) => {
    const [started, ended] = await page
      .locator(target)
      .first()
      .evaluate(
        async (element, [wait, value, wanted]) => {
          const now = performance.now();
          if (value === null) element.click();
          else Object.assign(element, { value }).dispatchEvent(new Event('input'));
          return [now, await (0, eval)(wait)(wanted)];
        },
        [String(painted), change, selector],
      );
    return [started, ended - started];
  };
  const [clicked, click] = await act('[data-line="16"] .value', null, '[data-line="16"].asked');
  const graphed = (await when('[aria-busy=false] .node.marked[aria-label^="Line 16"]')) - clicked;
  const [, slid] = await act('[type=range]', '20', '.variable');
  await page.close();
  return { ...times, click, 'click, with graph': graphed, slider: slid };
}

const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'whyslice-page-'));
const browser = await launch();
const rows = [];
for (const orders of [4, 3700, 40_000]) {
  fs.writeFileSync(path.join(cwd, 'shop.js'), programOf(orders));
  const found = await slice({ cwd, program: 'shop.js', at: 'shop.js:17:best', explorable: true, output: 'ignore' });
  const html = await found.render('html');
  fs.writeFileSync(path.join(cwd, 'report.html'), html);
  const { steps } = JSON.parse(gunzipSync(Buffer.from(/application\/gzip">([^<]*)/.exec(html)[1], 'base64'))).runs[0]
    .packed;
  const visits = [];
  for (let i = 0; i < ROUNDS; i++) visits.push(await visit(browser, path.join(cwd, 'report.html')));
  const medians = Object.keys(visits[0]).map((name) => [name, Math.round(median(visits.map((each) => each[name])))]);
  rows.push([`${steps.all} steps`, { kept: steps.kept, MB: round(html.length / 1e6), ...Object.fromEntries(medians) }]);
}
table(rows);
const [[, small], [name, large]] = rows;
console.log(
  `In ms. Against the smallest, ${name} take ${round(large.open / small.open)}x to open, and ${round(large.click / small.click)}x to answer a click`,
);
await browser.close();
fs.rmSync(cwd, { recursive: true });
