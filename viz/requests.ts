// What a slice of a server says besides its lines: the requests that they ran for, and what the window has lost.
import { groupBy } from '../analysis/group-by.ts';
import type { ExplainedLine, SliceData, SliceRequest } from '../slicer/result.ts';
import { printable } from './printable.ts';
import type { Colors } from './terminal.ts';

/** At each end of a list. */
const SHOWN = 4;
const MOST_LABELS = 3;

function shortened(rows: string[]): string[] {
  const hidden = rows.length - 2 * SHOWN;
  return (hidden > 1 ? rows.toSpliced(SHOWN, hidden, `${hidden} more, which \`--format json\` lists`) : rows).map(
    (row) => `  ${printable(row)}`,
  );
}

/** Puts the numbers of a line's requests before what it did. */
export function labelled({ requests = [] }: SliceData, lines: ExplainedLine[]): ExplainedLine[] {
  const all = requests.flatMap(({ number, lines: own }) =>
    own.map(({ file, line }) => ({ key: `${line}:${file}`, number })),
  );
  const byLine = groupBy(all, ({ key }) => key);
  return lines.map((each) => {
    const numbers = byLine.get(`${each.line}:${each.file}`)?.map(({ number }) => `#${number}`) ?? [];
    const label = numbers.length > MOST_LABELS ? `${numbers.length} requests` : numbers.join(' ');
    return label === '' ? each : { ...each, detail: `[${label}] ${each.detail}` };
  });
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
