// Flips the predicates of one statement at a time.
import { candidatesOf, type Candidates } from '../../predswitch/candidates.ts';
import { inOrder } from '../../runners/rerun/budget.ts';
import type { Instance } from '../../slicer/criteria/instances.ts';
import type { Statement, Statements } from '../../spectrum/statements.ts';
import { groupBy } from '../../support/maps.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { CriticalInstance, FailingTest } from '../evidence.ts';
import type { Task, TaskResult } from './tasks.ts';

export interface Flippable {
  test: Test;
  assertion: Candidates['assertion'];
  /** By the index of their statement, the last first. */
  instances: Map<number | undefined, Instance[]>;
}

export async function flippableOf(
  { test, slice }: FailingTest,
  statements: Statements,
  isTestCode: (file: string) => boolean,
): Promise<Flippable> {
  const { instances = [], assertion } = slice ? await candidatesOf({ ...slice, isTestCode }, 'last-first') : {};
  const statementOf = ({ located }: Instance): number | undefined =>
    statements.around(located.file.path, located.site.span)?.index;
  return { test, assertion, instances: groupBy(instances, statementOf) };
}

/** A loop most often goes wrong at one of its ends. */
const ENDS = { last: 3, first: 1 };

/** Of each predicate, the instances at the ends, or else all the others. */
export function instancesIn({ instances }: Flippable, statement: Statement, which: 'ends' | 'others'): Instance[] {
  const all = instances.get(statement.index) ?? [];
  const ends = new Set(
    [...groupBy(all, ({ located }) => located).values()].flatMap((own) =>
      own.filter((_, i) => i < ENDS.last || i >= own.length - ENDS.first),
    ),
  );
  return all.filter((each) => ends.has(each) === (which === 'ends'));
}

export async function firstCritical(
  instances: Instance[],
  pace: Parameters<typeof inOrder>[1],
  flip: (instance: Instance) => Promise<TaskResult<Task & { type: 'flip' }> | undefined>,
): Promise<CriticalInstance | 'flaky' | undefined> {
  let critical: CriticalInstance | 'flaky' | undefined;
  await inOrder(instances, pace, flip, (result, instance) => {
    if (typeof result === 'boolean') critical = { instance, original: result };
    else if (result === 'flaky') critical = result;
    return result === 'innocent';
  });
  return critical;
}
