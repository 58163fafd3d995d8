// The re-runs of `locate` as plain data, which means the same in any checkout of the same sources. None holds code.
import type { Effect } from '../../mutation/trials.ts';
import type { Forcing } from '../../runners/rerun/engine.ts';
import { exactly, isCount, isText, listOf, maybe, oneOf } from '../../support/checks.ts';
import { digestOf } from '../../support/digest.ts';
import type { CountedMutant } from '../../trace/counters.ts';
import type { Span } from '../../trace/format.ts';

/** In a file as it ran. */
interface Region {
  file: string;
  span: Span;
}

export interface MutantName extends Region {
  /** Of the text that it puts there. */
  digest: string;
}

export interface FailureName {
  test: string;
  /** Whether it came again in an unchanged re-run of the search's own. */
  isRepeated: boolean;
  /** What a run must get to, to count as fixed. */
  assertion?: Region;
}

/** `failing` is all the failures of the search, as those of one process share their warm workers. */
export type Task =
  | { type: 'flip'; failing: FailureName[]; test: string; flip: Omit<Forcing, 'outcome'> }
  | { type: 'on-failing'; mutant: MutantName; failing: FailureName[] }
  | { type: 'on-passing'; mutant: MutantName; tests: string[] }
  | { type: 'fixes-all'; mutant: MutantName; tests: string[] };

interface TaskResults {
  /** If the instance is critical: the outcome that it had. */
  flip: boolean | 'innocent' | 'flaky';
  /** For each failure. */
  'on-failing': (Effect | 'unreached' | 'flaky')[];
  /** How many tests it breaks. */
  'on-passing': number;
  'fixes-all': boolean;
}

export type TaskResult<T extends Task = Task> = TaskResults[T['type']];

/** Where tasks run: on this machine, on a queue, or out of a journal. */
export interface Executor {
  /** How many tasks keep it busy. */
  readonly width: number;
  /** Nothing once the search is interrupted. */
  execute<T extends Task>(task: T): Promise<TaskResult<T> | undefined>;
}

export const nameOfMutant = (file: string, { span, operator, text }: CountedMutant): MutantName => ({
  file,
  span,
  digest: digestOf([operator, text]),
});

const region = { file: isText, span: (value: unknown) => listOf(isCount)(value) && (value as Span).length === 2 };
const mutant = exactly({ ...region, digest: isText });
const failing = listOf(exactly({ test: isText, isRepeated: oneOf(true, false), assertion: maybe(exactly(region)) }), 1);
const countedIn = { region: oneOf('test', 'outside'), test: maybe(isText), thread: maybe(isText) };
const TASKS = [
  exactly({
    type: oneOf('flip'),
    failing,
    test: isText,
    flip: exactly({ ...region, ...countedIn, instance: isCount }),
  }),
  exactly({ type: oneOf('on-failing'), mutant, failing }),
  exactly({ type: oneOf('on-passing', 'fixes-all'), mutant, tests: listOf(isText, 1) }),
];

/** For what comes from the queue. */
export const isTask = (value: unknown): value is Task => TASKS.some((check) => check(value));

/** For what comes from the queue or a journal. */
export function isResultOf<T extends Task>(task: T, value: unknown): value is TaskResult<T> {
  switch (task.type) {
    case 'flip':
      return oneOf(true, false, 'innocent', 'flaky')(value);
    case 'on-failing':
      return (
        listOf(oneOf('fixed', 'changed', 'same', 'unreached', 'flaky'))(value) &&
        (value as []).length === task.failing.length
      );
    case 'on-passing':
      return isCount(value) && (value as number) <= task.tests.length;
    case 'fixes-all':
      return oneOf(true, false)(value);
  }
}
