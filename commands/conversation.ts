// A series of questions about one project, as an editor or an agent asks them. The recording that answers one stays
// open in memory for the next, which runs nothing if that recording is enough.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Elision } from '../analysis/host.ts';
import type { SwitchOptions } from '../predswitch/session.ts';
import { WHOLE_VALUE_BUDGET } from '../runners/record.ts';
import { focused } from '../runners/recordings.ts';
import { looksLikeTests } from '../runners/tests/survey.ts';
import type { Question } from '../slicer/question.ts';
import { demand, WhysliceError, type AnyProblem } from '../support/problem.ts';
import { parseJson, Reader } from '../support/reader.ts';
import { diff, type Differences, type DiffOptions } from './diff.ts';
import { keeperFor, type LastRecording } from './last.ts';
import { locateWith, type LocateOptions, type Location } from './locate.ts';
import { Memory, type Told } from './memory.ts';
import type { SliceOptions } from './slice-options.ts';
import { slice, type Slice } from './slice.ts';
import { recordingFor, type SourceOptions } from './source.ts';
import { switchPredicates, type Switching } from './switch.ts';
import { values, type Values, type ValuesOptions } from './values.ts';
import { sliceLast, why, type WhyOptions } from './why.ts';

/** What to run or to read, apart from any question about it. */
export type Subject = Pick<
  SourceOptions,
  'program' | 'command' | 'trace' | 'cwd' | 'include' | 'exclude' | 'inputs' | 'timeout' | 'stdin'
>;

/** The problems that another run may not have, as it is made for the question and traces other tests. */
const LACKING = ['not-in-trace', 'nothing-to-compare'];
const LACKING_IF_PARTIAL = ['never-loaded', 'never-ran', 'no-such-output'];

const namesSubject = ({ program, command, trace }: Subject): boolean =>
  (program ?? trace) !== undefined || Boolean(command?.length);

function hasTestScript(cwd: string): boolean {
  if (!existsSync(path.join(cwd, 'package.json'))) return false;
  const manifest = parseJson(new Reader(cwd).read('package.json'), 'Mend it.') as { scripts?: { test?: unknown } };
  const script = manifest?.scripts?.test;
  return typeof script === 'string' && !script.includes('no test specified');
}

/** Each question rejects with a WhysliceError on bad input. */
export class Conversation {
  readonly #memory = new Memory();
  readonly #usual: Subject & { cwd: string };
  #latest: Subject | undefined;

  /** `usual` holds for a question that does not say otherwise. */
  constructor(usual: Subject & { cwd: string }) {
    this.#usual = usual;
  }

  get open(): LastRecording | undefined {
    return this.#memory.open;
  }

  /** The story that `why` goes on from. Set it to go back to an earlier one. */
  get told(): Told | undefined {
    return this.#memory.told;
  }

  set told(told: Told | undefined) {
    this.#memory.told = told;
  }

  /** Where the latest run was. */
  get cwd(): string {
    return this.#latest?.cwd ?? this.#usual.cwd;
  }

  /** What was run or read last. */
  get latest(): Subject | undefined {
    return this.#latest;
  }

  /** What the paths of a question start from. */
  cwdFor(options: Subject): string {
    return options.cwd ?? (namesSubject(options) ? this.#usual.cwd : this.cwd);
  }

  /** The command that runs the tests in a folder, if one is known. */
  testCommandIn(cwd = this.#usual.cwd): string[] | undefined {
    if (this.#usual.command?.length) return this.#usual.command;
    return hasTestScript(cwd) ? ['npm', 'test'] : undefined;
  }

  /** What the options name, or else what was named last, or else the project's tests. */
  #subjectOf(options: Subject): Subject {
    const { program, command, trace, cwd, include, exclude, inputs, timeout, stdin } = options;
    const given = Object.entries({ program, command, trace, cwd, include, exclude, inputs, timeout, stdin });
    const isNew = namesSubject(options) || (cwd !== undefined && cwd !== this.#latest?.cwd);
    const earlier = (!isNew && this.#latest) || { ...this.#usual, command: undefined };
    const subject: Subject = { ...earlier, ...Object.fromEntries(given.filter(([, value]) => value !== undefined)) };
    if (!namesSubject(subject)) subject.command = this.testCommandIn(subject.cwd);
    demand(
      namesSubject(subject),
      'There is nothing to run, as package.json has no test script',
      "Give `{ command: ['npx', 'vitest', 'run'] }`, or `{ program: 'app.js' }`.",
    );
    return subject;
  }

  /** The program gets no input, as this process's own belongs to its protocol. */
  async #run<Options extends SourceOptions, Answer>(
    options: Options,
    ask: (options: Options) => Promise<Answer>,
  ): Promise<Answer> {
    const [earlier, { open }] = [this.#latest, this.#memory];
    const subject = (this.#latest = this.#subjectOf(options));
    try {
      return await ask({ output: 'quiet', stdin: '', ...options, ...subject, keep: true, archive: this.#memory });
    } catch (error) {
      // What was refused before it ran, such as a misspelt command, must not hold for the next question.
      if (this.#memory.open === open && this.#latest === subject) this.#latest = earlier;
      throw error;
    }
  }

  /** For a command that cannot do with a saved trace. */
  #rerun<Options extends SourceOptions, Answer>(
    options: Options,
    ask: (options: Options) => Promise<Answer>,
  ): Promise<Answer> {
    return this.#run(options, (running) => {
      demand(running.trace === undefined, 'A saved trace cannot be run again', "Give `{ command: ['npm', 'test'] }`.");
      return ask(running);
    });
  }

  /**
   * Only tests are run again unasked, as any other program may do what cannot be undone. `last` rules that out too.
   * `isEnough` tells whether the open recording has given all that another run would.
   */
  async #ask<Options extends SourceOptions & { where?: string }, Answer extends { warnings: AnyProblem[] }>(
    options: Options,
    ask: (options: Options) => Promise<Answer>,
    isEnough: (answer: Answer) => boolean = () => true,
  ): Promise<Answer> {
    const { open } = this.#memory;
    const { cwd = open?.root, include, exclude, inputs } = options;
    const isOther = namesSubject(options) || cwd !== open?.root || (include ?? exclude ?? inputs) !== undefined;
    if (!options.last && (open === undefined || isOther)) return this.#run(options, ask);
    const askOpen = (): Promise<Answer> => ask({ ...options, cwd, last: true, keep: true, archive: this.#memory });
    if (options.last || !looksLikeTests(this.#latest!)) return askOpen();

    let reason = open!.changes.at(0)?.message ?? (options.where && 'The last recording cannot test a condition');
    try {
      const answer = reason ? undefined : await askOpen();
      if (answer && isEnough(answer) && !answer.warnings.some(({ code }) => LACKING.includes(code))) return answer;
    } catch (error) {
      const ofOtherTests = options.test === undefined ? LACKING_IF_PARTIAL : ['no-such-test'];
      const codes = [...LACKING, ...(open!.recording.details.only ? ofOtherTests : [])];
      if (!(error instanceof WhysliceError) || !codes.includes(error.problem.code)) throw error;
    }
    reason ||= 'The last recording lacks what this question needs';
    options.onNotice?.({ code: 'last-recording', message: `${reason}, so the tests run again` });
    return this.#run(options, ask);
  }

  /** Opens a recording that has all that any question needs, as the library's `record` and `open` do. */
  record(options: SourceOptions): Promise<LastRecording> {
    return this.#run(options, async (running) => {
      const plan = { elision: Elision.None, keepsOutput: true, valueBudget: WHOLE_VALUE_BUDGET };
      const recording = await recordingFor(running, [], { ...plan, seconds: running.timeout });
      keeperFor(running, plan, []).keep(running.trace === undefined ? recording : focused(recording, running.test));
      return this.#memory.last();
    });
  }

  /** The recording of the failing tests is open from the first answer on, which may be a preliminary one. */
  locate(options: LocateOptions): Promise<Location> {
    return this.#rerun({ ...options, explorable: true }, (running) => {
      const keeper = keeperFor(running, { elision: Elision.None }, []);
      let isKept = false;
      return locateWith({ ...running, onStart: keeper.onStart }, ({ evidence, surveyed }) => {
        const slices = evidence.failing.flatMap(({ slice }) => slice ?? []);
        if (isKept || slices.length === 0) return;
        const [tests, isFocused] = [slices.map(({ test }) => test), options.test !== undefined];
        const only = surveyed?.isWhole ? undefined : isFocused ? 'some' : 'failing';
        keeper.keep(slices[0].recording.with({ tests, only, isFocused }));
        isKept = true;
      });
    });
  }

  slice(options: SliceOptions): Promise<Slice> {
    return this.#ask({ explorable: options.kind !== 'static', ...options }, slice);
  }

  values(options: ValuesOptions): Promise<Values> {
    return this.#ask(options, values, (answer) => answer.values.every(({ value }) => value !== null));
  }

  diff(options: DiffOptions): Promise<Differences> {
    return options.since === undefined ? this.#ask(options, diff) : this.#rerun(options, diff);
  }

  switch(options: SwitchOptions): Promise<Switching> {
    return this.#rerun(options, switchPredicates);
  }

  why(options: WhyOptions): Promise<Slice> {
    return why({ cwd: this.told?.last.root, ...options, keep: true, archive: this.#memory });
  }

  /** For a question that names steps of a recording, which need no longer be the open one. */
  sliceIn(last: LastRecording, question: Question, signal?: AbortSignal): Promise<Slice> {
    return sliceLast(last, question, { signal, keep: true, archive: this.#memory }, []);
  }
}
