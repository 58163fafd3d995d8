// Vue and Svelte read a component's script closely: for their macros, and to see what depends on what. So they get the
// file as it is, and whyslice instruments the JavaScript that they make of it. Its source map leads back to the file.
import { basename } from 'node:path';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { isComponent } from '../../support/file-kinds.ts';
import { RUNTIME } from '../../trace/format.ts';
import { ask, inProject } from '../child/client.ts';
import { isInstrumented } from '../child/packages.ts';
import { readText } from '../child/real-files.ts';
import { hasMethods } from './adapter.ts';

interface SourceMap {
  sources?: (string | null)[];
}

/** The code names its own file, whose path is another in each copy of the project. This stands for it meanwhile. */
const OWN_PATH = `${RUNTIME}path`;

const instrumented = new Map<string, string | null>();

function instrumentedComponent(path: string, code: string, map: SourceMap): string {
  const key = `${path}\0${code}`;
  if (!instrumented.has(key)) {
    // Compilers name it in many ways: from the project's root, by its whole path, or with a query.
    const isOwn = (source: string | null): boolean => basename(source?.replace(/\?.*/, '') ?? '') === basename(path);
    const sources = (map.sources ?? []).map((source) => (isOwn(source) ? encodeURIComponent(basename(path)) : null));
    const question = {
      path: inProject(path),
      code: code.replaceAll(path, () => OWN_PATH),
      map: sources.some(Boolean) ? JSON.stringify({ ...map, sources, sourceRoot: undefined }) : undefined,
    };
    instrumented.set(key, ask('component', question));
  }
  return instrumented.get(key)?.replaceAll(OWN_PATH, () => path) ?? code;
}

/** Vue asks for some scripts apart, as `Fee.vue?vue&type=script`. Any other query stands for styles, or for the text. */
const VITE_ID = /^([^?]*)(?:\?vue&type=(?:script|template)\b.*)?$/;

type Transform = (this: { getCombinedSourcemap(): SourceMap }, code: string, id: string) => Promise<unknown>;

export interface VitePlugin {
  name: string;
  transform?: Transform;
}

/** The environments of one server share their plug-ins. */
const watched = new Set<VitePlugin | undefined>();

/** Vite's analysis of imports comes after every compiler. It is wrapped, since Vite takes no new plug-in by now. */
export function watchViteComponents(plugins: readonly VitePlugin[]): void {
  const analysis = plugins.find(({ name }) => name === 'vite:import-analysis') as Required<VitePlugin> | undefined;
  if (watched.has(analysis) || !hasMethods('vitest', analysis, 'transform')) return;
  watched.add(analysis);
  wrapMethod(analysis!, 'transform', async (context, proceed, args) => {
    const [, path] = VITE_ID.exec(args[1]) ?? [];
    if (path === undefined || !isComponent(path) || !isInstrumented(path)) return proceed();
    const map = (context as unknown as ThisParameterType<Transform>).getCombinedSourcemap();
    args[0] = instrumentedComponent(path, args[0], map);
    // Every line keeps its number, so the map so far still holds.
    return (await proceed()) ?? { code: args[0], map: null };
  });
}

export interface JestResult {
  code: string;
  sourceMapPath: string | null;
}

/** What a Jest transformer has made of a file, instrumented if that is a component. */
export function withComponent(path: string, result: JestResult): JestResult {
  if (!isComponent(path) || !isInstrumented(path)) return result;
  const map = result.sourceMapPath === null ? {} : (JSON.parse(readText(result.sourceMapPath)) as SourceMap);
  return { ...result, code: instrumentedComponent(path, result.code, map) };
}
