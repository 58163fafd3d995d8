// How many failing and passing tests ran each statement, and had each outcome. It is plain data, so that it can be saved.
import type { CountedSource } from './counters.ts';
import type { Span } from './format.ts';
import { isPredicate } from './sites.ts';
import { contains, isSameSpan } from './spans.ts';
import { isFailing, type Test } from './tests/results.ts';
import { tallyCounters } from './tests/tally.ts';
import type { Located } from './trace.ts';

export interface TestCounts {
  failing: number;
  passing: number;
}

export interface Coverage {
  tests: TestCounts;
  /** The files that hold tests or support them. */
  testFiles: string[];
  /** By the name of a file as it ran. Only what some failing test has run is here, with what is outside first. */
  files: Record<
    string,
    {
      statements: { span: Span; counts: TestCounts }[];
      predicates: { span: Span; whenTrue: TestCounts; whenFalse: TestCounts }[];
    }
  >;
}

export function coverageOf(counted: CountedSource[], all: Test[], isTestCode: (file: string) => boolean): Coverage {
  const [failed, passed] = [all.filter(isFailing), all.filter(({ verdict }) => verdict === 'passed')];
  const failing = tallyCounters(failed.map(({ setUp, enclosing, early }) => [...setUp, ...enclosing, ...early.counts]));
  // A parent test may run half the program for assertions of its own, which says nothing for its passing subtests.
  const passing = tallyCounters(passed.map(({ setUp, early }) => [...setUp, ...early.counts]));
  const countsAt = (counter: number): TestCounts => ({
    failing: failing.get(counter) ?? 0,
    passing: passing.get(counter) ?? 0,
  });
  const files = counted.map(({ path, statements, predicates }): [string, Coverage['files'][string]] => [
    path,
    {
      statements: statements.flatMap(({ span, counter }) =>
        failing.has(counter) ? { span, counts: countsAt(counter) } : [],
      ),
      predicates: predicates.flatMap(({ span, counter }) =>
        failing.has(counter) || failing.has(counter + 1)
          ? { span, whenTrue: countsAt(counter), whenFalse: countsAt(counter + 1) }
          : [],
      ),
    },
  ]);
  return {
    tests: { failing: failed.length, passing: passed.length },
    testFiles: counted.map(({ path }) => path).filter(isTestCode),
    files: Object.fromEntries(files.filter(([, { statements }]) => statements.length > 0)),
  };
}

/** The tests that ran the statement of a site. */
export function testsThatRan({ files }: Coverage, located: Located): TestCounts | undefined {
  const { site, file } = located.asRun ?? located;
  return files[file.path]?.statements.findLast(({ span }) => contains(span, site.span))?.counts;
}

/** The tests in which a predicate had an outcome. Not every kind of predicate is counted. */
export function testsThatHad({ files }: Coverage, located: Located, outcome: boolean): TestCounts | undefined {
  const { site, file } = located.asRun ?? located;
  const counted = files[file.path]?.predicates.find(({ span }) => isSameSpan(span, site.span));
  return isPredicate(site, '?.') ? undefined : counted?.[outcome ? 'whenTrue' : 'whenFalse'];
}
