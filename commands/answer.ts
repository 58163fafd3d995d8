// What the answers of all commands share: their warnings, and the ways to render them.
import type { ProgramOptions } from '../runners/record.ts';
import { isDoubt, type Checked } from '../runners/tests/divergence.ts';
import type { GraphOptions } from '../slicer/explain/graph.ts';
import { workingDirectory } from '../support/paths.ts';
import { demand, demandCount, demandOneOf, type AnyProblem, type Problem } from '../support/problem.ts';
import { renderDoubts, type DoubtOptions } from '../viz/doubts.ts';
import { renderSvg } from '../viz/graphviz.ts';
import type { Report as Page } from '../viz/html/report.ts';
import { TOP, type RankingOptions } from '../viz/ranking.ts';
import { renderSarif, type Annotation } from '../viz/sarif.ts';
import type { TextOptions } from '../viz/style.ts';

export type Format = 'text' | 'json' | 'dot' | 'svg';

export interface RenderOptions extends GraphOptions, TextOptions, DoubtOptions {
  /** For the `text` of a slice: lists all its lines, in place of its story. */
  lines?: boolean;
  /** For the `text` of a slice: tells its story, even if all its lines would fit. */
  story?: boolean;
  /** For `html`: hides the slice until the reader has guessed it. */
  exercise?: boolean;
}

export type PlainFormat = 'text' | 'json';
export type RankingFormat = PlainFormat | 'sarif';

export interface Answer<Formats, Options = RankingOptions & DoubtOptions> extends Checked {
  warnings: AnyProblem[];
  render(format: Formats, options?: Options): Promise<string>;
}

export const json = (data: object): string => `${JSON.stringify(data, null, 2)}\n`;

export const FORMATS = ['text', 'json', 'dot', 'svg'];

export const draw = (dot: string, format: Format): string | Promise<string> =>
  format === 'dot' ? dot : renderSvg(dot);

/** The modules of pages are loaded only when one is asked for. */
export async function pageOf(canExplore: boolean | undefined, make: () => Promise<Page>): Promise<string> {
  demand(canExplore === true, 'The run was not recorded for a page', 'Pass `explorable: true`.');
  return (await import('../viz/html/render.ts')).renderHtml(await make());
}

export function rankingRenderer(
  options: ProgramOptions,
  { data, warnings }: { data: object; warnings: Problem[] },
  annotations: Annotation[],
  asText: (options: RankingOptions) => string,
): Answer<RankingFormat>['render'] {
  return async (format, renderOptions = {}) => {
    demandOneOf('format', format, ['text', 'json', 'sarif']);
    demandCount('number of suspects', renderOptions.top, 1);
    if (format === 'sarif')
      return renderSarif(
        workingDirectory(options),
        annotations.slice(0, renderOptions.top ?? TOP),
        warnings.filter(isDoubt),
      );
    return format === 'json' ? json(data) : renderDoubts(warnings, renderOptions) + asText(renderOptions);
  };
}

export function plainAnswer<Data extends object>(
  { data, warnings }: { data: Data; warnings: Problem[] },
  asText: (data: Data, options: RankingOptions) => string,
): Data & Answer<PlainFormat> {
  const render = async (format: PlainFormat, options: RankingOptions & DoubtOptions = {}): Promise<string> => {
    demandOneOf('format', format, ['text', 'json']);
    demandCount('number of rows', options.top, 1);
    return format === 'json' ? json(data) : renderDoubts(warnings, options) + asText(data, options);
  };
  return { ...data, warnings, render };
}
