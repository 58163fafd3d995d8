// The story of a slice, for the terminal.
import picocolors from 'picocolors';
import type { SliceCriterion, SliceData, StoryEntry } from '../slicer/result.ts';
import { clip, plural } from '../support/wording.ts';
import { missingSentence } from './caveats.ts';
import { fit } from './fit.ts';
import { questionOf } from './heading.ts';
import { printable } from './printable.ts';
import { WIDTH, type Colors, type TextOptions } from './style.ts';

const VALUE_WIDTH = 200;
const MOST_NAMED = 3;
/** With less room than this beside the code, its values go under it. */
const NARROWEST_DETAIL = 30;

/** What is wrong, starting from the part that differs. */
export function openingOf(criterion: SliceCriterion): string[] {
  const { file, line, test, expression, value, expected, difference, uncaught, failed } = criterion;
  if (test === undefined || value === null || criterion.outcome !== undefined) return [questionOf(criterion)];
  const part = difference ?? { path: '', value, expected };
  const wanted = part.expected === undefined ? '' : `, expected ${clip(part.expected, VALUE_WIDTH)}`;
  // `t.fail('why')` has only its message to show.
  const isMessage = uncaught || failed || expression.replace(/^['`]|['`]$/g, '"') === value;
  const wrong = isMessage
    ? `${uncaught ? 'throws ' : ''}${clip(value.split('\n', 1)[0], VALUE_WIDTH)}`
    : `${expression}${part.path} is ${clip(part.value, VALUE_WIDTH)}${wanted}`;
  return [`✗ ${test} (${file}:${line})`, `  ${wrong}`];
}

/** What is said of an entry beside its values. */
export function remarksOf({ couldWrite, contrast, count, through }: StoryEntry, above?: StoryEntry): string[] {
  return [
    couldWrite !== undefined && `skips code that may write ${couldWrite}`,
    through !== undefined && `through ${through}`,
    contrast !== undefined && (contrast === above?.contrast && contrast.startsWith('no ') ? 'nor this' : contrast),
    count !== undefined && `${count} times`,
  ].filter((each) => each !== false);
}

export function entryRows(entries: StoryEntry[], colors: Colors, width: number): string[] {
  const places = entries.map(({ file, line }) => printable(`${file}:${line}`));
  const indent = Math.min(Math.max(...places.map(({ length }) => length)), width >> 2) + 7;
  const column = Math.min(Math.max(...entries.map(({ code }) => code.length)), (width - indent) >> 1);
  return entries.flatMap((entry, i) => {
    const head = `${String(i + 1).padStart(3)}  ${places[i]}  `.padEnd(indent);
    const code = fit(printable(entry.code), Math.max(width - head.length, 20));
    const [detail, remarks] = [entry.detail, remarksOf(entry, entries[i - 1]).join('; ')].map(printable);
    const paint = entry.kind === 'value' ? colors.cyan : entry.kind === 'decision' ? colors.yellow : colors.magenta;
    const said = [detail, remarks && `(${remarks})`].filter(Boolean);
    const painted = (text: string): string =>
      text.startsWith('(') && text !== detail ? colors.dim(text) : paint(text);
    const room = width - indent - column - 2;
    const first = colors.dim(head) + code.text;
    if (said.length === 0) return first;
    if (head.length + code.width <= indent + column && said.join('  ').length <= room && room >= NARROWEST_DETAIL)
      return first + ' '.repeat(indent + column + 2 - head.length - code.width) + said.map(painted).join('  ');
    const below = said.join('  ').length <= width - indent - 2 ? [said] : said.map((each) => [each]);
    return [
      first,
      ...below.map(
        (parts) =>
          ' '.repeat(indent + 2) + parts.map((part) => painted(shortened(part, width - indent - 2))).join('  '),
      ),
    ];
  });
}

/** The result is at the end, and matters most, so the middle makes way. */
function shortened(text: string, width: number): string {
  const at = text.lastIndexOf(' → ');
  if (at < 0 || text.length <= width) return fit(text, width).text;
  const result = fit(text.slice(at), Math.max(width - at, width >> 1));
  return fit(text.slice(0, at), width - result.width).text + result.text;
}

function othersOf({ criteria, told = 0 }: SliceData, width: number): string[] {
  const others = criteria.filter((_, i) => i !== told);
  if (others.length === 0) return [];
  if (others.some(({ test }) => test === undefined) || criteria.every(({ test }) => test === criteria[0].test))
    return [
      `The slice has ${others.length} more ${others.length === 1 ? 'criterion' : 'criteria'}, and this is the story of one.`,
    ];
  const more = others.length - MOST_NAMED;
  return [
    `${others.length === 1 ? 'One more test fails' : `${others.length} more tests fail`}, maybe for another cause. \`--test NAME\` tells its story.`,
    ...others.slice(0, MOST_NAMED).map(({ test }, i) => {
      const rest = i === MOST_NAMED - 1 && more > 0 ? `, and ${more} more` : '';
      return `  ✗ ${fit(printable(test!), width - 4 - rest.length).text}${rest}`;
    }),
  ];
}

/** The story's places at which causes may be missing are marked in it, so the others get one sentence. */
function limitsOf(slice: SliceData, colors: Colors, width: number): string[] {
  const missing = missingSentence(slice);
  return missing === undefined ? [] : [colors.yellow(fit(missing, 2 * width).text)];
}

export function renderStory(slice: SliceData, { color = false, width: given = WIDTH }: TextOptions): string {
  const { story = [], criteria, told = 0, lines } = slice;
  const [colors, width] = [picocolors.createColors(color), Math.max(given, 60)];
  const rows = [
    ...openingOf(criteria[told]).map((row) => colors.bold(printable(row))),
    '',
    ...entryRows(story, colors, width),
    '',
    ...othersOf(slice, width),
    ...limitsOf(slice, colors, width),
    colors.dim(
      `${story.length} of ${plural(lines.length, 'line')} in the slice. \`whyslice why N\` goes on from an entry; \`--lines\` lists all; \`-o report.html\` explores.`,
    ),
  ];
  return `${rows.join('\n')}\n`;
}
