// Suspects for the terminal: what failed, then the best few, each with its code and its evidence.
import picocolors from 'picocolors';
import { groupBy } from '../analysis/group-by.ts';
import type { LineIndex } from '../analysis/line-index.ts';
import { plural } from '../analysis/words.ts';
import type { LocateData, Suspect } from '../ranking/result.ts';
import { fit } from './fit.ts';
import { codeFrame } from './frame.ts';
import { printable } from './printable.ts';
import { WIDTH, type Colors, type TextOptions } from './terminal.ts';

export interface RankingOptions extends TextOptions {
  /** How many suspects to show. The default is 10. */
  top?: number;
}

export const TOP = 10;
const MOST_FAILURES = 5;
const MOST_TECHNIQUES = 6;

function failures({ tests, failures: all }: LocateData, colors: Colors, width: number): string[] {
  const skipped = tests.skipped > 0 ? `, ${tests.skipped} skipped` : '';
  const rows = all.slice(0, MOST_FAILURES).flatMap(({ name, file, message }) => {
    const gist = message.replace(/\s+/g, ' ').trim();
    const where = file === undefined || file === name ? '' : colors.dim(` (${printable(file)})`);
    return [
      `  ${colors.red('✗')} ${printable(name)}${where}`,
      `    ${colors.dim(fit(printable(gist), width - 4).text)}`,
    ];
  });
  const more = all.length - MOST_FAILURES;
  return [
    colors.bold(`${plural(tests.failed, 'test')} failed, ${tests.passed} passed${skipped}`),
    ...rows,
    ...(more > 0 ? [`  and ${more} more`] : []),
  ];
}

function cutNote({ afterFailure: { tests, statements, cut } }: LocateData): string[] {
  if (statements === 0) return [];
  const ran = `${plural(tests, 'failing test')} ran ${plural(statements, 'more statement')} after the first failure`;
  return [cut ? `${ran}. That was cut; \`--no-cut\` counts it.` : `${ran}. That is counted.`];
}

const placesOf = ({ rank, tied }: Suspect): string => (tied === 1 ? String(rank) : `${rank}–${rank + tied - 1}`);

export function renderRanking(
  data: LocateData,
  linesOf: (file: string) => LineIndex | undefined,
  { color = false, width: given = WIDTH, top = TOP }: RankingOptions,
): string {
  const { combined, ...others } = data.rankings;
  if (data.failures.length === 0) return '';
  const [colors, width] = [picocolors.createColors(color), Math.max(given, 40)];
  const shown = combined.slice(0, top);
  const margin = Math.max(0, ...shown.map((suspect) => placesOf(suspect).length)) + 2;
  const indent = (row: string): string => ' '.repeat(margin) + row;

  // Tied statements of one function, with the same evidence, are read together.
  const alike = groupBy(shown, (each) =>
    JSON.stringify([each.rank, each.file, each.function, each.reasons, data.level !== 'statement' && each.line]),
  );
  const blocks = [...alike.values()].flatMap((group) => {
    const [first] = group;
    const lines = group.map(({ line, statement }) => statement?.line ?? line);
    const place = data.level === 'file' ? first.file : `${first.file}:${first.line}`;
    const about = [
      first.function ? `in ${first.function}` : data.level === 'function' && 'at the top level',
      `score ${first.score.toFixed(2)}`,
      first.tied > 1 && `${group.length < first.tied ? `${group.length} of ` : ''}${first.tied} tied`,
    ];
    return [
      '',
      `${colors.bold(placesOf(first).padEnd(margin) + printable(place))}  ${colors.dim(printable(about.filter(Boolean).join(', ')))}`,
      ...codeFrame(linesOf(first.file)!, lines, colors, width - margin).map(indent),
      ...first.reasons.map((reason) => indent(colors.cyan(fit(`- ${printable(reason)}`, width - margin).text))),
    ];
  });

  const names = Object.keys(others);
  const by = names.length > MOST_TECHNIQUES ? `${names.length} techniques` : names.join(', ');
  const last = shown.at(-1);
  const stillTied = last ? last.rank + last.tied - 1 - shown.length : 0;
  const rest = combined.length - shown.length;
  const rows = [
    ...failures(data, colors, width),
    ...cutNote(data).map(colors.dim),
    ...(shown.length > 0 ? ['', `Most suspect ${data.level}s, by ${by}:`, ...blocks] : []),
    ...(rest > 0
      ? [
          '',
          `${rest} more${stillTied > 0 ? `, of which ${stillTied} tied at ${placesOf(last!)}` : ''}; \`--top N\` shows them.`,
        ]
      : []),
  ];
  return `${rows.join('\n')}\n`;
}
