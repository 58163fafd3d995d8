// Finds the coverage and the outcomes in what the user has named, by their content.
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { slashed } from '../../support/places.ts';
import { refuse } from '../../support/problem.ts';
import { parseJson, type InputFile, type Reader } from '../../support/reader.ts';
import { filesIn } from '../../support/walk.ts';
import { isCoveragePy, readCoveragePy } from './coverage-py.ts';
import { Coverage, type TestResult } from './coverage.ts';
import { readGzoltar } from './gzoltar.ts';
import { isIstanbul, readIstanbul } from './istanbul.ts';
import { isJunit, readJunit } from './junit.ts';
import { isLcov, readLcov } from './lcov.ts';
import { isTap, readTap } from './tap.ts';

/** Tools write several at once. Of those in a folder, the first here is taken. */
const FORMATS = ['GZoltar', 'coverage.py', 'Istanbul', 'LCOV'] as const;
type Format = (typeof FORMATS)[number];

const MOST_FILES = 100_000;
/** In a folder, no other file is opened. */
const MAY_BE_DATA = /\.(?:json|info|lcov|dat|xml|tap|txt|log|out)$|(?:^|\/)matrix$/i;
const NOT_DATA = /(?:^|\/)(?:package(?:-lock)?|[jt]sconfig[^/]*)\.json$/;
const GZOLTAR = /(?:matrix(?:\.txt)?|spectra(?:\.csv)?)$/;
/** A file of such a name is in a folder that is named after its test. */
const USUAL_NAME = /\/(?:coverage(?:-final)?|lcov|out)$/;
const KNOWN =
  "whyslice reads GZoltar's matrix, LCOV, Istanbul's JSON and coverage.py's JSON, with outcomes in JUnit XML or TAP.";

export interface Detected {
  format: Format;
  coverage: Coverage;
  /** None for a format that has its own. */
  outcomes: TestResult[];
}

class Detector {
  readonly coverage = new Map<Format, Coverage>();
  readonly outcomes = { JUnit: [] as InputFile[], TAP: [] as InputFile[] };
  readonly #reader: Reader;
  readonly #seen = new Set<string>();

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  #of(format: Format): Coverage {
    return this.coverage.get(format) ?? this.coverage.set(format, new Coverage()).get(format)!;
  }

  #gzoltar(name: string): void {
    const named = (...ends: string[]): string | undefined =>
      ends.map((end) => name.replace(GZOLTAR, end)).find((each) => existsSync(path.resolve(this.#reader.cwd, each)));
    const [matrix, spectra, tests] = [
      named('matrix.txt', 'matrix'),
      named('spectra.csv', 'spectra'),
      named('tests.csv'),
    ];
    if (matrix === undefined || spectra === undefined)
      refuse('bad-input', `There is no ${matrix ? 'spectra.csv' : 'matrix.txt'} beside this`, 'GZoltar writes both.', {
        file: name,
      });
    if (this.coverage.has('GZoltar'))
      refuse('bad-input', 'This is a second matrix of GZoltar', 'Name the folder of one.', { file: name });
    const read = (each: string): InputFile => this.#reader.read(each);
    readGzoltar(this.#of('GZoltar'), read(matrix), read(spectra), tests === undefined ? undefined : read(tests));
  }

  takeOutcomes(input: InputFile): boolean {
    const format = isJunit(input) ? 'JUnit' : isTap(input) ? 'TAP' : undefined;
    return format !== undefined && this.outcomes[format].push(input) > 0;
  }

  /** False if it is in no known format. `within` is its path from what was named, and may be the name of its test. */
  take(name: string, within: string): boolean {
    const key = path.resolve(this.#reader.cwd, name.replace(GZOLTAR, 'matrix'));
    if (this.#seen.has(key)) return true;
    this.#seen.add(key);
    if (GZOLTAR.test(name)) return (this.#gzoltar(name), true);
    const input = this.#reader.read(name);
    const test = within.replace(/\.\w+$/, '').replace(USUAL_NAME, '');
    if (/\.json$/i.test(name) || (/^\s*\{\s*"/.test(input.text) && !/\.(?:log|out|txt)$/.test(name))) {
      const json = parseJson(input, 'Make it again, and let the tool finish.');
      if (isCoveragePy(json)) readCoveragePy(this.#of('coverage.py'), input, json);
      else if (isIstanbul(json)) readIstanbul(this.#of('Istanbul'), input, json, test);
      else return false;
    } else if (isLcov(input)) readLcov(this.#of('LCOV'), input, test);
    else return this.takeOutcomes(input);
    return true;
  }
}

function dataIn(cwd: string, folder: string): string[] {
  const names: string[] = [];
  let count = 0;
  for (const name of filesIn(path.resolve(cwd, folder))) {
    if (++count > MOST_FILES)
      refuse('bad-input', `${folder} has more than ${MOST_FILES} files`, 'Name the folder of the coverage itself.', {
        file: folder,
      });
    if (MAY_BE_DATA.test(name) && !NOT_DATA.test(name) && existsSync(path.resolve(cwd, folder, name))) names.push(name);
  }
  return names;
}

/** If no outcomes were named, they are looked for beside what was. */
function outcomesBeside(reader: Reader, detector: Detector, first: string): void {
  const folder = path.posix.dirname(first);
  for (const name of filesIn(path.resolve(reader.cwd, folder))) {
    if (name.includes('/')) break;
    if (/\.(?:xml|tap)$/i.test(name)) detector.takeOutcomes(reader.read(path.posix.join(folder, name)));
  }
  const [one, other] = Object.values(detector.outcomes).find(({ length }) => length > 0) ?? [];
  if (other !== undefined)
    refuse('bad-input', `Both ${one.name} and ${other.name} could have its outcomes`, 'Name them in `{ from }` too.', {
      file: first,
    });
}

export function detect(reader: Reader, paths: string[]): Detected {
  const detector = new Detector(reader);
  const names = paths.map((each) => path.posix.normalize(slashed(each)));
  for (const name of names) {
    if (statSync(path.resolve(reader.cwd, name), { throwIfNoEntry: false })?.isDirectory())
      for (const within of dataIn(reader.cwd, name)) detector.take(path.posix.join(name, within), within);
    else if (!detector.take(name, name))
      refuse('bad-input', `${name} is in no known format`, KNOWN, { file: name, line: 1 });
  }
  const format = FORMATS.find((each) => detector.coverage.has(each));
  if (format === undefined)
    refuse('bad-input', `There is no coverage in ${names.join(', ')}`, KNOWN, { file: names[0] });
  const coverage = detector.coverage.get(format)!;
  if (format === 'GZoltar') return { format, coverage, outcomes: [] };

  const { JUnit, TAP } = detector.outcomes;
  if (JUnit.length + TAP.length === 0) outcomesBeside(reader, detector, names[0]);
  if (JUnit.length + TAP.length === 0)
    refuse(
      'bad-input',
      `${format} does not say which tests failed`,
      "Add their outcomes in JUnit XML or TAP, as in `{ from: ['junit.xml'] }`.",
      { file: names[0] },
    );
  return { format, coverage, outcomes: JUnit.length > 0 ? JUnit.flatMap(readJunit) : TAP.flatMap(readTap) };
}
