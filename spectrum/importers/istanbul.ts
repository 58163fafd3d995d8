// Istanbul's JSON, as nyc, c8, Jest and Vitest write it. One file is one test.
import { isRecord } from '../../support/is-record.ts';
import { refuse } from '../../support/problem.ts';
import { placeAt, type InputFile } from '../../support/reader.ts';
import { isLineNumber, type Coverage } from './coverage.ts';

interface Range {
  start: { line: number; column?: number | null };
  end: { line: number; column?: number | null };
}

const unwrapped = (value: unknown): unknown => (isRecord(value) && isRecord(value.data) ? value.data : value);

export const isIstanbul = (json: unknown): json is Record<string, unknown> =>
  isRecord(json) &&
  Object.values(json)
    .map(unwrapped)
    .some((file) => isRecord(file) && 'statementMap' in file);

const isRange = (value: unknown): value is Range =>
  isRecord(value) && [value.start, value.end].every((point) => isRecord(point) && isLineNumber(point.line));

const columnOf = ({ start }: Range): number => (isLineNumber(start.column) ? start.column : 0) + 1;
const startOrder = (a: Range, b: Range): number => a.start.line - b.start.line || columnOf(a) - columnOf(b);
const endsAfter = ({ end }: Range, { start }: Range): boolean =>
  (end.line - start.line || (end.column ?? Infinity) - (start.column ?? 0)) > 0;

export function readIstanbul(
  coverage: Coverage,
  input: InputFile,
  json: Record<string, unknown>,
  nameOfFile: string,
): void {
  const { covered } = coverage.test(nameOfFile, () => ({ file: input.name, line: 1 }));
  for (const [file, value] of Object.entries(json)) {
    const complain = (what: string): never =>
      refuse(
        'bad-input',
        `The coverage of ${file} ${what}`,
        'Make it again, with the `json` reporter.',
        placeAt(input, input.text.indexOf(JSON.stringify(file))),
      );
    const own = unwrapped(value);
    if (!isRecord(own) || !isRecord(own.statementMap) || !isRecord(own.s))
      return complain('lacks `statementMap` or `s`');
    const functions = Object.values(isRecord(own.fnMap) ? own.fnMap : {})
      .flatMap((each) => (isRecord(each) && isRange(each.loc) ? { name: String(each.name), range: each.loc } : []))
      .sort((a, b) => startOrder(a.range, b.range));
    for (const [id, range] of Object.entries(own.statementMap)) {
      const count = own.s[id];
      if (!isRange(range)) return complain(`has no place for statement ${id}`);
      if (typeof count !== 'number') return complain(`has no count for statement ${id}`);
      const around = functions.findLast((each) => startOrder(each.range, range) <= 0 && endsAfter(each.range, range));
      const index = coverage.element({
        file,
        line: range.start.line,
        column: columnOf(range),
        endLine: range.end.line,
        function: around && { name: around.name, line: around.range.start.line, column: columnOf(around.range) },
      });
      if (count > 0) covered.push(index);
    }
  }
}
