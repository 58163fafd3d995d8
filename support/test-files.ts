// Which files hold tests, by their names.

const TEST_FOLDER =
  /(?:^|\/)(?:__)?(?:tests?|specs?|e2e|mocks?|fixtures?|snapshots|test[-_]?(?:utils?|helpers?|support))(?:__)?\//i;

const TEST_NAME =
  /(?:^|\/)(?:tests?|specs?|test[-_.].*|.*[-_.](?:tests?|spec|mock|fixture)|setup[-_]?tests?|test(?:Utils?|Helpers?|Setup)|(?:jest|vitest|vite|mocha|ava|tap|babel)[-.](?:.*\.)?(?:config|setup)|\.\w+rc)\.[cm]?[jt]sx?$/i;

const OTHER_LANGUAGES_TEST =
  /(?:^|\/)(?:(?:tests?|test_.*|.*_(?:unit)?tests?|.*_spec|conftest)\.(?:py|c|cc|cpp|cxx|go|rs|rb)|(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase))\.(?:java|kt|groovy|scala|cs|php))$/;

/** `file` is from the working directory, so the name of the project's own folder does not count. */
export const isNamedAsTest = (file: string): boolean =>
  [TEST_FOLDER, TEST_NAME, OTHER_LANGUAGES_TEST].some((pattern) => pattern.test(file));
