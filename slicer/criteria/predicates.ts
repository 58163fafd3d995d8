// The criteria that are about predicates.
import { fileOnDisk } from '../../support/file-kinds.ts';
import { refuse } from '../../support/problem.ts';
import { plural } from '../../support/wording.ts';
import type { Recording } from '../../trace/recording.ts';
import { isPredicate } from '../../trace/sites.ts';
import { isSameSpan } from '../../trace/spans.ts';
import { isFailing, type Test } from '../../trace/tests/results.ts';
import type { Located } from '../../trace/trace.ts';
import type { FindingOf } from './criterion.ts';
import { countLike, findingOf, instancesOf } from './instances.ts';
import type { Chosen, NamedPredicate } from './named-predicates.ts';

/** The test that a question without one is about. */
export const testInFocus = ({ tests, isFocused }: Recording): Test | undefined =>
  tests.find(isFailing) ?? (isFocused ? tests[0] : undefined);

/** Without a number, the last instance. */
export function findInstances(
  recording: Recording,
  { predicate, instances: wanted, isSetUp }: Chosen,
): FindingOf<'predicate'>[] {
  const test = testInFocus(recording);
  const all = instancesOf(recording, test, (located) => isSiteOf(located, predicate));
  const counted = all.filter(({ countedIn }) => (countedIn.region === 'outside') === (isSetUp || !test?.key));
  const chosen = wanted?.map((number) => counted.findLast((each) => each.number === number)) ?? [all.at(-1)];
  return chosen.map((instance) => {
    if (instance !== undefined) return findingOf(instance, countLike(all, instance), test);
    const count = counted.at(-1)?.number ?? 0;
    const { file, line, column, text } = predicate;
    refuse(
      count === 0 ? 'never-ran' : 'no-such-occurrence',
      `\`${text}\` was evaluated ${plural(count, 'time')}${test?.key ? ` in "${test.name}"` : ''}`,
      count === 0 ? `To see why, ask \`{ whyNot: '${file}:${line}' }\`.` : `Pick an instance from 1 to ${count}.`,
      { file, line, column },
    );
  });
}

export function isSiteOf(located: Located, { file, span, kind }: NamedPredicate): boolean {
  const { site, file: ran } = located.asRun ?? located;
  if (ran.path === file) return !isPredicate(site, '?.') && isSameSpan(site.span, span);
  // A component's map says exactly only where a predicate starts.
  const isOfKind = kind === 'loop' ? isPredicate(site, 'while', 'for') : isPredicate(site, kind);
  return fileOnDisk(ran.path) === file && !located.site.isMadeUp && located.site.span[0] === span[0] && isOfKind;
}
