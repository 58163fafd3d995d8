// From a place in a file of tests to the name that `test` takes.
import { parse } from '../instrument/parse.ts';
import { testNameAt } from '../instrument/test-titles.ts';
import { existingFile } from '../support/paths.ts';
import { refuse } from '../support/problem.ts';
import { readSource } from '../support/source-files.ts';

export const testAt = (cwd: string, file: string, line: number, title?: string): string =>
  testNameAt(parse(file, readSource(existingFile(cwd, file))), line, title) ??
  refuse('no-such-test', 'This line is in no test whose title can be read from the text', 'Ask about all the tests.', {
    file,
    line,
  });
