// Applies one mode to each file of a run, and numbers sites and counters across the files.
import type { CountedSource } from '../../analysis/coverage/format.ts';
import { FIRST_SITE, type Source } from '../../analysis/trace/format.ts';
import type { Locator } from '../../instrument/output.ts';
import type { Parsed } from '../../instrument/parse.ts';
import type { Mode } from '../protocol.ts';
import { resolveModule } from './resolve.ts';

export interface Watch {
  /** Absolute, with links resolved. */
  path: string;
  line: number;
  expression?: string;
}

export interface Instrumented {
  /** In the language of the original. */
  code: string;
  locate: Locator;
  firstSite?: number;
}

export interface Rewriter {
  sources: Source[];
  counted: CountedSource[];
  rewrite(file: string, parsed: Parsed): Instrumented;
}

async function counting(): Promise<Rewriter> {
  const { count } = await import('../../instrument/coverage/count.ts');
  const counted: CountedSource[] = [];
  let next = 0;
  const rewrite: Rewriter['rewrite'] = (_, parsed) => {
    const { code, locate, source, nextCounter } = count(parsed, next);
    next = nextCounter;
    counted.push(source);
    return { code, locate };
  };
  return { sources: [], counted, rewrite };
}

async function tracing(watched: Watch[]): Promise<Rewriter> {
  const [{ resolveCriterion }, { instrument }, { Scopes }] = await Promise.all([
    import('../../instrument/criterion.ts'),
    import('../../instrument/instrument.ts'),
    import('../../instrument/scopes.ts'),
  ]);
  const sources: Source[] = [];
  let next = FIRST_SITE;
  const rewrite: Rewriter['rewrite'] = (file, parsed) => {
    const scopes = new Scopes(parsed);
    const asked = [...watched.entries()].filter(([, watch]) => watch.path === file);
    const watches = new Map(
      asked.map(([i, { line, expression }]) => [i, resolveCriterion(parsed, () => scopes, line, expression)]),
    );
    const resolved = new Map<string, string | undefined>();
    const resolve = (specifier: string): string | undefined =>
      (resolved.has(specifier) ? resolved : resolved.set(specifier, resolveModule(specifier, file))).get(specifier);
    const { code, locate, source } = instrument(parsed, scopes, { firstSite: next, id: file, resolve, watches });
    next += Math.max(source.sites.length, 1);
    sources.push(source);
    return { code, locate, firstSite: source.firstSite };
  };
  return { sources, counted: [], rewrite };
}

/** Each mode is loaded only if it is used, as the program is waiting. */
export const rewriterFor = ({ mode, watches }: { mode: Mode; watches: Watch[] }): Promise<Rewriter> =>
  mode === 'trace' ? tracing(watches) : counting();
