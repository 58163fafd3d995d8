// GZoltar's text report: a matrix with a row for each test, and a list that names its columns.
import { getOrInsert } from '../../support/maps.ts';
import { refuse } from '../../support/problem.ts';
import { linesIn, type InputFile } from '../../support/reader.ts';
import { plural } from '../../support/wording.ts';
import type { Coverage, Element, TestResult } from './coverage.ts';

/** `a.b$Outer$Inner#method(int):12`, or from versions before 1.7 `a.b.Outer$Inner#12`. */
const NAME = /^([^#]*?)\$([^#]+)#(?:([^(]+)\(.*\)):([1-9]\d*)$|^(?:([^#]*)\.)?([^#.]+)#([1-9]\d*)$/;
const TEST = /^"?(.*?)"?,(?:PASS|FAIL),\d*,?(.*)$/;
const AGAIN = "Make the files again with GZoltar's `faultLocalizationReport`, all from one run.";

function elementsIn(spectra: InputFile): Element[] {
  const starts = new Map<string, NonNullable<Element['function']>>();
  // A spreadsheet adds quotes and separators.
  const rows = linesIn(spectra)
    .map((place) => ({ place, name: place.text.replace(/[,;\s]+$/, '').replace(/^"(.*)"$/, '$1') }))
    .filter(({ name }) => name !== '');
  return rows.slice(Number(rows[0]?.name.toLowerCase() === 'name')).map(({ place, name }) => {
    const parts = NAME.exec(name);
    if (parts === null)
      refuse('bad-input', 'This names no line of a class', 'It should look like `pkg$Class#method(int):12`.', place);
    const [inPackage = '', type, line] = [parts[1] ?? parts[5], parts[2] ?? parts[6], Number(parts[4] ?? parts[7])];
    const file = [...inPackage.split('.').filter(Boolean), `${type.replace(/(?<=.)\$.*/, '')}.java`].join('/');
    if (parts[3] === undefined) return { file, line };
    const method = name.replace(/:\d+$/, '');
    const start = getOrInsert(starts, method, () => ({ name: `${type}.${parts[3]}`, line, column: 1 }));
    start.line = Math.min(start.line, line);
    return { file, line, function: start };
  });
}

function testsIn(list: InputFile): Pick<TestResult, 'name' | 'message' | 'stack'>[] {
  return linesIn(list)
    .filter(({ text }) => !text.startsWith('name,outcome'))
    .map((place) => {
      const [, name, trace] =
        TEST.exec(place.text) ?? refuse('bad-input', 'This is not `NAME,PASS,…` or `NAME,FAIL,…`', AGAIN, place);
      // It puts a whole stack on one line.
      const stack = trace.replace(/\s+(?=at \S+\(|Caused by: )/g, '\n');
      return { name, message: stack.split('\n', 1)[0] || undefined, stack };
    });
}

/** `list` is tests.csv, without which the tests are numbered. */
export function readGzoltar(coverage: Coverage, matrix: InputFile, spectra: InputFile, list?: InputFile): void {
  const columns = elementsIn(spectra).map((element) => coverage.element(element));
  const rows = linesIn(matrix);
  const tests = list && testsIn(list);
  if (tests && tests.length !== rows.length) {
    const message = `${list.name} has ${plural(tests.length, 'test')}, but ${matrix.name} has ${plural(rows.length, 'row')}`;
    refuse('bad-input', message, AGAIN, rows.at(tests.length) ?? rows.at(-1) ?? { file: matrix.name });
  }
  rows.forEach((place, number) => {
    const cells = place.text.split(/\s+/);
    const sign = cells.pop();
    if (sign !== '+' && sign !== '-')
      refuse('bad-input', 'This row does not end in `+` or `-`, for its outcome', AGAIN, place);
    if (cells.length !== columns.length)
      refuse(
        'bad-input',
        `This row has ${plural(cells.length, 'column')}, but ${spectra.name} names ${columns.length}`,
        AGAIN,
        place,
      );
    const wrong = cells.findIndex((cell) => cell !== '0' && cell !== '1');
    if (wrong >= 0) refuse('bad-input', `Column ${wrong + 1} is \`${cells[wrong]}\`, not 0 or 1`, AGAIN, place);
    // Two rows may have one name.
    const test = coverage.test(String(number), () => place);
    const about = tests?.[number] ?? { name: `test ${number + 1}` };
    test.covered = columns.filter((_, i) => cells[i] === '1');
    test.outcome = { ...about, groups: [], verdict: sign === '+' ? 'passed' : 'failed', place };
  });
}
