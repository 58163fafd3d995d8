// A slice for the terminal: the answer, then the lines, each with why it is there.
import picocolors from 'picocolors';
import type { ExplainedLine, SliceData } from '../slicer/result.ts';
import { groupBy } from '../support/maps.ts';
import { plural } from '../support/wording.ts';
import { caveats } from './caveats.ts';
import { fit } from './fit.ts';
import { headingsOf, shareOf } from './heading.ts';
import { printable } from './printable.ts';
import { serverNotes } from './requests.ts';
import { WIDTH, type Colors, type TextOptions } from './style.ts';
const WIDEST_CODE = 72;
const REASON_WIDTH = 9;
/** With less room than this beside the code, the reason goes under it. */
const NARROWEST_DETAIL = 24;

function detailOf({ detail, relevant, executions, reason }: ExplainedLine, room: number): string {
  const count = relevant === executions ? `${relevant} times` : `${relevant} of ${executions} times`;
  const suffix = executions > 1 && reason !== 'asked' ? `${detail ? ' ' : ''}(${count})` : '';
  return fit(printable(detail), Math.max(room - suffix.length, 8)).text + suffix;
}

interface Layout {
  /** The file that needs no heading if it is the only one. */
  home: string;
  slices?: number;
  /** What is said of the lines between. */
  gap?: string;
}

function listing(
  lines: ExplainedLine[],
  colors: Colors,
  width: number,
  { slices = 1, gap = 'not in the slice' }: Layout,
): string[] {
  const paint = {
    asked: colors.red,
    data: colors.cyan,
    control: colors.yellow,
    call: colors.magenta,
    skipped: colors.blue,
  };
  const indent = Math.min(...lines.map(({ text }) => printable(text).search(/\S|$/)));
  const codeOf = ({ text }: ExplainedLine): string => printable(text).slice(indent).trimEnd();
  const digits = String(lines.at(-1)!.line).length;
  const shareWidth = lines[0].count === undefined ? 0 : 2 * String(slices).length + 2;
  const countOf = ({ count }: ExplainedLine): string =>
    count === undefined ? '' : `${count}/${slices} `.padStart(shareWidth);
  const room = width - digits - 5 - shareWidth;
  const longest = Math.max(...lines.map((line) => fit(codeOf(line), WIDEST_CODE).width));
  const column = Math.min(longest, Math.floor(room * 0.56));
  const beside = room - column - 2 - REASON_WIDTH >= NARROWEST_DETAIL;
  const gutter = (mark: string): string => colors.dim(`  ${' '.repeat(digits + shareWidth)} ${mark} `);

  return lines.flatMap((line, i) => {
    const rows: string[] = [];
    const skipped = i > 0 ? line.line - lines[i - 1].line - 1 : 0;
    const isNewFunction =
      line.function !== undefined && line.function !== lines[i - 1]?.function && (i === 0 || skipped > 0);
    const notes = [
      skipped > 0 && `${plural(skipped, 'line')} ${gap}`,
      isNewFunction && `in function ${printable(line.function!)}`,
    ];
    if (skipped > 0 || isNewFunction) rows.push(gutter(':') + colors.dim(notes.filter(Boolean).join('; ')));

    const isAsked = line.reason === 'asked';
    const whole = fit(codeOf(line), room);
    const number = `${countOf(line)}${isAsked ? colors.red('>') : ' '} ${colors.dim(`${String(line.line).padStart(digits)} |`)} `;
    const code = number + (isAsked ? colors.bold(whole.text) : whole.text);
    const why = (space: number): string =>
      paint[line.reason](line.reason.padEnd(REASON_WIDTH)) + detailOf(line, space - REASON_WIDTH);
    // A line that did several things has its value last, where it would be cut off.
    const isCrowded = line.detail.includes('; ') && detailOf(line, Infinity).length > room - column - 2 - REASON_WIDTH;
    if (!beside || isCrowded) rows.push(code, `${gutter('|')}  ${why(room - 2)}`);
    else if (whole.width <= column) rows.push(code + ' '.repeat(column - whole.width + 2) + why(room - column - 2));
    else rows.push(code, gutter('|') + ' '.repeat(column + 2) + why(room - column - 2));
    return rows.map((row) => row.trimEnd());
  });
}

/** Each file's lines, after a blank row. The home file comes first. */
export function listings(lines: ExplainedLine[], colors: Colors, width: number, layout: Layout): string[] {
  const files = [...groupBy(lines, ({ file }) => file)].sort(([a], [b]) => +(b === layout.home) - +(a === layout.home));
  return files.flatMap(([file, own]) => [
    '',
    ...(files.length > 1 || file !== layout.home ? [colors.underline(printable(file))] : []),
    ...listing(own, colors, width, layout),
  ]);
}

function narrationRows({ narration = [] }: SliceData): string[] {
  const digits = String(narration.length).length;
  const rows = narration.map(({ text }, i) => `${String(i + 1).padStart(digits)}. ${printable(text)}`);
  return rows.length > 0 ? ['', ...rows] : [];
}

export function renderText(
  slice: SliceData,
  lines: ExplainedLine[],
  { color = false, width = WIDTH }: TextOptions,
  headings = headingsOf(slice),
  after: string[] = [],
): string {
  if (slice.criteria.length === 0) return '';
  const colors = picocolors.createColors(color);
  const rows = [
    ...headings.map((heading) => colors.bold(printable(heading))),
    printable(shareOf(slice, lines[0].function)),
    ...listings(lines, colors, Math.max(width, 40), {
      home: slice.criteria[0].file,
      slices: slice.criteria.length,
    }),
    ...after,
    ...serverNotes(slice, colors),
    ...narrationRows(slice),
    ...caveats(slice, colors, width),
  ];
  return `${rows.join('\n')}\n`;
}
