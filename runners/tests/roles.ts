// Tells the code under test from the tests and what supports them.
import path from 'node:path';
import { globPattern } from '../../support/paths.ts';
import { slashed } from '../../support/places.ts';
import { nameFrom } from '../../support/source-files.ts';
import { isNamedAsTest } from '../../support/test-files.ts';
import type { CountedSource } from '../../trace/counters.ts';
import { resolveModule } from '../server/resolve.ts';
import type { Survey } from './survey.ts';
const TEST_LIBRARY =
  /^(?:node:test|tape?|mocha|chai|jasmine|ava|vitest|expect|should|sinon|supertest|nock|uvu|@jest\/.*|@testing-library\/.*)(?:\/|$)/;

interface Roles {
  /** The files that runners have named as holding tests. */
  testFiles: Set<string>;
  /** Those that their configurations name, such as an environment. */
  supportFiles: Set<string>;
  /** Whether the user has asked for a file by `--include`. */
  isIncluded(file: string): boolean;
}

/** Of files that ran, the sources. */
function sourcesAmong(
  cwd: string,
  files: CountedSource[],
  { testFiles, supportFiles, isIncluded }: Roles,
): CountedSource[] {
  const holdsTests = (file: CountedSource): boolean => file.declaresTests || testFiles.has(file.path);
  const seemsSupport = (file: CountedSource): boolean =>
    supportFiles.has(file.path) ||
    isNamedAsTest(file.path) ||
    file.imports.some((specifier) => TEST_LIBRARY.test(specifier));
  const isSurelySource = (file: CountedSource): boolean =>
    isIncluded(file.path) || file.text.includes('import.meta.vitest');
  const sources = new Set(files.filter((file) => isSurelySource(file) || !(holdsTests(file) || seemsSupport(file))));

  // What a source imports is a source, even if it is called `ab-test.js`.
  const doubtful = new Map(
    files.filter((file) => !sources.has(file) && !holdsTests(file)).map((file) => [path.resolve(cwd, file.path), file]),
  );
  for (const { path: name, imports } of doubtful.size > 0 ? sources : []) {
    for (const specifier of imports) {
      const imported = doubtful.get(resolveModule(specifier, path.resolve(cwd, name)) ?? '');
      if (imported !== undefined) sources.add(imported);
    }
  }
  return files.filter((file) => sources.has(file));
}

export function rolesIn(
  cwd: string,
  { counted, tests, support }: Survey,
  include: string[] = [],
): { sources: CountedSource[] } & Pick<Roles, 'isIncluded'> {
  const patterns = include.map((glob) => new RegExp(globPattern(cwd, glob)));
  const isIncluded = (file: string): boolean => patterns.some((each) => each.test(slashed(path.resolve(cwd, file))));
  const testFiles = new Set(tests.flatMap(({ file }) => (file ? nameFrom(cwd, file) : [])));
  const supportFiles = new Set(support.filter((file) => path.isAbsolute(file)).map((file) => nameFrom(cwd, file)));
  return { sources: sourcesAmong(cwd, counted, { testFiles, supportFiles, isIncluded }), isIncluded };
}

/** Tells a test or its support by its name, as it ran or as its source. */
export function testCodeIn(cwd: string, survey: Survey, include?: string[]): (file: string) => boolean {
  const sources = new Set(rolesIn(cwd, survey, include).sources);
  const roles = new Map(survey.counted.map((file) => [file.path, !sources.has(file)]));
  return (file) => roles.get(file) ?? isNamedAsTest(file);
}
