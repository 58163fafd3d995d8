// The library's `locate`.
import type { Localisation } from '../ranking/answer.ts';
import type { LocalisationOptions } from '../ranking/options.ts';
import type { LocateData } from '../ranking/result.ts';
import { stoppable } from '../runners/endings/stopping.ts';
import { withDoubtsFirst } from '../runners/tests/divergence.ts';
import type { Report as Page } from '../viz/html/report.ts';
import { renderRanking } from '../viz/ranking.ts';
import { annotationOf } from '../viz/sarif.ts';
import { pageOf, rankingRenderer, type Answer, type RankingFormat } from './answer.ts';

export interface Location extends LocateData, Answer<RankingFormat | 'html'> {
  /** With `from`, the files that were read. */
  inputs?: string[];
}

export interface LocateOptions extends LocalisationOptions {
  /** Gets the answer of the cheap techniques, if re-runs are to follow. */
  onPreliminary?(location: Location): void | Promise<void>;
}

/** `onEvidence` gets all that is known before each answer is made of it. */
export async function locateWith(
  options: LocateOptions,
  onEvidence?: (known: Localisation) => void,
): Promise<Location> {
  const locationOf = (given: Localisation): Location => {
    onEvidence?.(given);
    const located = withDoubtsFirst(given);
    const { data, linesOf, warnings, inputs } = located;
    const annotations = data.rankings.combined.map(annotationOf);
    const render = rankingRenderer(options, located, annotations, (how) => renderRanking(data, linesOf, how));
    const page = async (): Promise<Page> => (await import('./locate-page.ts')).reportOfRanking(located, options);
    return {
      ...data,
      warnings,
      ...(inputs && { inputs }),
      render: (format, how) =>
        format === 'html' ? pageOf(options.explorable || options.from !== undefined, page) : render(format, how),
    };
  };
  const { locateFaults } = await import('../ranking/locate.ts');
  const onCheap = (cheap: Localisation): void | Promise<void> => options.onPreliminary?.(locationOf(cheap));
  // Signals are caught only once there is something to run.
  return locationOf(await stoppable({ signal: options.signal }, () => locateFaults(options, onCheap)));
}

/** Runs tests, or reads their coverage, and ranks the code behind those that fail. Rejects with a WhysliceError on bad input. */
export const locate = (options: LocateOptions): Promise<Location> => locateWith(options);
