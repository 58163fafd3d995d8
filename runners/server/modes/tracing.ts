import { createRequire } from 'node:module';
import type { TraceDraft, WatchRequest } from '../../../instrument/instrument.ts';
import { finish } from '../../../instrument/output.ts';
import { fileOnDisk } from '../../../support/file-kinds.ts';
import { LineIndex } from '../../../support/line-index.ts';
import { getOrInsert } from '../../../support/maps.ts';
import { likelySources, mayHaveMap, nameFrom } from '../../../support/source-files.ts';
import { FIRST_GENERATED_SITE, FIRST_SITE, THREADS, type Source } from '../../../trace/format.ts';
import { resolveModule } from '../resolve.ts';
import { siteAmong, type Original, type Rewriter, type Rewriting } from '../rewriter.ts';
import { generator, instrumenter } from './generating.ts';

const sourceMaps = (): typeof import('../../../trace/source-maps/originals.ts') =>
  createRequire(import.meta.url)('../../../trace/source-maps/originals.js');

/** With each specifier, the file that it led to. */
type Draft = TraceDraft & { resolved: [specifier: string, file: string | null][] };

/** Of Node's modules, the tracer follows the imports of one alone, for its `workerData`. */
const moduleBehind = (specifier: string, from: string): string | null =>
  [specifier, `node:${specifier}`].includes(THREADS) ? THREADS : (resolveModule(specifier, from) ?? null);

/** The watches on a file, and those on the sources that it was built from. */
function criteriaIn({ cwd, watches }: Rewriting, original: Original): WatchRequest[] {
  const guesses = watches.some(({ path }) => likelySources(original.path).includes(nameFrom(cwd, path)));
  const isBuilt = guesses || (watches.length > 0 && mayHaveMap(original.text));
  const originals = isBuilt ? sourceMaps().Originals.of(cwd, original, guesses) : undefined;
  return watches.flatMap(({ path, ...watch }, index) => {
    if (path === original.file) return { ...watch, index };
    const source = originals?.sources.find((each) => each.path === nameFrom(cwd, path));
    return source ? { ...watch, index, built: { originals: originals!, source } } : [];
  });
}

export function tracing(rewriting: Rewriting): Rewriter<Draft> {
  const { steers, isPortable } = rewriting;
  const [sources, generated]: Source[][] = [[], []];
  let [next, nextGenerated] = [FIRST_SITE, FIRST_GENERATED_SITE];

  return {
    sources,
    keyOf: (original) => [
      steers,
      isPortable,
      criteriaIn(rewriting, original).map(({ built, ...asked }) => [
        asked,
        built?.source.text,
        built?.originals.mappings,
      ]),
    ],
    draft(original, parsed) {
      const { file } = original;
      const resolved = new Map<string, string | null>();
      const resolve = (specifier: string): string | undefined => {
        return getOrInsert(resolved, specifier, () => moduleBehind(specifier, file)) ?? undefined;
      };
      // Importers know a component by the name of its file, and not by that of its compiled form.
      const id = fileOnDisk(file);
      const draft = instrumenter().instrument(parsed, criteriaIn(rewriting, original), {
        id,
        resolve,
        steers,
        isPortable,
      });
      return { ...draft, resolved: [...resolved] };
    },
    isCurrent: ({ file }, { resolved }) =>
      resolved.every(([specifier, found]) => moduleBehind(specifier, file) === found),
    adopt({ path, text }, draft) {
      const { sites, guards } = draft;
      const firstSite = next;
      next += Math.max(sites.length, 1);
      sources.push({ path, text, firstSite, sites, guards });
      return { ...finish(draft, new LineIndex(text), firstSite), firstSite };
    },
    generate: generator((text, sites) => {
      generated.push({ path: '', text, firstSite: nextGenerated, sites, guards: [] });
      return (nextGenerated += sites.length) - sites.length;
    }, isPortable),
    siteAt: (id) => siteAmong(id < 0 ? generated : sources, id),
  };
}
