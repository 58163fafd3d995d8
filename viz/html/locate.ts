// A ranking as the page shows it: its suspects, and the coverage behind them.
import type { Evidence } from '../../ranking/evidence.ts';
import type { LocateData, Suspect } from '../../ranking/result.ts';
import type { Formula } from '../../spectrum/formulas.ts';
import { coveredBy } from '../../spectrum/matrix.ts';
import { groupBy } from '../../support/maps.ts';
import { spread } from '../../support/spread.ts';
import type { ShownRanking } from './report.ts';

const MOST = { statements: 100, failing: 8, tests: 20, files: 200 };

function matrixOf(
  { statements, rows, spectrum }: Evidence,
  suspects: Suspect[],
  formula: Formula,
): Pick<ShownRanking, 'columns' | 'rows'> {
  const failing = spread(
    rows.filter(({ failed }) => failed),
    MOST.failing,
  );
  const tests = [
    ...failing,
    ...spread(
      rows.filter(({ failed }) => !failed),
      MOST.tests - failing.length,
    ),
  ];
  const covered = tests.map((row) => new Set(row.covered()));
  const shown = suspects.slice(0, MOST.statements).flatMap(({ file, statement, ...own }) => {
    const { line, column } = statement ?? own;
    const index = statements.at(file, line, column)?.index ?? -1;
    const counts = spectrum.get(index);
    return counts
      ? {
          file,
          line,
          column,
          ...counts,
          score: formula(counts),
          ranBy: covered.map((each) => Number(each.has(index))).join(''),
        }
      : [];
  });
  return { columns: tests.map(({ name, failed }) => ({ name, failed })), rows: shown };
}

function sourcesOf(
  { statements, rows, spectrum }: Evidence,
  suspects: Suspect[],
): Pick<ShownRanking, 'texts' | 'lines'> {
  const wanted = new Set([...new Set(suspects.map(({ file }) => file))].slice(0, MOST.files));
  const hasRun = new Uint8Array(statements.all.length);
  for (const index of coveredBy(rows)) hasRun[index] = 1;
  const files = [...groupBy(statements.all, ({ file }) => file.path)].filter(([path]) => wanted.has(path));
  const lines = files.map(([path, own]) => {
    const linesWith = (ran: number): number[] =>
      own.flatMap(({ index, line }) => (hasRun[index] === ran && !spectrum.has(index) ? line : []));
    return [path, { passing: linesWith(1), never: linesWith(0) }] as const;
  });
  return {
    texts: Object.fromEntries(files.map(([path, [{ file }]]) => [path, file.text])),
    lines: Object.fromEntries(lines),
  };
}

/** `name` is how the user has written the formula. */
export function shownRanking(data: LocateData, evidence: Evidence, formula: Formula, name: string): ShownRanking {
  const { tests, failures, combination, level, fixes, rankings } = data;
  return {
    tests,
    failures,
    combination,
    level,
    fixes,
    rankings,
    formula: name,
    ...sourcesOf(evidence, rankings.combined),
    ...matrixOf(evidence, rankings.combined, formula),
  };
}
