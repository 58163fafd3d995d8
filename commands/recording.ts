// The library's `record` and `open`: one run, and any number of questions about it.
import { Elision } from '../analysis/host.ts';
import { WHOLE_VALUE_BUDGET } from '../runners/record.ts';
import { focused, openRecording, recordRun } from '../runners/recordings.ts';
import type { SuiteOptions } from '../runners/tests/suite.ts';
import type { Criterion } from '../slicer/criteria/criterion.ts';
import type { Choice } from '../slicer/criteria/start.ts';
import { compareOccurrences } from '../slicer/difference/compare.ts';
import { KINDS, type SliceKind } from '../slicer/result.ts';
import { fileOnDisk } from '../support/file-kinds.ts';
import { workingDirectory } from '../support/paths.ts';
import { demand, demandCount, demandOneOf, type AnyProblem } from '../support/problem.ts';
import type { Recording as Recorded } from '../trace/recording.ts';
import { followMaps } from '../trace/source-maps/follow.ts';
import type { Verdict } from '../trace/test-notes.ts';
import { diffAnswer, goodOccurrenceOf, type Differences, type DiffQuestion } from './diff.ts';
import { framesAt, type CallFrame, type FramesQuestion } from './frames.ts';
import { checkQuestion, questionOf, type SliceQuestion } from './slice-options.ts';
import { sliceAnswer, sliceRecording, type Slice } from './slice.ts';
import { lineStartOf, namerFrom, type SourceOptions } from './source.ts';
import { valuesIn, type Values, type ValuesQuestion } from './values.ts';

export interface RecordOptions extends SuiteOptions {
  /** How many steps keep their values. */
  valueBudget?: number;
}

export interface OpenOptions {
  /** A file that `run` has saved. */
  trace: string;
  /** What relative paths start from. It should be the folder that the program ran in. */
  cwd?: string;
  signal?: AbortSignal;
}

/** What every question to a recording may have. */
export interface Asking {
  /** Keeps to the tests with this name, or with this in their name. */
  test?: string;
  signal?: AbortSignal;
}

/** One run. No question runs any of its code again, so there is no `where`. Each rejects with a WhysliceError on bad input. */
export interface Recording {
  /** The files that were traced, from the working directory. */
  readonly files: string[];
  readonly tests: { name: string; verdict: Verdict }[];
  /** What holds for every answer. */
  readonly warnings: AnyProblem[];
  slice(question?: Omit<SliceQuestion, 'where' | 'kind'> & { kind?: SliceKind } & Asking): Promise<Slice>;
  values(question: ValuesQuestion & Asking): Promise<Values>;
  /** Compares two occurrences of a line. */
  diff(question: DiffQuestion & { at: string | Criterion } & Asking): Promise<Differences>;
  /** The call stack at an occurrence of a line, innermost first, with the variables of each frame. */
  frames(question: FramesQuestion & Asking): Promise<CallFrame[]>;
}

/** `source` is how the user got it, for the commands that answers suggest. */
function answering(recorded: Recorded, source: SourceOptions): Recording {
  const nameOf = namerFrom(recorded.cwd);
  function recordingFor({ test, signal }: Asking): Recorded {
    signal?.throwIfAborted();
    return focused(recorded, test);
  }
  return {
    files: [...new Set(recorded.trace.files.map(({ path }) => fileOnDisk(path)))],
    tests: recorded.tests.map(({ name, verdict }) => ({ name, verdict })),
    warnings: [...recorded.warnings],
    async slice(asked = {}) {
      checkQuestion(asked);
      demandOneOf('kind of slice', asked.kind ?? 'full', KINDS);
      demand(asked.through !== 'critical', 'A recording cannot be run again', 'Name the predicate.');
      const question = await questionOf(asked, recorded.cwd, nameOf);
      const { narrate, signal } = asked;
      return sliceAnswer(await sliceRecording(recordingFor(asked), question, { narrate, signal, explorable: true }));
    },
    values: async (asked) =>
      valuesIn(recordingFor(asked), lineStartOf(asked.at, nameOf, asked as Choice), { ...source, ...asked }),
    async frames(asked) {
      const start = lineStartOf(asked.at, nameOf, asked);
      return framesAt(await followMaps(recordingFor(asked), [start.file]), start);
    },
    async diff(asked) {
      const [start, good] = [lineStartOf(asked.at, nameOf, asked), goodOccurrenceOf(asked)];
      return diffAnswer(compareOccurrences(await followMaps(recordingFor(asked), [start.file]), start, good));
    },
  };
}

/** Runs a program once, and keeps all that any question needs. Rejects with a WhysliceError on bad input. */
export async function record(options: RecordOptions): Promise<Recording> {
  const { valueBudget = WHOLE_VALUE_BUDGET } = options;
  demandCount('value budget', valueBudget, 0);
  return answering(await recordRun(options, { elision: Elision.None, keepsOutput: true, valueBudget }), options);
}

/** Reads a saved trace, and checks it once. Rejects with a WhysliceError on bad input. */
export async function open(options: OpenOptions): Promise<Recording> {
  demand(typeof options.trace === 'string', 'There is no trace to open', "Add `{ trace: 'FILE' }`.");
  options.signal?.throwIfAborted();
  return answering(openRecording(workingDirectory(options), options.trace), options);
}
