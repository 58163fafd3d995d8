// The report of a ranking: its suspects, the coverage behind them, and the runs of the failing tests.
import { groupBy } from '../../analysis/group-by.ts';
import { spread } from '../../analysis/spread.ts';
import { Trace } from '../../analysis/trace/trace.ts';
import { plural } from '../../analysis/words.ts';
import type { Evidence } from '../../ranking/evidence.ts';
import type { Located } from '../../ranking/locate.ts';
import type { LocateOptions } from '../../ranking/options.ts';
import type { Suspect } from '../../ranking/result.ts';
import { formulaOf } from '../../ranking/techniques.ts';
import { workingDirectory } from '../../runners/record.ts';
import { reportOnSources } from '../../slicer/built.ts';
import { Census } from '../../slicer/census.ts';
import { findFailure } from '../../slicer/failures.ts';
import { prepareRelevant } from '../../slicer/potential/prepare.ts';
import { Slicing } from '../../slicer/slicing.ts';
import type { Formula } from '../../spectrum/formulas.ts';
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

async function slicingOf({ failing }: Evidence, options: LocateOptions): Promise<Slicing | undefined> {
  const slices = failing.flatMap(({ slice }) => slice ?? []);
  if (slices.length === 0) return undefined;
  // Re-runs may still need the trace as it ran.
  const { files, streams, ending } = slices[0].census.trace;
  const trace = new Trace(
    files.map(({ source }) => source),
    [],
    ending,
  );
  trace.streams.push(...streams);
  reportOnSources(trace, workingDirectory(options));
  const census = new Census(
    trace,
    slices.map(({ test }) => test),
  );
  if (options.kind === 'relevant') await prepareRelevant(census);
  const findings = slices.flatMap(({ test }) => findFailure(census, test) ?? []);
  return new Slicing(census, findings, options.kind ?? 'full');
}

export async function reportOfRanking({ data, evidence, warnings }: Located, options: LocateOptions): Promise<Report> {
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
