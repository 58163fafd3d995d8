// Keeps a command's recording as the last one, and asks that again. It was made for another question, so it may lack
// what this one needs; that is refused or told.
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import path from 'node:path';
import { Elision } from '../analysis/host.ts';
import { attempt } from '../runners/cache-folder.ts';
import {
  forgetRecording,
  keepRecording,
  keepStory,
  keptRecording,
  keptStory,
  type KeptStory,
  type Making,
} from '../runners/last.ts';
import type { ProgramOptions } from '../runners/record.ts';
import type { TracingPlan } from '../runners/recordings.ts';
import type { LineStart } from '../slicer/criteria/start.ts';
import type { Slicing } from '../slicer/slicing.ts';
import { fileOnDisk } from '../support/file-kinds.ts';
import { getOrInsert } from '../support/maps.ts';
import { once } from '../support/once.ts';
import { workingDirectory } from '../support/paths.ts';
import { refuse, WhysliceError, type AnyProblem, type Problem } from '../support/problem.ts';
import { nameFrom, readSource } from '../support/source-files.ts';
import { clip, plural } from '../support/wording.ts';
import type { Recording } from '../trace/recording.ts';

export interface LastOptions {
  /** Keeps the recording and its story in the cache, for `last` and `why`. */
  keep?: boolean;
  /** Is told which run the last recording is of. */
  onNotice?(notice: AnyProblem): void;
  /** @internal In place of the cache. */
  archive?: Archive;
}

/** Where the last recording and the last story are kept. Each `cwd` is a folder of the project. */
export interface Archive {
  forget(cwd: string): void;
  keep(made: Recording, making: Making): void;
  keepStory(story: KeptStory, slicing: Slicing): void;
  /** Throws a WhysliceError if there is none. */
  last(cwd: string): LastRecording;
  /** The last story, if there is one, and the recording that it is about. */
  lastStory(cwd: string): { last: LastRecording; story?: KeptStory };
}

const CACHE: Archive = {
  forget: (cwd) => forgetRecording(cwd, 'its command ended with no recording, or is still running'),
  keep: keepRecording,
  keepStory: (story, { recording }) => keepStory(recording.cwd, story),
  last: (cwd) => new LastRecording(keptRecording(cwd)),
  lastStory(cwd) {
    const last = this.last(cwd);
    return { last, story: keptStory(cwd, last.id) };
  },
};

export const archiveOf = ({ archive = CACHE }: LastOptions): Archive => archive;

/** A recording to answer from. It has an `id` if it is the last one. */
export interface Obtained {
  recording: Recording;
  id?: string;
}

const MOST_NAMED = 3;
const SUBJECT_WIDTH = 80;

const listed = (names: string[]): string =>
  names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '');

interface Keeper {
  /** Drops the last recording. Call it as a run starts, since that may never end. */
  onStart(): void;
  /** Makes a recording the last one, and gives its id. */
  keep(made: Recording): string;
}

export function keeperFor(
  options: ProgramOptions & LastOptions & { trace?: string },
  plan: TracingPlan,
  watches: LineStart[],
): Keeper {
  const { trace, program, command = [] } = options;
  const isSaved = trace !== undefined;
  const making: Making = {
    id: randomUUID(),
    subject: trace ?? program ?? command.join(' '),
    time: isSaved ? statSync(path.resolve(workingDirectory(options), trace)).mtimeMs : Date.now(),
    elision: isSaved ? Elision.None : (plan.elision ?? Elision.Arguments),
    keepsOutput: isSaved || plan.keepsOutput === true,
    watches: isSaved ? [] : watches,
  };
  const forget = once(() => archiveOf(options).forget(workingDirectory(options)));
  return {
    onStart: forget,
    keep(made) {
      forget();
      archiveOf(options).keep(made, making);
      return making.id;
    },
  };
}

function ageOf({ time }: Making): string {
  const minutes = Math.max(Math.floor((Date.now() - time) / 60_000), 0);
  if (minutes < 120) return minutes === 0 ? 'under a minute' : plural(minutes, 'minute');
  return minutes < 48 * 60 ? plural(Math.floor(minutes / 60), 'hour') : plural(Math.floor(minutes / 60 / 24), 'day');
}

function changesSince({ cwd, trace }: Recording, { time }: Making): Problem[] {
  const changed = trace.files.filter(({ source }) => {
    const file = path.resolve(cwd, fileOnDisk(source.path));
    // Of a component, a trace has only what it was compiled to.
    const isSame = (): boolean =>
      fileOnDisk(source.path) === source.path ? readSource(file) === source.text : statSync(file).mtimeMs <= time;
    return !attempt(isSame);
  });
  const names = [...new Set(changed.map((file) => fileOnDisk(file.path)))];
  if (names.length === 0) return [];
  const message = `${listed(names)} ${names.length > 1 ? 'have' : 'has'} changed since the last recording, which has the old lines and values`;
  return [{ code: 'changed-since', message, help: 'Run the program again for an answer about the new code.' }];
}

function partialWarning({ tests, streams }: Recording): Problem {
  const traced = streams.length === 0 ? [] : tests.map(({ name }) => `"${name}"`);
  return {
    code: 'partial-recording',
    message: `The last recording traced ${traced.length === 0 ? 'no test' : `only ${listed(traced)}`}, so it lacks what the other tests ran`,
    help: 'For those, give the test command in place of `{ last }`.',
  };
}

/** Gives a line the watch that the run had for it. Any other watch is no part of the program. */
function reuseWatches({ trace }: Recording, { watches }: Making, lines: LineStart[]): void {
  const keyOf = ({ file, line, expression, where }: LineStart): string =>
    JSON.stringify([file, line, expression, where]);
  for (const start of lines) start.watch = watches.find((each) => keyOf(each) === keyOf(start))?.watch;
  for (const { source } of trace.files)
    for (const site of source.sites)
      if (site.kind === 'watch') site.isMadeUp = !lines.some(({ watch }) => String(watch) === site.name);
}

/** The help of a problem is written for a saved trace. */
const aboutLast = <P extends AnyProblem>(problem: P): P =>
  problem.help === undefined ? problem : { ...problem, help: problem.help.replace('`{ trace }`', '`{ last }`') };

export class LastRecording {
  readonly #making: Making;
  readonly #recording: Recording;

  /** A recording has its warnings and its watches built in, so each set of those needs indexes of its own. */
  readonly #asked = new Map<string, Recording>();

  constructor({ recording, making }: { recording: Recording; making: Making }) {
    const isElided =
      making.elision !== Elision.None && recording.trace.streams.some((each) => each.notesOf('values-end').length > 0);
    this.#making = making;
    // Steps outside the traced tests may be those of other tests, which no trust check has covered.
    this.#recording = recording.with({ isElided, isFocused: recording.details.only !== undefined });
  }

  /** Says which run it is of. */
  announce(options: LastOptions & { cwd?: string }): this {
    const folder = nameFrom(workingDirectory(options), this.root);
    const message = `From the recording of \`${clip(this.#making.subject, SUBJECT_WIDTH)}\`${folder && ` in ${folder}`}, ${ageOf(this.#making)} ago`;
    options.onNotice?.({ code: 'last-recording', message });
    return this;
  }

  get recording(): Recording {
    return this.#recording;
  }

  /** A warning, if a source on disk is no longer as it ran. */
  get changes(): Problem[] {
    return changesSince(this.#recording, this.#making);
  }

  get id(): string {
    return this.#making.id;
  }

  /** The folder that the names of its files start from. */
  get root(): string {
    return this.#recording.cwd;
  }

  /** Refuses a question that needs more than the run has recorded. */
  #check({ elision = Elision.Arguments, keepsOutput }: TracingPlan): void {
    const help = 'Give the program or the test command again, with this question.';
    if (keepsOutput && !this.#making.keepsOutput)
      refuse('not-in-trace', 'The last recording does not hold what the program wrote', help);
    if (this.#recording.details.isElided && elision < this.#making.elision)
      refuse('not-in-trace', 'The last run was long, and left out steps that this question needs', help);
  }

  /** `plan` is what a run would record for the question, and `isWithin` says that other tests have no part in it. */
  async answer<Answer extends { warnings: AnyProblem[] }>(
    { plan, lines = [], isWithin }: { plan: TracingPlan; lines?: LineStart[]; isWithin?: boolean },
    ask: (obtained: Obtained) => Promise<Answer>,
  ): Promise<Answer> {
    const recording = this.#recording;
    const { only } = recording.details;
    this.#check(plan);
    reuseWatches(recording, this.#making, lines);
    const [changes, partial] = [this.changes, only ? [partialWarning(recording)] : []];
    const caveats = isWithin || (only === 'failing' && plan.isOfFailures) ? changes : [...changes, ...partial];
    const watches = lines.flatMap(({ watch }) => watch ?? []);
    const withCaveats = (): Recording =>
      caveats.length + watches.length === 0
        ? recording
        : recording.with({ warnings: [...recording.warnings, ...caveats] });
    try {
      const key = JSON.stringify([caveats, watches]);
      const answer = await ask({ recording: getOrInsert(this.#asked, key, withCaveats), id: this.id });
      answer.warnings.forEach((warning, i) => (answer.warnings[i] = aboutLast(warning)));
      return answer;
    } catch (error) {
      if (!(error instanceof WhysliceError)) throw error;
      // What seems never to have run may only be missing from the recording.
      const reasons = [
        ...recording.warnings.filter(({ code }) => code === 'recording-stopped'),
        ...changes,
        ...partial,
      ];
      const message = [error.problem, ...reasons].map((each) => each.message).join('. ');
      throw new WhysliceError({ ...aboutLast(error.problem), message });
    }
  }
}
