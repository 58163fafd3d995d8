// A runner with several projects may run one test in each of them.
import { groupBy } from '../../support/maps.ts';
import type { Test } from '../../trace/tests/results.ts';

/** The key of a test starts with that of its file, which is the JSON of the file's path and its project's name. */
const FILE_KEY = /^\[(?:null|"(?:[^"\\]|\\.)*"),("(?:[^"\\]|\\.)*")\];/;

const projectOf = ({ key }: Test): string => JSON.parse(FILE_KEY.exec(key)?.[1] ?? '""') as string;

/** Adds the project to the name of each test that has a namesake in another project. */
export function nameProjects(tests: Test[]): void {
  for (const namesakes of groupBy(tests, ({ file, name }) => `${file}\0${name}`).values()) {
    if (new Set(namesakes.map(projectOf)).size === 1) continue;
    for (const test of namesakes) if (projectOf(test) !== '') test.name += ` [${projectOf(test)}]`;
  }
}
