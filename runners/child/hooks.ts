// Hooks `import`. These serve both `module.register`, which runs them in a thread of its own, and `registerHooks`.
import { type LoadFnOutput, type LoadHookContext, type ResolveFnOutput, type ResolveHookContext } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { needsCompiler } from '../protocol.ts';
import { askToLoad, askToResolve, inProject, isSelected, settings } from './client.ts';

type Next<Context, Output> = (target: string, context: Context) => Output | Promise<Output>;

const pathOf = (url: string | undefined): string | undefined =>
  url?.startsWith('file:') ? fileURLToPath(url) : undefined;
const isRequire = ({ conditions }: { conditions: Iterable<string> }): boolean =>
  [...(conditions ?? [])].includes('require');
let hasEntry = false;

/** How often a warm worker has started over. A module cannot be unloaded, so each time it gets another URL. */
export let generation: Int32Array = new Int32Array(new SharedArrayBuffer(4));

export function initialize(shared: Int32Array): void {
  generation = shared;
}

function renewed(found: ResolveFnOutput): ResolveFnOutput {
  const path = pathOf(found.url);
  if (path === undefined || !isSelected(path)) return found;
  const url = new URL(found.url);
  url.searchParams.set('whyslice', String(Atomics.load(generation, 0)));
  return { ...found, url: url.href };
}

function find(
  specifier: string,
  context: ResolveHookContext,
  next: Next<ResolveHookContext, ResolveFnOutput>,
): ReturnType<typeof next> {
  const from = pathOf(context.parentURL);
  if (from === undefined || !needsCompiler(from)) return next(specifier, context);
  // TypeScript's own rules apply only where Node's find nothing.
  const recover = (error: unknown): ResolveFnOutput => {
    const path = askToResolve(specifier, from);
    if (path === null) throw error;
    return { url: pathToFileURL(path).href, shortCircuit: true };
  };
  try {
    const result = next(specifier, context);
    return result instanceof Promise ? result.catch(recover) : result;
  } catch (error) {
    return recover(error);
  }
}

export const resolve: typeof find = (specifier, context, next) => {
  const found = find(specifier, context, next);
  if (Atomics.load(generation, 0) === 0 || isRequire(context)) return found;
  return found instanceof Promise ? found.then(renewed) : renewed(found);
};

export function load(
  url: string,
  context: LoadHookContext,
  next: Next<LoadHookContext, LoadFnOutput>,
): ReturnType<typeof next> {
  const path = pathOf(url);
  if (path === undefined || isRequire(context) || !(isSelected(path) || needsCompiler(path))) return next(url, context);
  // A resolver of the user's, such as tsx, may have decided already that it is CommonJS.
  const isEntry = (!hasEntry || url.includes('whyslice=')) && settings.selection.always[0] === inProject(path);
  const by = isEntry || context.format === 'commonjs' ? 'entry' : 'import';
  hasEntry = true;
  const loaded = askToLoad(path, by);
  if (loaded === null) return next(url, context);
  if (loaded.format === 'module') {
    // Node still checks the import's attributes.
    const ours: LoadFnOutput = { format: 'module', source: loaded.code };
    const theirs = next(url, { ...context, format: 'module' });
    return theirs instanceof Promise ? theirs.then(() => ours) : ours;
  }
  // The CommonJS loader takes it from here, and has hooks of its own.
  return next(url, needsCompiler(path) ? { ...context, format: 'commonjs' } : context);
}
