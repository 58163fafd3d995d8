// The re-runs of `locate` as plain data, which means the same in any checkout of the same sources. None holds code.
import type { Effect } from '../../mutation/trials.ts';
import type { Forcing } from '../../runners/rerun/engine.ts';
import { digestOf } from '../../support/digest.ts';
import { isRecord } from '../../support/is-record.ts';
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

interface Findings {
  /** If the instance is critical: the outcome that it had. */
  flip: boolean | 'innocent' | 'flaky';
  /** For each failure. */
  'on-failing': (Effect | 'unreached' | 'flaky')[];
  /** How many tests it breaks. */
  'on-passing': number;
  'fixes-all': boolean;
}

export type TaskResult<T extends Task = Task> = Findings[T['type']];

export interface Performer {
  /** How many tasks keep it busy. */
  readonly width: number;
  /** Nothing once the search is interrupted. */
  perform<T extends Task>(task: T): Promise<TaskResult<T> | undefined>;
}

export const nameOfMutant = (file: string, { span, operator, text }: CountedMutant): MutantName => ({
  file,
  span,
  digest: digestOf([operator, text]),
});

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === 'string';
const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;
const maybe =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const oneOf =
  (...choices: unknown[]): Check =>
  (value) =>
    choices.includes(value);
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.length > 0 && value.every(check);
const exactly =
  (fields: Record<string, Check>): Check =>
  (value) =>
    isRecord(value) &&
    Object.keys(value).every((name) => Object.hasOwn(fields, name)) &&
    Object.entries(fields).every(([name, check]) => check(value[name]));

const region = { file: isText, span: (value: unknown) => listOf(isCount)(value) && (value as Span).length === 2 };
const mutant = exactly({ ...region, digest: isText });
const failing = listOf(exactly({ test: isText, isRepeated: oneOf(true, false), assertion: maybe(exactly(region)) }));
const countedIn = { region: oneOf('test', 'outside'), test: maybe(isText), thread: maybe(isText) };
const TASKS = [
  exactly({
    type: oneOf('flip'),
    failing,
    test: isText,
    flip: exactly({ ...region, ...countedIn, instance: isCount }),
  }),
  exactly({ type: oneOf('on-failing'), mutant, failing }),
  exactly({ type: oneOf('on-passing', 'fixes-all'), mutant, tests: listOf(isText) }),
];

/** For what comes from the queue. */
export const isTask = (value: unknown): value is Task => TASKS.some((check) => check(value));

/** For what comes from the queue or a journal. */
export function isFindingOf<T extends Task>(task: T, value: unknown): value is TaskResult<T> {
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
