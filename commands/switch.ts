// The library's `switchPredicates`.
import type { SwitchData } from '../predswitch/result.ts';
import type { SwitchOptions } from '../predswitch/session.ts';
import { withDoubtsFirst } from '../runners/tests/divergence.ts';
import { isCritical } from '../slicer/criteria/criterion.ts';
import { Slicing } from '../slicer/slicing.ts';
import { demand, demandOneOf } from '../support/problem.ts';
import { renderDoubts } from '../viz/doubts.ts';
import { renderGraph } from '../viz/drawing.ts';
import { draw, FORMATS, json, pageOf, type Answer, type Format, type RenderOptions } from './answer.ts';

export interface Switching extends SwitchData, Answer<Format | 'html', RenderOptions> {}

/** Searches for critical predicates, or runs once with outcomes forced. Rejects with a WhysliceError on bad input. */
export async function switchPredicates(options: SwitchOptions): Promise<Switching> {
  const [{ withSession }, { switchOutcomes }, { renderForced, renderSearch, summaryOf }] = await Promise.all([
    import('../predswitch/session.ts'),
    import('../predswitch/switch.ts'),
    import('../viz/switch.ts'),
  ]);
  const { data, explained, overview, comparison, warnings } = withDoubtsFirst(
    await withSession(options, switchOutcomes),
  );
  return {
    ...data,
    warnings,
    async render(format, renderOptions = {}) {
      demandOneOf('format', format, [...FORMATS, 'html']);
      if (format === 'json') return json(data);
      if (format === 'html')
        return pageOf(options.explorable, async () => {
          demand(comparison !== undefined, 'There is no run to show', 'Ask for `text` or `json`.');
          return (await import('./switch-page.ts')).reportOfSwitch(
            comparison,
            summaryOf(data, comparison.test),
            warnings,
          );
        });
      if (format === 'text')
        return (
          renderDoubts(warnings, renderOptions) +
          (data.forced
            ? renderForced(data.forced, renderOptions)
            : renderSearch(data.searches, explained, data.order, renderOptions))
        );
      const slicing = await overview();
      demand(slicing !== undefined, 'There is no failure to draw', 'Ask for `text` or `json`.');
      const { hasStory, storyOf } = await import('../slicer/story/story.ts');
      // The failure is the first finding, and the critical predicates are no part of its story.
      const failure = new Slicing(
        slicing.recording,
        slicing.findings.filter((each) => !isCritical(each)),
        slicing.kind,
      );
      return draw(
        renderGraph(slicing, renderOptions, () => (hasStory(failure) ? storyOf(failure) : undefined)),
        format,
      );
    },
  };
}
