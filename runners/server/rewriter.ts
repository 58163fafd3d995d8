// A rewriter applies one mode to each file of a run, and numbers sites or counters across the files.
import { createRequire } from 'node:module';
import type { Generated, HookedSource } from '../../analysis/hooks/format.ts';
import type { Locator } from '../../instrument/output.ts';
import type { Parsed } from '../../instrument/parse.ts';
import type { CountedSource } from '../../trace/counters.ts';
import type { Source, Span } from '../../trace/format.ts';
import type { AnyMode } from '../protocol.ts';

export interface Watch {
  /** Absolute, with links resolved. */
  path: string;
  line: number;
  expression?: string;
  where?: string;
}

export interface Rewriting {
  cwd: string;
  mode: AnyMode;
  watches: Watch[];
  /** Whether some run may force an outcome. */
  steers: boolean;
  /** Set if the tracer has to do without V8's runtime functions. */
  isPortable?: boolean;
  /** For each file, the offsets of the statements to mutate. Without it, all are. */
  mutable?: Map<string, number[]>;
}

export interface Original {
  /** Absolute; and as answers name it. */
  file: string;
  path: string;
  text: string;
}

export interface Instrumented {
  /** In the language of the original. */
  code: string;
  locate: Locator;
  firstSite?: number;
  /** The original of a function or class, given its text as it runs. */
  restore?(text: string): string | undefined;
}

/** What is slow to make of a file, as plain data that can be cached. */
export interface Draft {
  /** Kept apart, as it is far larger than the rest. */
  text: string;
}

export interface Rewriter<D extends Draft = Draft> {
  sources?: Source[];
  counted?: CountedSource[];
  hooked?: HookedSource[];
  /** What the next draft of a file depends on, besides the file. */
  keyOf(original: Original): unknown;
  draft(original: Original, parsed: Parsed): D;
  /** Whether a draft from an earlier run still holds. */
  isCurrent?(original: Original, draft: D): boolean;
  /** Gives a draft its place in this run. */
  adopt(original: Original, draft: D): Instrumented;
  /** The code for an `eval`, or the arguments for `Function`. Throws if it has none. */
  generate?(generated: Generated): string[];
  siteAt?(id: number): { path: string; text: string; site: { span: Span; quote?: string } } | undefined;
}

/** The parser is slow to load while the program waits, and a run that finds all in the cache never needs it. */
export const fromInstrument = <T>(name: string): T =>
  createRequire(import.meta.url)(`../../instrument/${name}.js`) as T;

export const parser = (): typeof import('../../instrument/parse.ts') => fromInstrument('parse');

export function siteAmong<S extends { firstSite: number; sites: unknown[] }>(
  sources: S[],
  id: number,
): (S & { site: S['sites'][number] }) | undefined {
  const source = sources.findLast(({ firstSite }) => firstSite <= id);
  const site = source?.sites[id - source.firstSite];
  return site === undefined ? undefined : { ...source!, site };
}
