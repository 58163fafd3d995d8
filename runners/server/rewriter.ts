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
  /** The original of a function or class, given its text as it runs. */
  restore?(text: string): string | undefined;
}

export interface Rewriter {
  sources: Source[];
  counted: CountedSource[];
  rewrite(file: string, parsed: Parsed): Instrumented;
}

export interface Rewriting {
  mode: Mode;
  watches: Watch[];
  /** Whether some run may force an outcome. */
  steers: boolean;
  /** For each file, the offsets of the statements to mutate. Without it, all are. */
  mutable?: Map<string, number[]>;
}

async function counting({ mode, steers, mutable }: Rewriting): Promise<Rewriter> {
  const { count } = await import('../../instrument/coverage/count.ts');
  const branches =
    mode === 'coverage'
      ? (await import('../../instrument/coverage/outcomes.ts')).outcomes
      : (await import('../../instrument/switch/switches.ts')).switches(steers);
  const { mutants } = mode === 'mutate' ? await import('../../instrument/mutate/mutants.ts') : {};
  const counted: CountedSource[] = [];
  let next = 0;
  const rewrite: Rewriter['rewrite'] = (_, parsed) => {
    const mutating = mutants ? [mutants(parsed, steers, mutable && (mutable.get(parsed.path) ?? []))] : [];
    const { source, nextCounter, ...instrumented } = count(parsed, next, [...mutating, branches]);
    next = nextCounter;
    counted.push(source);
    return instrumented;
  };
  return { sources: [], counted, rewrite };
}

async function tracing({ watches: watched, steers }: Rewriting): Promise<Rewriter> {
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
    const { code, locate, source } = instrument(parsed, scopes, {
      firstSite: next,
      id: file,
      resolve,
      watches,
      steers,
    });
    next += Math.max(source.sites.length, 1);
    sources.push(source);
    return { code, locate, firstSite: source.firstSite };
  };
  return { sources, counted: [], rewrite };
}

/** Each mode is loaded only if it is used, as the program is waiting. */
export const rewriterFor = (how: Rewriting): Promise<Rewriter> => (how.mode === 'trace' ? tracing(how) : counting(how));
