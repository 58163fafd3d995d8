// What a slice of a server says besides its lines: the requests that they ran for, and what the window has lost.
import type { SliceData, SliceRequest } from '../slicer/result.ts';
import { groupBy } from '../support/maps.ts';
import { printable } from './printable.ts';
import type { Colors } from './style.ts';

/** At each end of a list. */
const SHOWN = 4;

function shortened(rows: string[]): string[] {
  const hidden = rows.length - 2 * SHOWN;
  return (hidden > 1 ? rows.toSpliced(SHOWN, hidden, `${hidden} more, which \`--format json\` lists`) : rows).map(
    (row) => `  ${printable(row)}`,
  );
}

function rowOf({ number, name, lines }: SliceRequest): string {
  const places = [...groupBy(lines, ({ file }) => file)].map(
    ([file, own]) => `${file}:${own.map(({ line }) => line).join(', ')}`,
  );
  return `#${number} ${name} ran ${places.join('; ')}`;
}

export function serverNotes({ requests, expired }: SliceData, colors: Colors): string[] {
  const lost = expired?.map(
    ({ file, line, expression, kind }) =>
      `${kind === 'data' ? 'the value of' : 'what led to'} \`${expression}\` at ${file}:${line}`,
  );
  return [
    ...(requests ? ['', colors.bold('requests:'), ...shortened(requests.map(rowOf))] : []),
    ...(lost ? ['', `${colors.yellow('older than the window:')} the slice cannot follow`, ...shortened(lost)] : []),
  ];
}
