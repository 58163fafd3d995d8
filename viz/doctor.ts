// What `doctor` has found, for the terminal.
import picocolors from 'picocolors';
import type { DoctorData, Skipped } from '../runners/doctor.ts';
import { plural } from '../support/wording.ts';
import { printable } from './printable.ts';
import type { RankingOptions } from './ranking.ts';

const ROWS = 20;

function reasonOf({ reason, files, message }: Skipped): string {
  if (reason === 'package') return `a package, of which ${plural(files!, 'file')} ran`;
  return reason === 'excluded'
    ? 'matches `--exclude`'
    : reason === 'outside'
      ? 'outside the project'
      : `cannot be instrumented: ${message}`;
}

function runnerOf({ runners, tests }: DoctorData): string {
  if (runners.length === 0) return 'none, so the whole command counts as one test';
  const names = runners.map(
    ({ name, version, isKnown }) => `${name}${version ? ` ${version}` : ''}${isKnown ? '' : ' (not recognised)'}`,
  );
  return `${names.join(', ')}; ${plural(tests.passed, 'test')} passed, ${tests.failed} failed`;
}

export function renderDoctor(data: DoctorData, { color = false, top = ROWS }: RankingOptions): string {
  const colors = picocolors.createColors(color);
  const { instrumented, stale, processes, exitCode, signal } = data;
  const section = (title: string, rows: [name: string, note: string][], hint?: string): string[] => {
    const shown = rows.slice(0, top).map((cells) => cells.map(printable));
    const column = Math.min(Math.max(...shown.map(([name]) => name.length)), 60);
    const more = rows.length > top ? [`  and ${rows.length - top} more; \`--top N\` shows them`] : [];
    const listed = shown.map(([name, note]) => (note ? `  ${name.padEnd(column)}  ${colors.dim(note)}` : `  ${name}`));
    return [
      '',
      colors.bold(`${title}: ${rows.length || 'none'}`),
      ...listed,
      ...more,
      ...(hint && rows.length > 0 ? [hint] : []),
    ];
  };
  const builtFrom = (sources: string[] = []): string =>
    sources.length === 0 ? '' : `built from ${sources.length > 1 ? plural(sources.length, 'source') : sources[0]}`;
  const skipped = data.skipped
    .filter(({ folded }) => !folded)
    .toSorted((a, b) => Number(a.reason === 'package') - Number(b.reason === 'package'));
  return `${[
    `${colors.bold('Project:')} ${printable(data.roots.join(', '))}`,
    `${colors.bold('Command:')} ${processes} Node ${processes === 1 ? 'process' : 'processes'}, ${signal ? `stopped by ${signal}` : `exit code ${exitCode}`}`,
    `${colors.bold('Test runner:')} ${printable(runnerOf(data))}`,
    ...section(
      'Instrumented',
      instrumented.map(({ file, sources }) => [file, builtFrom(sources)]),
    ),
    ...section(
      'Folded packages',
      data.skipped.flatMap(({ file, files, folded }) => (folded ? [[file, plural(files!, 'file')]] : [])),
    ),
    ...section(
      'Skipped',
      skipped.map((each) => [each.file, reasonOf(each)]),
      '`--include PATH` gives slices the lines of a package, or of a folder outside.',
    ),
    ...section(
      'Builds older than their sources',
      stale.map(({ file, source }) => [file, `older than ${source}`]),
      'Build them again, or lines may not match.',
    ),
  ].join('\n')}\n`;
}
