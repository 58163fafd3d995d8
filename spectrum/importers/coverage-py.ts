// The JSON of coverage.py, where each line lists the contexts that ran it.
import { isRecord } from '../../support/is-record.ts';
import { refuse, type Place, type Problem } from '../../support/problem.ts';
import { placeAt, type InputFile } from '../../support/reader.ts';
import type { Row } from '../matrix.ts';
import type { Statements } from '../statements.ts';
import { isLineNumber, type Coverage } from './coverage.ts';

type Report = { files: Record<string, unknown> };

const AGAIN = 'Run `COVERAGE_CORE=ctrace pytest --cov --cov-context=test`, and then `coverage json --show-contexts`.';

export const isCoveragePy = (json: unknown): json is Report =>
  isRecord(json) && isRecord(json.meta) && isRecord(json.files);

/** pytest-cov adds the phase, and a static context may stand in front. */
const testOf = (context: string): string =>
  context.replace(/\|(?:setup|run|teardown)$/, '').replace(/^[^|[]*\|(?=.)/, '');

/** Python escapes all that is not ASCII. */
const asWritten = (text: string): string =>
  JSON.stringify(text).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

export function readCoveragePy(coverage: Coverage, input: InputFile, { files }: Report): void {
  const placeOf = (text: string): Place => placeAt(input, input.text.indexOf(asWritten(text)));
  for (const [file, own] of Object.entries(files)) {
    if (!isRecord(own) || !isRecord(own.contexts))
      refuse('bad-input', `The coverage of ${file} has no contexts`, AGAIN, placeOf(file));
    for (const line of Array.isArray(own.missing_lines) ? own.missing_lines : [])
      if (isLineNumber(line)) coverage.element({ file, line });
    for (const [key, contexts] of Object.entries(own.contexts)) {
      const line = Number(key);
      if (!Number.isSafeInteger(line) || !Array.isArray(contexts) || contexts.some((each) => typeof each !== 'string'))
        refuse('bad-input', `In ${file}, \`${key}\` is not a line with a list of contexts`, AGAIN, placeOf(file));
      // The empty context is for what ran outside all tests, as modules were imported.
      for (const context of line > 0 ? (contexts as string[]).filter(Boolean) : [])
        coverage.test(testOf(context), () => placeOf(context)).covered.push(coverage.element({ file, line }));
    }
  }
  if (coverage.tests.size === 0) refuse('bad-input', 'No context names a test', AGAIN, { file: input.name, line: 1 });
}

/**
 * With `sys.monitoring`, its default from Python 3.14, coverage.py notes a line only the first time that it runs. The report
 * does not name the core. But then no two tests share a line, even where they are in one function, or one has no line left.
 */
export function firstContextWarnings(statements: Statements, rows: Row[]): Problem[] {
  const covered = rows.map((row) => row.covered());
  const isShared = <T>(lists: T[][]): boolean => new Set(lists.flat()).size < lists.flat().length;
  if (rows.length < 2 || isShared(covered)) return [];
  const functionOf = (index: number): string => {
    const { file, function: home } = statements.all[index];
    return `${home?.line}:${file.path}`;
  };
  const functions = covered.map((indexes) => [...new Set(indexes.map(functionOf))]);
  if (!isShared(functions) && covered.every(({ length }) => length > 0)) return [];
  const message =
    'No two tests share a line, so coverage.py may have kept only the first test of each, and the ranking may be wrong';
  return [{ code: 'first-context', message, help: `From Python 3.14 it does that by default. ${AGAIN}` }];
}
