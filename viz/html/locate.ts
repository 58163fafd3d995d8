// The report of a ranking: its suspects, the coverage behind them, and the runs of the failing tests.
import type { Evidence } from '../../ranking/evidence.ts';
import type { Localisation } from '../../ranking/locate.ts';
import type { LocalisationOptions } from '../../ranking/options.ts';
import type { Suspect } from '../../ranking/result.ts';
import { formulaOf } from '../../ranking/techniques.ts';
import { findFailure } from '../../slicer/criteria/failures.ts';
import { Slicing } from '../../slicer/slicing.ts';
import type { Formula } from '../../spectrum/formulas.ts';
import { groupBy } from '../../support/maps.ts';
import { spread } from '../../support/spread.ts';
import { plural } from '../../support/wording.ts';
import { followMaps } from '../../trace/source-maps/follow.ts';
import type { Report, ShownRanking } from './report.ts';
import { reportOfSlice } from './slice.ts';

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
  for (const row of rows) for (const index of row.covered()) hasRun[index] = 1;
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

async function slicingOf({ failing }: Evidence, options: LocalisationOptions): Promise<Slicing | undefined> {
  const slices = failing.flatMap(({ slice }) => slice ?? []);
  if (slices.length === 0) return undefined;
  const recording = await followMaps(slices[0].recording.with({ tests: slices.map(({ test }) => test) }), []);
  const findings = slices.flatMap(({ test }) => findFailure(recording, test) ?? []);
  return new Slicing(recording, findings, options.kind ?? 'full');
}

export async function reportOfRanking(
  { data, evidence, warnings }: Localisation,
  options: LocalisationOptions,
): Promise<Report> {
  const { tests, failures, combination, level, fixes, rankings } = data;
  const slicing = await slicingOf(evidence, options);
  const formula =
    typeof options.formula === 'string' ? options.formula : options.formula ? 'formula(ef, ep, nf, np)' : 'ochiai';
  return {
    ...(slicing ? reportOfSlice(slicing, warnings) : { runs: [], kind: 'full', combine: 'union', warnings }),
    title: plural(tests.failed, 'failing test'),
    ranking: {
      ...{ tests, failures, combination, level, fixes, rankings, formula },
      ...sourcesOf(evidence, rankings.combined),
      ...matrixOf(evidence, rankings.combined, formulaOf(options.formula)),
    },
  };
}
