// Hooks `import`. These serve both `module.register`, which runs them in a thread of its own, and `registerHooks`.
import { type LoadFnOutput, type LoadHookContext, type ResolveFnOutput, type ResolveHookContext } from 'node:module';
import urls from 'node:url';
import { getterOf, includes, isPromise, isSet } from '../../analysis/intrinsics.ts';
import { indexOf, startsWith, uncurry } from '../../support/captured.ts';
import { isScriptFile, needsCompiler } from '../../support/file-kinds.ts';
import type { Loaded } from '../protocol.ts';
import { askToResolve, inProject, isSelected, settings } from './client.ts';
import { compiledByWhyslice, forLoader, isUntransformed, nodeCompiles, wasCompiledByWhyslice } from './compilers.ts';

type Next<Context, Output> = (target: string, context: Context) => Output | Promise<Output>;
type NextLoad = Next<LoadHookContext, LoadFnOutput>;

const { fileURLToPath, pathToFileURL } = urls;
const { load: loadShared } = Atomics;
const hrefOf = getterOf<string>(URL.prototype, 'href');
const setHas = uncurry(Set.prototype.has);
const then = uncurry(Promise.prototype.then) as <T>(
  promise: Promise<T>,
  change?: (value: T) => T,
  recover?: (error: unknown) => T,
) => Promise<T>;

const pathOf = (url: string | undefined): string | undefined =>
  url !== undefined && startsWith(url, 'file:') ? fileURLToPath(url) : undefined;
/** Some versions of Node give the conditions as a set. */
const isRequire = ({ conditions }: { conditions?: string[] }): boolean =>
  isSet(conditions) ? setHas(conditions, 'require') : includes(conditions ?? [], 'require');
let hasEntry = false;

export const hasLoaderOption = /--(experimental-)?loader\b/.test(
  `${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS}`,
);

/** What the program's thread tells these hooks, at the indexes below. */
export let shared: Int32Array = new Int32Array(new SharedArrayBuffer(12));
/** How often a warm worker has started over. A module cannot be unloaded, so each time it gets another URL. */
export const GENERATION = 0;
/** It is 1 once the program has registered hooks of its own. */
export const HAS_HOOKS = 1;
/** It is 1 while those are being loaded. They run in the thread of these hooks, which has no runtime for probes. */
export const IS_REGISTERING = 2;

export function initialize(given: Int32Array): void {
  shared = given;
}

function renewed(found: ResolveFnOutput): ResolveFnOutput {
  const path = pathOf(found.url);
  if (path === undefined || !isSelected(path)) return found;
  // eslint-disable-next-line whyslice/no-replaceable -- a warm worker is not used again once a run has changed a global
  const url = new URL(found.url);
  // eslint-disable-next-line whyslice/no-replaceable -- as above
  url.searchParams.set('whyslice', `${loadShared(shared, GENERATION)}`);
  return { ...found, url: hrefOf(url) };
}

function find(
  specifier: string,
  context: ResolveHookContext,
  next: Next<ResolveHookContext, ResolveFnOutput>,
): ReturnType<typeof next> {
  const from = pathOf(context.parentURL);
  if (from === undefined || !wasCompiledByWhyslice(from)) return next(specifier, context);
  // TypeScript's own rules apply only where Node's find nothing.
  const recover = (error: unknown): ResolveFnOutput => {
    const path = askToResolve(specifier, from);
    if (path === null) throw error;
    return { url: hrefOf(pathToFileURL(path)), shortCircuit: true };
  };
  try {
    const result = next(specifier, context);
    return isPromise(result) ? then(result as Promise<ResolveFnOutput>, undefined, recover) : result;
  } catch (error) {
    return recover(error);
  }
}

export const resolve: typeof find = (specifier, context, next) => {
  const found = find(specifier, context, next);
  if (loadShared(shared, GENERATION) === 0 || isRequire(context)) return found;
  return after(found, renewed);
};

const decode = TextDecoder.prototype.decode.bind(new TextDecoder());
const textOf = (source: LoadFnOutput['source']): string | undefined =>
  typeof source === 'string' || !source ? (source ?? undefined) : decode(source as Uint8Array);

function after<T>(result: T | Promise<T>, change: (value: T) => T): T | Promise<T> {
  return isPromise(result) ? then(result as Promise<T>, change) : change(result);
}

/**
 * Puts instrumented text in the place of the file's own. A loader that was registered after whyslice gets it from this
 * hook's result. One that was there before gets it from Node's own hook, which reads no file if the context has a source.
 */
function handOver(url: string, context: LoadHookContext, next: NextLoad, loaded: Loaded): ReturnType<NextLoad> {
  const withSource = context.format === 'commonjs' ? context : { ...context, source: loaded.code };
  return after(next(url, withSource), (result) => {
    const text = textOf(result.source);
    return text !== undefined && isUntransformed(text, loaded) ? { ...result, source: loaded.code } : result;
  });
}

/** A loader that compiles a file says what format it will have. One that comes before whyslice is asked only later. */
const hasLoaderFor = ({ format }: LoadHookContext): boolean =>
  hasLoaderOption || (loadShared(shared, HAS_HOOKS) === 1 && !!format);

export function load(url: string, context: LoadHookContext, next: NextLoad): ReturnType<NextLoad> {
  const path = pathOf(url);
  const isForProgram = !isRequire(context) && loadShared(shared, IS_REGISTERING) === 0;
  const given = path !== undefined && isForProgram && isScriptFile(path) ? forLoader(path) : null;
  if (path === undefined || given === null) return next(url, context);
  const isEntry = (!hasEntry || indexOf(url, 'whyslice=') >= 0) && settings.selection.always[0] === inProject(path);
  hasEntry = true;
  if (given.needsCompiling && (hasLoaderFor(context) || nodeCompiles(path))) return handOver(url, context, next, given);

  const by = isEntry || context.format === 'commonjs' ? 'entry' : 'import';
  const loaded = given.needsCompiling ? compiledByWhyslice(path, by) : given;
  if (loaded === null) return next(url, context);
  if (loaded.format === 'module') return handOver(url, { ...context, format: 'module' }, next, loaded);
  // The CommonJS loader takes it from here, and has hooks of its own.
  return next(url, needsCompiler(path) ? { ...context, format: 'commonjs' } : context);
}
