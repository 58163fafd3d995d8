// Writes the playground: the live page, and beside it what runs programs in the browser.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { digestOf } from '../../support/digest.ts';
import { refuse } from '../../support/problem.ts';
import { renderLive } from '../../viz/html/render.ts';
import type { Program } from '../../viz/html/report.ts';

/** Made by playground/build.js. */
const BUNDLES = path.resolve(import.meta.dirname, '../../playground');
const PAGE = 'index.html';
/** By this, an export knows that it may replace an earlier one. */
const MARK = '<!-- Written by whyslice explore --export. -->\n';

export function exportSite(folder: string, programs: Program[], timeout: number): void {
  const bundles = readdirSync(BUNDLES).map((name) => [name, readFileSync(path.join(BUNDLES, name))] as const);
  const version = digestOf(bundles.map(([, bytes]) => bytes.toString('base64'))).slice(0, 8);
  // The page comes first, so that its mark is there even if the export is cut short.
  const files = new Map<string, string | Buffer>([
    [PAGE, renderLive(programs, { version, timeout }) + MARK],
    ...bundles,
  ]);
  const taken = [...files.keys()].filter((name) => existsSync(path.join(folder, name)));
  if (taken.length > 0 && !(taken.includes(PAGE) && readFileSync(path.join(folder, PAGE), 'utf8').endsWith(MARK)))
    refuse(
      'cannot-write',
      `${path.join(folder, taken[0])} is there already, and no export has written it`,
      'Export to a folder of its own.',
    );
  try {
    mkdirSync(folder, { recursive: true });
    for (const [name, content] of files) writeFileSync(path.join(folder, name), content);
  } catch (error) {
    refuse('cannot-write', `Cannot write to ${folder}: ${(error as Error).message}`, 'Export to another folder.');
  }
}
