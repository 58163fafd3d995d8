// A report as one HTML file.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { toJson } from '../../slicer/portable/format.ts';
import { printable } from '../printable.ts';
import { documentOf } from './document.ts';
import type { Playground, Program, Report } from './report.ts';

/** Made by viz/page/build.js. */
const bundled = (name: string): string => readFileSync(new URL(`../page/${name}`, import.meta.url), 'utf8');

export function renderHtml(report: Report): string {
  const script = bundled('main.js');
  return documentOf({
    title: `${printable(report.title)} · whyslice`,
    style: bundled('main.css'),
    script,
    hash: createHash('sha256').update(script).digest('base64'),
    payload: gzipSync(toJson(report)).toString('base64'),
    isLive: report.programs !== undefined && report.playground === undefined,
    isPlayground: report.playground !== undefined,
  });
}

/** The page of `explore`. With `playground` it needs no server. */
export const renderLive = (programs: Program[], playground?: Playground): string =>
  renderHtml({
    title: playground ? 'Playground' : 'Explore',
    runs: [],
    kind: 'full',
    combine: 'union',
    warnings: [],
    programs,
    playground,
  });
