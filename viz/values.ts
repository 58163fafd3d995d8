// The values of an expression, for the terminal.
import picocolors from 'picocolors';
import type { ValueRow, ValuesData } from '../slicer/values.ts';
import { plural } from '../support/wording.ts';
import { fit } from './fit.ts';
import { printable } from './printable.ts';
import type { RankingOptions } from './ranking.ts';
import { WIDTH } from './style.ts';

export const ROWS = 20;
const MOST_RANGES = 3;
const WIDEST_VALUE = 44;

function rangesOf({ occurrences, count, process }: ValueRow): string {
  const ranges: [number, number][] = [];
  for (const each of occurrences) {
    if (ranges.at(-1)?.[1] === each - 1) ranges.at(-1)![1] = each;
    else ranges.push([each, each]);
  }
  const shown = ranges.slice(0, MOST_RANGES).map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`));
  const more = ranges.length > MOST_RANGES || count > occurrences.length ? ', …' : '';
  return `${shown.join(', ')}${more}${process === undefined ? '' : ` of process ${process}`}`;
}

function testsOf({ tests }: ValueRow): string {
  const parts = [true, false].map((hasFailed) => {
    const [own, word] = [tests.filter(({ failed }) => failed === hasFailed), hasFailed ? 'failing' : 'passing'];
    return own.length === 1 && (hasFailed || tests.length === 1)
      ? `${word} "${own[0].name}"`
      : own.length > 0 && plural(own.length, `${word} test`);
  });
  return parts.filter(Boolean).join(', ');
}

function summaryOf({ criterion: { where }, occurrences, matched, distinct, values }: ValuesData): string {
  const odd = new Set(values.filter(({ onlyFailing }) => onlyFailing).map(({ value }) => value)).size;
  const times =
    where === undefined
      ? plural(occurrences, 'occurrence')
      : `\`${where}\` held in ${matched} of ${plural(occurrences, 'occurrence')}`;
  return `${times}, with ${plural(distinct, 'value')}${odd > 0 ? `; ${odd} only in failing tests, marked ✗` : ''}`;
}

export function renderValues(data: ValuesData, { color = false, width = WIDTH, top = ROWS }: RankingOptions): string {
  const colors = picocolors.createColors(color);
  const { file, line, expression } = data.criterion;
  const shown = data.values.slice(0, top);
  const table = [
    ['value', 'count', 'occurrences', shown.some(({ tests }) => tests.length > 0) ? 'in' : ''],
    ...shown.map((row) => [row.value ?? '(not recorded)', String(row.count), rangesOf(row), testsOf(row)]),
  ].map((cells) => cells.map(printable));
  const widths = [0, 1, 2].map((i) => Math.max(...table.map((cells) => fit(cells[i], WIDEST_VALUE).width)));
  const [head, ...rows] = table.map(([value, count, ranges, tests]) => {
    const own = fit(value, Math.max(width - 2, WIDEST_VALUE));
    const room = Math.max(width - widths.reduce((a, b) => a + b) - 8, 20);
    // A long value has a row to itself.
    const gap = own.width > widths[0] ? `\n  ${' '.repeat(widths[0])}` : ' '.repeat(widths[0] - own.width);
    return {
      value: own.text,
      rest: `${gap}  ${count.padStart(widths[1])}  ${ranges.padEnd(widths[2])}  ${fit(tests, room).text}`.trimEnd(),
    };
  });
  const more = data.values.length - shown.length;
  return `${[
    colors.bold(printable(`Values of \`${expression}\` at ${file}:${line}`)),
    printable(summaryOf(data)),
    ...(rows.length > 0 ? ['', colors.dim(`  ${head.value}${head.rest}`)] : []),
    ...rows.flatMap(({ value, rest }, i) => [
      `${shown[i].onlyFailing ? colors.red(`✗ ${colors.bold(value)}`) : `  ${colors.bold(value)}`}${rest}`,
      colors.dim(`    ${printable(shown[i].command)}`),
    ]),
    ...(more > 0 ? ['', `${more} more; \`--top N\` shows them, and \`--distinct\` or \`--where\` gives fewer.`] : []),
  ].join('\n')}\n`;
}
