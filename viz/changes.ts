// What `locate` has made of the changes since a commit, for the terminal.
import type { LocateData } from '../ranking/result.ts';
import { plural } from '../support/wording.ts';
import { fit } from './fit.ts';
import { printable } from './printable.ts';
import type { Colors } from './style.ts';

const MOST_CULPRITS = 3;
/** Of what a culprit removes, and again of what it adds. */
const MOST_LINES = 4;

export const paintDiff = (row: string, colors: Colors): string =>
  (row[0] === '+' ? colors.green : row[0] === '-' ? colors.red : colors.dim)(row);

/** Without the indentation that all its lines share. */
function rowsOfDiff(diff: string): string[] {
  const rows = diff.trimEnd().split('\n');
  if (rows.length === 1) return rows;
  const [before, after] = rows.slice(0, 2).map((row) => row.slice('--- '.length).replace(/^[ab]\//, ''));
  const body = rows.slice(3).filter((row) => row.slice(1).trim() !== '');
  const indent = body.reduce((least, row) => Math.min(least, row.slice(1).search(/\S/)), Infinity);
  const sideOf = (sign: string): string[] => {
    const own = body.filter((row) => row[0] === sign).map((row) => `${sign} ${row.slice(1 + indent)}`);
    return own.length > MOST_LINES + 1
      ? [...own.slice(0, MOST_LINES), `  and ${own.length - MOST_LINES} more lines`]
      : own;
  };
  const fate = before === '/dev/null' ? 'a new file' : after === '/dev/null' ? 'deleted' : `renamed from ${before}`;
  return [...(before === after ? [] : [fate]), ...sideOf('-'), ...sideOf('+')];
}

function culpritRows({ changes, culprits = [], failures }: LocateData, colors: Colors, width: number): string[] {
  const { since, hunks, search } = changes!;
  const { mended = 0, broken = 0, isMinimal } = search!;
  const them = culprits.length === 1 ? 'it' : 'them';
  const some = culprits.length < hunks ? `${culprits.length} of ${hunks} changes` : plural(culprits.length, 'change');
  const all = mended === 1 ? 'the failing test' : `all ${mended} failing tests`;
  const which = mended < failures.length ? `${mended} of ${failures.length} failing tests` : all;
  const harm = broken > 0 ? `, but ${plural(broken, 'other')} ${broken === 1 ? 'does' : 'do'} not` : '';
  return [
    '',
    `${colors.bold(`To blame: ${some} since ${printable(since)}.`)} Without ${them}, ${which} ${mended === 1 ? 'passes' : 'pass'}${harm}.`,
    ...(isMinimal ? [] : [colors.dim('The search was cut short, so fewer may do.')]),
    ...culprits
      .slice(0, MOST_CULPRITS)
      .flatMap(({ file, line, diff }) => [
        `  ${printable(file)}:${line}`,
        ...rowsOfDiff(diff).map((row) => `    ${paintDiff(fit(printable(row), width - 4).text, colors)}`),
      ]),
    ...(culprits.length > MOST_CULPRITS ? [`  ${culprits.length - MOST_CULPRITS} more in \`--format json\`.`] : []),
  ];
}

export function changeRows(data: LocateData, colors: Colors, width: number): string[] {
  const { changes, culprits, failures } = data;
  if (changes === undefined) return [];
  if (culprits?.length) return culpritRows(data, colors, width);
  const run = `${failures.length === 1 ? 'the failing test runs' : 'the failing tests run'} ${plural(changes.statements, 'changed statement')}`;
  const rows =
    culprits === undefined
      ? [
          `Uncommitted changes count as evidence: ${run}.`,
          '`--since HEAD` finds the change to blame, and `--no-since` ignores them.',
        ]
      : changes.hunks > 0
        ? [`Of ${plural(changes.hunks, 'change')} since ${printable(changes.since)}, ${run}.`]
        : [];
  return rows.map(colors.dim);
}
