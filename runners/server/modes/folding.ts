// The trace mode, for the files of packages. Their sites are negative, and no trace has a table of them.
import { finish, type Marked } from '../../../instrument/output.ts';
import { LineIndex } from '../../../support/line-index.ts';
import { FIRST_PACKAGE_SITE, type Site } from '../../../trace/format.ts';
import { packageOf } from '../../protocol.ts';
import { siteAmong, type Rewriter } from '../rewriter.ts';
import { generator, instrumenter } from './generating.ts';

type Draft = Marked & { sites: Pick<Site, 'span' | 'quote'>[] };

export function folding(): Rewriter<Draft> {
  const tables: { path: string; text: string; firstSite: number; sites: Draft['sites'] }[] = [];
  let next = FIRST_PACKAGE_SITE;
  function number(path: string, text: string, sites: Draft['sites']): number {
    tables.push({ path, text, firstSite: next, sites });
    return (next += Math.max(sites.length, 1)) - Math.max(sites.length, 1);
  }

  return {
    keyOf: () => 'package',
    draft({ file, text }, parsed) {
      // V8 would warn that the probes are no valid asm.js.
      if (parsed.needsCompiling || /['"]use asm['"]/.test(text)) throw new Error('It is not plain JavaScript');
      return instrumenter().instrumentPackage(parsed, packageOf(file)!);
    },
    adopt({ path, text }, draft) {
      const firstSite = number(path, text, draft.sites);
      return { ...finish(draft, new LineIndex(text), firstSite), firstSite };
    },
    generate: generator((text, sites) => number('', text, sites)),
    siteAt: (id) => siteAmong(tables, id),
  };
}
