// The trace mode, for the code that `Function` makes.
import type { Generated } from '../../../analysis/hooks/format.ts';
import { finish } from '../../../instrument/output.ts';
import { LineIndex } from '../../../support/line-index.ts';
import type { Site } from '../../../trace/format.ts';
import { fromInstrument } from '../rewriter.ts';

export const instrumenter = (): typeof import('../../../instrument/instrument.ts') => fromInstrument('instrument');

/** Gives the arguments for `Function`. `number` keeps a text's sites, and gives the id of the first. */
export const generator =
  (number: (text: string, sites: Site[]) => number, isPortable = false) =>
  ({ text, isFolded }: Generated): string[] => {
    const { parts, sites } = instrumenter().instrumentFunction(text, isFolded, isPortable);
    const firstSite = number(text, sites);
    // `Function` puts a line break after the parameters, and another before the body.
    const lines = new LineIndex(text);
    return parts.map(
      (part, i) => finish(part, lines, firstSite, i === 0 ? 1 : lines.lineOf(text.indexOf('\n) {\n')) + 2).code,
    );
  };
