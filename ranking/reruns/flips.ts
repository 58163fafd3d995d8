// Flips the predicates of one statement at a time.
import { groupBy } from '../../analysis/group-by.ts';
import { candidatesOf, type Candidates } from '../../predswitch/candidates.ts';
import { search, type Hit } from '../../predswitch/search.ts';
import type { Budget } from '../../runners/rerun/budget.ts';
import type { Engine, Subject } from '../../runners/rerun/engine.ts';
import type { Test } from '../../runners/tests/results.ts';
import type { Instance } from '../../slicer/instances.ts';
import type { Statement, Statements } from '../../spectrum/statements.ts';
import type { FailingTest } from '../evidence.ts';

export interface Flippable {
  test: Test;
  subject: Subject;
  assertion: Candidates['assertion'];
  /** By the index of their statement, the last first. */
  instances: Map<number | undefined, Instance[]>;
}

export async function flippableOf(
  { test, slice }: FailingTest,
  subject: Subject,
  statements: Statements,
  isTestCode: (file: string) => boolean,
): Promise<Flippable> {
  const { instances = [], assertion } = slice ? await candidatesOf({ ...slice, isTestCode }, 'last-first') : {};
  const statementOf = ({ located }: Instance): number | undefined =>
    statements.around(located.file.path, located.site.span)?.index;
  return { test, subject, assertion, instances: groupBy(instances, statementOf) };
}

/** A loop most often goes wrong at one of its ends. */
const ENDS = { last: 3, first: 1 };

function endsOf(instances: Instance[]): Instance[] {
  return [...groupBy(instances, ({ located }) => located).values()].flatMap((own) =>
    own.filter((_, i) => i < ENDS.last || i >= own.length - ENDS.first),
  );
}

/** Of each predicate it flips the instances at the ends, or else all the others. */
export async function flip(
  engine: Engine,
  { test, subject, assertion, instances }: Flippable,
  statement: Statement,
  which: 'ends' | 'others',
  budget: Budget,
): Promise<Hit | undefined> {
  const all = instances.get(statement.index) ?? [];
  const ends = new Set(endsOf(all));
  const candidates = { assertion, instances: all.filter((each) => ends.has(each) === (which === 'ends')) };
  if (candidates.instances.length === 0) return undefined;
  return (await search({ engine, subject, test, candidates, budget, findsAll: false })).hits.at(0);
}
