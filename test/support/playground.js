// An exported playground on a plain server, and a way to ask its engine as its page does.
import path from 'node:path';
import { fromJson } from '../../dist/slicer/portable/format.js';
import { project, whyslice } from './project.js';
import { serveFolder } from './static-server.js';

/** `flags` are for `explore`. Close the result when done. */
export async function servePlayground(...flags) {
  const cwd = project({});
  const { status, stderr } = await whyslice(cwd, 'explore', '--export', 'site', ...flags);
  if (status !== 0) throw new Error(stderr);
  return { ...(await serveFolder(path.join(cwd, 'site'))), folder: path.join(cwd, 'site') };
}

/** Runs in the page, before its own script. The page counts its requests up from 1, so these count down. */
function shareEngine() {
  let id = 0;
  globalThis.Worker = class extends globalThis.Worker {
    constructor(...args) {
      super(...args);
      const ready = new Promise((resolve) =>
        this.addEventListener('message', ({ data }) => data.type === 'ready' && resolve()),
      );
      globalThis.askEngine = async (order) => {
        const own = --id;
        await ready;
        this.postMessage({ type: 'run', id: own, order, timeout: order.timeout });
        return new Promise((resolve) =>
          this.addEventListener(
            'message',
            ({ data }) => data.type === 'reply' && data.id === own && resolve(data.json),
          ),
        );
      };
    }
  };
}

/** Gives `run(files, changes)`. The first file is the one that runs. */
export async function engineIn(page, url) {
  // Playwright and Puppeteer each have a name for this.
  await (page.addInitScript ?? page.evaluateOnNewDocument).call(page, shareEngine);
  await page.goto(url);
  await page.waitForFunction(() => 'askEngine' in globalThis);
  return async (files, changes = {}) => {
    const [first, ...others] = Object.entries(files).map(([name, text]) => ({ name, text }));
    const order = { ...first, others, expected: '', forces: [], searches: false, timeout: 5, ...changes };
    return fromJson(await page.evaluate((each) => globalThis.askEngine(each), order));
  };
}
