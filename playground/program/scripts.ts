// What the runtime asks about the program's files. Under Node, the instrumenter answers that.
import type { Position } from '../../analysis/host.ts';
import { replace, SafeMap } from '../../analysis/intrinsics.ts';
import { finishCounting } from '../../instrument/coverage/finish.ts';
import { finish, type Locator } from '../../instrument/output.ts';
import { LineIndex } from '../../support/line-index.ts';
import type { Site } from '../../trace/format.ts';
import { IMPORT, type Script } from '../messages.ts';
import { order } from './client.ts';

/** What makes a CommonJS file a function. It stands on the file's first line. */
export const WRAPPER = `${IMPORT}.define(function(exports,require,module,__filename,__dirname){`;

/** A `sourceURL` cannot hold white space. */
export const nameInStacks = ({ path }: Script): string => replace(/\s/g, path, '%20');

export const scripts = new SafeMap<string, Script>();
/** The browser knows a script by the URL that it was loaded from, or by the path that it was told. */
export const byUrl = new SafeMap<string, Script>();
const finished = new SafeMap<Script, { locate: Locator; restore?(text: string): string | undefined }>();

for (const script of order.scripts) {
  const { path, text, draft, firstSite } = script;
  scripts.set(path, script);
  byUrl.set(nameInStacks(script), script);
  finished.set(
    script,
    'sites' in draft ? finish(draft, new LineIndex(text), firstSite) : finishCounting({ ...draft.source, text }, draft),
  );
}

export function positionIn(file: string, line: number, column: number): Required<Position> | undefined {
  const script = byUrl.get(file);
  if (script === undefined) return undefined;
  if (line === 1 && script.format === 'commonjs') column -= WRAPPER.length;
  const segments = script.mappings?.[line - 1];
  const segment = segments?.findLast((each) => each[0] < column) ?? segments?.[0];
  const place = segment
    ? finished.get(script)!.locate(segment[2] + 1, segment[3] + 1)
    : finished.get(script)!.locate(line, column);
  return { ...place, source: script.firstSite, file: nameInStacks(script) };
}

export function siteAt(id: number): { site: Site; text: string } | undefined {
  for (let i = 0; i < order.scripts.length; i++) {
    const { draft, firstSite, text } = order.scripts[i];
    if ('sites' in draft && id >= firstSite && id < firstSite + draft.sites.length)
      return { site: draft.sites[id - firstSite], text };
  }
  return undefined;
}

/** What a function was before it got its counters. */
export function originalOf(text: string): string | undefined {
  let original: string | undefined;
  finished.forEach((each) => (original ??= each.restore?.(text)));
  return original;
}
