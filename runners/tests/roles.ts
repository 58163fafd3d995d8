// Tells the code under test from the tests and what supports them.
import type { CountedSource } from '../../analysis/coverage/format.ts';

const TEST_FOLDER =
  /(?:^|\/)(?:__)?(?:tests?|specs?|e2e|mocks?|fixtures?|snapshots|test[-_]?(?:utils?|helpers?|support))(?:__)?\//i;
const TEST_NAME =
  /(?:^|\/)(?:tests?|specs?|test[-_.].*|.*[-_.](?:tests?|spec|mock|fixture)|setup[-_]?tests?|test(?:Utils?|Helpers?|Setup)|(?:jest|vitest|vite|mocha|ava|tap|babel)[-.](?:.*\.)?(?:config|setup)|\.\w+rc)\.[cm]?[jt]sx?$/i;
const TEST_LIBRARY =
  /^(?:node:test|tape?|mocha|chai|jasmine|ava|vitest|expect|should|sinon|supertest|nock|uvu|@jest\/.*|@testing-library\/.*)(?:\/|$)/;

/** `path` is from the working directory, so the name of the project's own folder does not count. */
export const isNamedAsTest = (path: string): boolean => TEST_FOLDER.test(path) || TEST_NAME.test(path);

export interface Roles {
  /** The files that runners have named as holding tests. */
  testFiles: Set<string>;
  /** Whether the user has asked for a file by `--include`. */
  isIncluded(path: string): boolean;
}

/** Of files that ran, those to rank. A program that is all tests, or holds its own, is ranked whole. */
export function sourcesAmong(files: CountedSource[], { testFiles, isIncluded }: Roles): CountedSource[] {
  const supportsTests = ({ path, imports, declaresTests }: CountedSource): boolean =>
    declaresTests ||
    isNamedAsTest(path) ||
    testFiles.has(path) ||
    imports.some((specifier) => TEST_LIBRARY.test(specifier));
  const sources = files.filter(
    (file) => isIncluded(file.path) || file.text.includes('import.meta.vitest') || !supportsTests(file),
  );
  return sources.length > 0 ? sources : files;
}
