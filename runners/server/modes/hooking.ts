import type { HookedSource } from '../../../analysis/hooks/format.ts';
import type { HookDraft } from '../../../instrument/hooks/program.ts';
import { finish } from '../../../instrument/output.ts';
import { LineIndex } from '../../../support/line-index.ts';
import { FIRST_SITE } from '../../../trace/format.ts';
import { fromInstrument, parser, siteAmong, type Rewriter } from '../rewriter.ts';

const instrumenter = (): typeof import('../../../instrument/hooks/program.ts') => fromInstrument('hooks/program');

/** Jalangi2 leaves alone any code that has this in it. */
const OPT_OUT = '// JALANGI DO NOT INSTRUMENT';

export function hooking(): Rewriter<HookDraft> {
  const hooked: (HookedSource & { path: string })[] = [];
  let next = FIRST_SITE;

  const adopt: Rewriter<HookDraft>['adopt'] = ({ file, path, text }, draft) => {
    const firstSite = next;
    if (text.includes(OPT_OUT)) return { code: text, locate: (line, column) => ({ line, column }) };
    next += draft.sites.length;
    hooked.push({ file, path, text, firstSite, sites: draft.sites });
    return { ...finish(draft, new LineIndex(text), firstSite), firstSite };
  };
  return {
    hooked,
    keyOf: () => null,
    draft: (_, parsed) => instrumenter().hook(parsed),
    adopt,
    generate({ text, as, isStrict }) {
      const draft = instrumenter().hook(parser().parseScript(text), { isStrict, isDirectEval: as === 'eval' });
      return [adopt({ file: as, path: '', text }, draft).code];
    },
    siteAt: (id) => siteAmong(hooked, id),
  };
}
