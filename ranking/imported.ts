// Ranks from coverage that another tool has made. Nothing is run.
import path from 'node:path';
import { firstContextWarnings } from '../spectrum/importers/coverage-py.ts';
import { detect } from '../spectrum/importers/detect.ts';
import { match, type Judged } from '../spectrum/importers/match.ts';
import { statementsOf } from '../spectrum/importers/statements.ts';
import { rowsOf, spectrumOf } from '../spectrum/matrix.ts';
import { Places } from '../stacktrace/places.ts';
import { globPattern, workingDirectory } from '../support/paths.ts';
import { slashed } from '../support/places.ts';
import { demand, refuse, type Problem } from '../support/problem.ts';
import { Reader } from '../support/reader.ts';
import { isNamedAsTest } from '../support/test-files.ts';
import { testsNamed } from '../trace/tests/names.ts';
import { isFailing, type Test } from '../trace/tests/results.ts';
import { answerOf, type Localisation } from './answer.ts';
import type { Evidence } from './evidence.ts';
import { failingOf } from './gather.ts';
import type { LocalisationOptions } from './options.ts';
import { problemsOfImport } from './outcomes.ts';
import { noSlices } from './slices.ts';
import { chooseTechniques } from './techniques.ts';

function testOf({ name, covered, outcome: { verdict, message, stack = '' } }: Judged, number: number): Test {
  const counts = [covered.flatMap((index) => [index, 1])];
  return {
    key: `${number}\n`,
    name,
    verdict,
    job: 0,
    stream: '',
    setUp: [],
    enclosing: [],
    checks: [],
    failure: verdict === 'failed' ? { message: message ?? stack.trim().split('\n', 1)[0], stack } : undefined,
    early: { counts, spans: [] },
    late: { counts: [], spans: [] },
  };
}

/** GZoltar leaves the tests out by itself. */
function chooser(
  cwd: string,
  { include = [], exclude = [] }: LocalisationOptions,
  hasTests: boolean,
): Parameters<typeof statementsOf>[3] {
  const [isIncluded, isExcluded] = [include, exclude].map((globs) => {
    const patterns = globs.map((glob) => new RegExp(globPattern(cwd, glob)));
    return (file: string) => patterns.some((pattern) => pattern.test(slashed(path.resolve(cwd, file))));
  });
  return (own, foreign) => {
    const sources = own.filter((file) => !hasTests || !isNamedAsTest(file) || isIncluded(file));
    return [...(sources.length > 0 ? sources : own), ...foreign.filter(isIncluded)].filter((file) => !isExcluded(file));
  };
}

export function locateImported(options: LocalisationOptions, paths: string[]): Localisation {
  const { program, command, inputs, graph } = options;
  demand(paths.length > 0, 'The list of reports is empty', 'Name a file or a folder of coverage.');
  demand(
    program === undefined && !command?.length && inputs === undefined && !graph,
    'Ranking from imported coverage runs nothing',
    'Leave out the command, `{ inputs }` and `{ graph }`. List every file in `{ from }`.',
  );
  const techniques = chooseTechniques(options.technique, options.formula, 'coverage');
  const cwd = workingDirectory(options);
  const reader = new Reader(cwd);
  const { format, coverage, outcomes } = detect(reader, paths);
  const covered = [...coverage.tests.values()];
  if (covered.length === 0)
    refuse('bad-input', 'The coverage has no test', 'Make it again, and let the tests finish.', { file: paths[0] });
  const { judged, warnings: unmatched } =
    format === 'GZoltar'
      ? { judged: covered.map((test) => ({ ...test, name: test.outcome!.name, outcome: test.outcome! })), warnings: [] }
      : match(covered, outcomes, format !== 'coverage.py');

  const places = new Places(cwd);
  const { statements, warnings: unread } = statementsOf(
    cwd,
    places,
    coverage.elements,
    chooser(cwd, options, format !== 'GZoltar'),
  );
  const tests = judged.map(testOf);
  const failed = (options.test === undefined ? tests : testsNamed(tests, options.test)).filter(isFailing);
  const rows = rowsOf(
    statements,
    failed,
    tests.filter(({ verdict }) => verdict === 'passed'),
    true,
  );
  const slices = noSlices();
  const evidence: Evidence = {
    statements,
    rows,
    spectrum: spectrumOf(rows),
    failing: failingOf(statements, rows, slices, places),
    slices: [],
    runs: [],
    outcomes: new Map(),
    repeated: new Set(),
    tried: new Map(),
  };
  // Other tools score every line, and their scores should be there to compare with.
  const whole = { ...evidence, spectrum: spectrumOf(rows, failed.length > 0 ? statements.all.keys() : []) };
  const data = answerOf(options, techniques, { surveyed: { tests }, evidence, slices, whole }, [evidence.failing]);
  const texts = new Map(
    statements.all.flatMap(({ file }) => (file.text === '' ? [] : [[file.path, file.lines] as const])),
  );
  const doubts = format === 'coverage.py' && failed.length > 0 ? firstContextWarnings(statements, rows) : [];
  const warnings: Problem[] = [
    ...doubts,
    ...unmatched,
    ...(data.outcome === 'ranked' ? unread : []),
    ...problemsOfImport(data),
  ];
  return { data, evidence, linesOf: (file) => texts.get(file), warnings, inputs: [...reader.paths] };
}
