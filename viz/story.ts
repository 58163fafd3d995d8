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
const NARROWEST_REMARKS = 20;

/** What is wrong, starting from the part that differs. */
export function openingOf(criterion: SliceCriterion): string[] {
  const { file, line, test, expression, value, expected, difference, uncaught, failed } = criterion;
  if (test === undefined || value === null || !(criterion.asserted || uncaught || failed))
    return [questionOf(criterion)];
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
export function remarksOf(entry: StoryEntry, above?: StoryEntry): string[] {
  const { couldWrite, contrast, count, through = entry.package, elsewhere } = entry;
  return [
    elsewhere !== above?.elsewhere && (elsewhere ? `in another ${elsewhere}` : `back in the first ${above!.elsewhere}`),
    couldWrite !== undefined && couldWrite !== above?.couldWrite && `skips code that may write ${couldWrite}`,
    through !== undefined && `through ${through}`,
    contrast !== undefined && (contrast === above?.contrast && contrast.startsWith('no ') ? 'nor this' : contrast),
    count !== undefined && `${count} times`,
  ].filter((each) => each !== false);
}

/** At most two rows. The result matters most, so it gets a row of its own before it is cut. */
function wrapped(detail: string, remarks: string, width: number): [detail: string, remarks: string][] {
  if (`${detail}  ${remarks}`.trim().length <= width) return [[detail, remarks]];
  if (detail.length <= width)
    return [
      [detail, ''],
      ['', fit(remarks, width).text],
    ];
  const arrow = detail.lastIndexOf(' → ');
  const cut = arrow > 0 ? arrow : detail.lastIndexOf(', ', width - 1) + 1 || width;
  const rest = fit(detail.slice(cut).trim(), width);
  return [
    [fit(detail.slice(0, cut), width).text, ''],
    [rest.text, width - rest.width > NARROWEST_REMARKS && remarks ? fit(remarks, width - rest.width - 2).text : ''],
  ];
}

function entryRows(entries: StoryEntry[], colors: Colors, width: number): string[] {
  const places = entries.map(({ file, line }) => printable(`${file}:${line}`));
  const indent = Math.min(Math.max(...places.map(({ length }) => length)) + 7, width >> 2);
  const column = indent + Math.min(Math.max(...entries.map(({ code }) => code.length)), (width - indent) >> 1) + 2;
  return entries.flatMap((entry, i) => {
    const head = `${String(i + 1).padStart(3)}  ${places[i]}  `.padEnd(indent);
    const code = fit(printable(entry.code), Math.max(width - head.length, 20));
    const remarks = remarksOf(entry, entries[i - 1]).join('; ');
    const paint = entry.kind === 'value' ? colors.cyan : entry.kind === 'decision' ? colors.yellow : colors.magenta;
    const rowsIn = (room: number): string[] =>
      wrapped(printable(entry.detail), remarks && printable(`(${remarks})`), room)
        .map(([detail, said]) => [detail && paint(detail), said && colors.dim(said)].filter(Boolean).join('  '))
        .filter(Boolean);
    const [first, gap] = [colors.dim(head) + code.text, column - head.length - code.width];
    const beside = rowsIn(width - column);
    const fitsBeside = gap >= 2 && beside.length === 1 && entry.detail.length + remarks.length + 4 <= width - column;
    if (fitsBeside) return first + ' '.repeat(gap) + beside[0];
    return [first, ...rowsIn(width - indent - 2).map((row) => ' '.repeat(indent + 2) + row)];
  });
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
      `${new Set(story.map(({ file, line }) => `${line}:${file}`)).size} of ${plural(lines.length, 'line')} in the slice. \`whyslice why N\` goes on from an entry; \`--lines\` lists all; \`-o report.html\` explores.`,
    ),
  ];
  return `${rows.join('\n')}\n`;
}
