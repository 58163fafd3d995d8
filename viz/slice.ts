// A slice for the terminal: its story, or its lines if those fit on one screen or are asked for.
import picocolors from 'picocolors';
import { isOmission, type ExplainedLine, type SliceData } from '../slicer/result.ts';
import type { Compound } from '../slicer/story/story.ts';
import { printable } from './printable.ts';
import { renderStory } from './story.ts';
import type { TextOptions } from './style.ts';
import { renderText } from './terminal.ts';

/** A listing of up to this many rows is shown whole. */
export const SCREEN_ROWS = 40;

/** `compounds` are, for each entry of the story, the operands that it works out in place. */
export function renderSlice(
  slice: SliceData,
  lines: ExplainedLine[],
  compounds: (Compound | undefined)[] = [],
  options: TextOptions & { lines?: boolean; story?: boolean },
): string {
  const { story = [], narration } = slice;
  const worked = lines.map((each) => {
    const compound = compounds[story.findIndex(({ file, line }) => file === each.file && line === each.line)];
    // A line may have several steps, and the listing may end with another than the story's.
    const isSame = compound?.operation !== undefined && each.detail.endsWith(compound.listed);
    return isSame ? { ...each, detail: `${each.detail} (${compound.operation})` } : each;
  });
  const [colors, omissions] = [picocolors.createColors(options.color ?? false), story.filter(isOmission)];
  const missed = omissions.map(
    ({ file, line, detail }) => `${colors.magenta(printable(`${file}:${line}`))}  ${printable(detail)}`,
  );
  const listing = renderText(
    slice,
    worked,
    options,
    undefined,
    missed.length > 0 ? ['', 'What did not happen:', ...missed.map((row) => `  ${row}`)] : [],
  );
  const fits = !options.story && listing.trimEnd().split('\n').length <= SCREEN_ROWS;
  const isListed = fits || options.lines || narration !== undefined || story.length === 0;
  return isListed ? listing : renderStory(slice, options);
}
