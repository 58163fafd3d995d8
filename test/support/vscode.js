// A real VS Code with the extension installed: code-server on loopback, in Chromium.
import { execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { launch, NEEDS_BROWSER } from './browser.js';
import { node, project, ROOT } from './project.js';
import { whyNot } from './tools.js';

const onPath = (process.env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, 'code-server'));
const program = process.env.CODE_SERVER ?? onPath.find((file) => fs.existsSync(file));

export const NEEDS_VSCODE = {
  skip: NEEDS_BROWSER.skip || whyNot('code-server, on the PATH or in CODE_SERVER', program),
};

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'window.commandCenter': false,
  'window.title': '${activeEditorShort}',
  'debug.toolBarLocation': 'docked',
  'extensions.autoCheckUpdates': false,
  'security.workspace.trust.startupPrompt': 'never',
  'typescript.disableAutomaticTypeAcquisition': true,
  'js/ts.validate.enabled': false,
  'typescript.validate.enable': false,
};

function listening(child) {
  let said = '';
  return new Promise((resolve, reject) => {
    child.stdout.on('data', (text) => {
      const [, origin] = /listening on (http:\S+)/.exec((said += text)) ?? [];
      if (origin) resolve(origin);
    });
    child.on('error', reject).on('exit', () => reject(new Error(said)));
  });
}

/** Gives a page on which `cwd` is open, and not yet trusted. */
export async function openVSCode(t, cwd, settings = {}) {
  const home = project({ 'data/User/settings.json': JSON.stringify({ ...SETTINGS, ...settings }) });
  const vsix = path.join(home, 'whyslice.vsix');
  const packed = await node(ROOT, 'editor/pack.js', vsix);
  if (packed.status !== 0) throw new Error(packed.stderr);
  // conda's code-server needs the Node beside it. With no gallery, it asks no other host for anything.
  const PATH = [path.dirname(program), process.env.PATH].join(path.delimiter);
  const env = { ...process.env, PATH, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: '{}' };
  const folders = ['--user-data-dir', path.join(home, 'data'), '--extensions-dir', path.join(home, 'extensions')];
  await promisify(execFile)(program, [...folders, '--install-extension', vsix], { env });
  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  const server = spawn(program, [...folders, ...quiet, '--auth', 'none', '--bind-addr', '127.0.0.1:0'], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const browser = launch();
  t.teardown(async () => {
    await (await browser).close();
    process.kill(-server.pid, 'SIGKILL');
  });
  const origin = await listening(server);
  const page = await (await browser).newPage({ viewport: { width: 1400, height: 860 } });
  page.setDefaultTimeout(90_000);
  await page.route(
    (url) => url.hostname !== '127.0.0.1',
    (route) => route.abort(),
  );
  await page.goto(`${origin}?folder=${encodeURIComponent(cwd)}`);
  await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();

  const rowsOf = (view) =>
    page.locator('.pane', { has: page.locator(`.pane-header[aria-label^="${view}"]`) }).locator('.monaco-list-row');
  /** A list or a menu is filled once, as it opens, and a busy VS Code may not have had the item by then. */
  async function patiently(open, item) {
    for (let left = 20; ; left--) {
      try {
        await open();
        await item.hover({ timeout: 4000 });
        return item;
      } catch (error) {
        if (left === 0) throw error;
        await page.keyboard.press('Escape');
      }
    }
  }
  async function pick(typed, hasText) {
    const open = async () => {
      await page.keyboard.press('F1');
      await page.locator('.quick-input-box input').fill(typed, { timeout: 4000 });
    };
    await (await patiently(open, page.locator('.quick-input-list .monaco-list-row', { hasText }).first())).click();
  }
  return Object.assign(page, {
    rowsOf,
    row: (view, hasText) => rowsOf(view).filter({ hasText }).first(),
    run: (title) => pick(`>${title}`, title),
    async openFile(name) {
      await pick(name, path.basename(name));
      await page.locator('.tab.active', { hasText: path.basename(name) }).waitFor();
    },
    /** VS Code writes spaces as no-break spaces. */
    codeLine: (text) =>
      page
        .locator('.editor-instance .view-line', {
          hasText: new RegExp(text.replace(/[^\w ]/g, '\\$&').replaceAll(' ', '\\s')),
        })
        .first(),
    toast: (hasText) => page.locator('.notification-toast', { hasText }).first(),
    /** Right-clicks a word of a line, and picks from the menu. */
    async askAt(text, word, title) {
      const { x, y } = await page.codeLine(text).evaluate((line, wanted) => {
        const walker = line.ownerDocument.createTreeWalker(line, 4);
        while (walker.nextNode() && !walker.currentNode.data.includes(wanted));
        const range = line.ownerDocument.createRange();
        range.setStart(walker.currentNode, walker.currentNode.data.indexOf(wanted) + 1);
        return range.getBoundingClientRect().toJSON();
      }, word);
      await patiently(
        () => page.mouse.click(x, y + 6, { button: 'right' }),
        page.getByRole('menuitem', { name: title }),
      );
      await page.keyboard.press('Enter');
    },
    /** Waits for a text that the extension puts after a line, or without one until there is none. They are in style sheets. */
    hasNote: (text) =>
      page.waitForFunction((wanted) => {
        const spans = [...globalThis.document.querySelectorAll('.editor-instance .view-line span[class*="ced-"]')];
        const notes = spans
          .map((span) => globalThis.getComputedStyle(span, '::after').content)
          .filter((each) => each !== 'none');
        return wanted === undefined ? notes.length === 0 : notes.includes(JSON.stringify(wanted));
      }, text),
    /** The editor redraws its lines at any time, so a line is found and measured in one go. */
    hasOpacity: (text, opacity) =>
      page.waitForFunction(
        ([wanted, expected]) => {
          const lines = [...globalThis.document.querySelectorAll('.editor-instance .view-line')];
          const line = lines.find((each) => each.textContent.replace(/\s/g, ' ').includes(wanted));
          const span = line && [...line.querySelectorAll('span span')].at(-1);
          return span && globalThis.getComputedStyle(span).opacity === expected;
        },
        [text, opacity],
      ),
    async picture(name) {
      await page.mouse.move(200, 480);
      await page.waitForTimeout(1000);
      await page.screenshot({ path: path.join(ROOT, name) });
    },
  });
}
