import type { SliceCriterion, SliceData } from '../slicer/result.ts';
import { clip, plural } from '../support/wording.ts';

const VALUE_WIDTH = 100;
const MOST_HEADINGS = 8;

export function questionOf(criterion: SliceCriterion): string {
  const { file, line, expression, value, occurrence, occurrences, uncaught, failed, expected, test, process } =
    criterion;
  const which = [
    occurrences > 1 && `occurrence ${occurrence} of ${occurrences}`,
    // A program that is judged as a whole is a test of its own name.
    test !== undefined && test !== file ? `in "${test}"` : process !== undefined && `process ${process}`,
    criterion.request && `request #${criterion.request.number}, ${clip(criterion.request.name, VALUE_WIDTH)}`,
  ].filter(Boolean);
  const where = `${file}:${line}${which.length > 0 ? ` (${which.join(', ')})` : ''}`;
  const { direction, outcome, blocks, critical } = criterion;
  const came = outcome === undefined ? '' : ` was ${clip(outcome, VALUE_WIDTH)}`;
  if (blocks)
    return `Why did ${blocks.file}:${blocks.line} not run? \`${expression}\` at ${where}${came || ' kept it from running'}.`;
  if (critical) return `\`${expression}\` at ${where} is critical.${came && ` It${came}.`}`;
  const subject = `\`${expression}\`${value === null ? '' : ` (${clip(value, VALUE_WIDTH)})`} at ${where}`;
  if (direction === 'forward') return `What does ${subject} affect?`;
  if (direction === 'both') return `Where does ${subject} come from, and what does it affect?`;
  if (criterion.output && criterion.field === undefined) return `Why does ${where} write ${clip(value!, VALUE_WIDTH)}?`;
  if (occurrences === 0) return `What may \`${expression}\` at ${where} depend on?`;
  if (value === null) return `Where does \`${expression}\` at ${where} come from?`;
  const gist = clip(value.split('\n', 1)[0].replace(/:$/, ''), VALUE_WIDTH);
  if (uncaught) return `Why does ${where} throw ${gist}?`;
  if (failed) return `Why does ${where} fail? ${gist}`;
  const { difference } = criterion;
  if (difference !== undefined)
    return `Why is \`${expression}${difference.path}\` ${difference.value} (expected ${difference.expected}) at ${where}?`;
  const wanted = expected === undefined || expected === value ? '' : ` (expected ${clip(expected, VALUE_WIDTH)})`;
  return `Why is \`${expression}\` ${clip(value, VALUE_WIDTH)}${wanted} at ${where}?`;
}

/** The questions that a slice answers. */
export function headingsOf({ criteria }: SliceData): string[] {
  const more = criteria.length - MOST_HEADINGS;
  return [...criteria.slice(0, MOST_HEADINGS).map(questionOf), ...(more > 0 ? [`And ${more} more.`] : [])];
}

/** How the slices of several criteria were joined, unless that is their union. */
function combinationOf({ combine, criteria: { length } }: SliceData): string {
  if (combine === 'intersection') return length === 2 ? ' to both slices' : ` to all ${length} slices`;
  return combine === 'frequency' ? `, each to as many of the ${length} slices as it says` : '';
}

const MANNERS = { full: '', data: ', by data alone', relevant: ', counting code that could have run' };

/** How much of the program a slice holds. `home` is the function of a static one. */
export function shareOf(slice: SliceData, home = 'the top level'): string {
  const { kind, lines, criteria, executedLines } = slice;
  if (kind === 'static')
    return `${lines.length} of the ${plural(executedLines, 'line')} of ${home} may contribute, in any run`;
  const directions = new Set(criteria.map(({ direction }) => direction));
  const isMixed = directions.size > 1 || directions.has('both');
  const verb = isMixed ? 'belong' : directions.has('forward') ? 'depend on it' : 'contributed';
  const whole = combinationOf(slice) || (isMixed ? ' to the slice' : '');
  const files = new Set(lines.map(({ file }) => file)).size;
  return `${lines.length} of ${plural(executedLines, 'executed line')} ${verb}${whole}${files > 1 ? `, in ${files} files` : ''}${MANNERS[kind]}`;
}
