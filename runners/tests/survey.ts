// Runs all the tests once, with counters.
import type { Problem } from '../../support/problem.ts';
import type { CountedSource } from '../../trace/counters.ts';
import type { Note } from '../../trace/notes.ts';
import type { Launch } from '../../trace/test-notes.ts';
import { Results, type Test } from '../../trace/tests/results.ts';
import type { Finished } from '../launch.ts';
import type { Pins } from '../protocol.ts';
import { showEndIfWrong } from '../quiet.ts';
import { noProcess, withRecorder, type Recorder, type RecordingPlan } from '../record.ts';
import { following } from './progress.ts';
import { interruptedWarning, testsBeforeIdling, timedOutWarning } from './stopped.ts';
import { partsOf, testsOf, type Part, type SuiteOptions } from './suite.ts';
import { nameProjects } from './variants.ts';

export interface Survey {
  /** A test's `job` is an index into these. */
  parts: Part[];
  tests: Test[];
  /** Set if no runner reported a test, so that the command is one itself. */
  isWhole: boolean;
  counted: CountedSource[];
  /** The files that the runners' configurations name. */
  support: string[];
  /** By stream. */
  launches: Map<string, Launch>;
  /** The main processes whose tests listen on a fixed port, and so cannot run twice at once. */
  takesPorts: Set<Test['mainProcess']>;
  /** Of the last command. */
  finished: Finished;
  /** How long it all took. */
  ms: number;
  warnings: Problem[];
}

const RUNNERS = 'node:test, tap, tape, Mocha, Jasmine, Jest, Vitest and AVA';
const TEST_COMMAND =
  /(?:^|[\s/\\])(?:--test|t|tst|test(?::\S+)?|tape?|_?mocha|jasmine|jest|vitest|ava)(?:\.[cm]?js)?(?:\s|$)/;
const OTHER_RUNNER =
  /(?:^|[\s/\\])(?:uvu|qunit|lab|karma|playwright|cypress|cucumber-js|japa|wdio|nodeunit|borp)(?:\s|$)/;

/** A guess, for choosing how to run it. The adapters do not depend on it. */
export const looksLikeTests = ({ command = [] }: SuiteOptions): boolean =>
  TEST_COMMAND.test(command.join(' ').replace(/^\S*node(\.exe)? [^-]\S*(?<!node_modules\S*)( .*)?$/, ''));

function launchesIn(streams: Note[][]): Map<string, Launch> {
  const entries = streams.flatMap((notes): [string, Launch][] => {
    const [process, launch] = [
      notes.find((note) => note.type === 'process'),
      notes.find((note) => note.type === 'launch'),
    ];
    return process && launch ? [[process.id, launch]] : [];
  });
  return new Map(entries);
}

function portTakers(streams: Note[][]): Survey['takesPorts'] {
  const takers = streams.filter((notes) => notes.some((note) => note.type === 'effect' && note.effect === 'port'));
  const processes = takers.flatMap((notes) => notes.filter((note) => note.type === 'process'));
  const mainProcesses = processes.map(({ id, host, inside }) => host ?? inside?.stream ?? id);
  // A whole command has no main process.
  return new Set(mainProcesses.length > 0 ? [...mainProcesses, undefined] : []);
}

/** What to make of a command that no runner reported a test for. */
function withoutTests(options: SuiteOptions, notes: Note[], whole: Test): { tests: Test[]; problem?: Problem } {
  const runners = notes.filter((note) => note.type === 'runner');
  const unknown = runners.find(({ isKnown }) => !isKnown);
  const fallback = 'the whole command counts as one test, judged by its exit code';
  if (unknown !== undefined) {
    const version = runners.find(({ name, version }) => name === unknown.name && version)?.version;
    const message = `whyslice does not recognise ${version ? `${unknown.name} ${version}` : `this version of ${unknown.name}`}, so ${fallback}`;
    const help = 'docs/runners.md lists the versions that are known to work.';
    return { tests: [whole], problem: { code: 'unknown-runner', message, help } };
  }
  if (runners.length > 0) {
    if (whole.failure === undefined || whole.early.counts.length === 0) return { tests: [] };
    const message = `${runners[0].name} failed before it reported any test, so ${fallback}`;
    return {
      tests: [whole],
      problem: { code: 'nothing-reported', message, help: 'Most often a file throws as it loads.' },
    };
  }
  if (!looksLikeTests(options) && !OTHER_RUNNER.test(options.command?.join(' ') ?? '')) return { tests: [whole] };
  const help = `whyslice knows ${RUNNERS}.`;
  return {
    tests: [whole],
    problem: { code: 'unknown-runner', message: `No known test runner ran, so ${fallback}`, help },
  };
}

interface Surveying {
  pins?: Pins;
  /** The recorder that is to repeat some of the tests. It gets ready for that meanwhile. */
  next?: Recorder;
}

export function survey(options: SuiteOptions, { pins, next }: Surveying = {}): Promise<Survey> {
  const plan: RecordingPlan = { mode: 'coverage', keepsLaunches: true, pins };
  const { output = options.onProgress ? 'ignore' : 'stderr' } = options;
  return withRecorder({ ...options, output }, plan, async (recorder) => {
    const { parts, warnings } = partsOf(options, recorder.job);
    const { finished } = recorder;
    if (next !== undefined) next.follow(recorder);
    const started = performance.now();
    const total = options.inputs === undefined ? undefined : parts.length;
    const tell = (count: number): void =>
      options.onProgress!({ phase: 'testing', tests: total === undefined ? count : finished.length, total });
    await following(recorder, options.onProgress && tell, async () => {
      for (const { job } of parts) if (finished.at(-1)?.stopped !== 'interrupted') await recorder.run(job);
    });

    const recording = await recorder.finish();
    const streams = recorder.notes();
    const results = new Results(streams);
    const last = finished.at(-1)!;
    if (!results.hasProcess(0) && last.stopped === undefined) {
      // A package manager has started, and its script has failed before Node did.
      if (output === 'quiet') showEndIfWrong(last, [], options);
      throw noProcess(recorder);
    }
    const found = finished.map((ending, number) => testsOf(parts[number], results, number, ending));
    let tests = found.flatMap((each) => each.tests);
    nameProjects(tests);
    const isWhole = total === undefined && found[0].isWhole;
    // With a folder of inputs, a crash on one of them is an ordinary failure.
    if (output === 'quiet' && (total === undefined || finished.every(({ exitCode }) => exitCode !== 0)))
      showEndIfWrong(last, isWhole || total !== undefined ? [] : tests, options);
    // The warning about an untouched runner says why it has reported no test.
    if (isWhole && !recording.warnings.some(({ code }) => code === 'not-attached')) {
      const judged = withoutTests(options, streams.flat(), tests[0]);
      tests = judged.tests;
      if (judged.problem) warnings.push(judged.problem);
    }
    const { cwd } = recorder.job;
    if (last.stopped === 'interrupted')
      warnings.push(
        interruptedWarning(streams, cwd, total === undefined ? undefined : parts[finished.length - 1].name),
      );
    if (last.stopped === 'timed-out' && total === undefined) {
      const lingersAfter = (parts[0].job.lingersAfter = testsBeforeIdling(streams));
      warnings.push(timedOutWarning(streams, cwd, options.timeout!, lingersAfter !== undefined));
    }
    if (tests.length > 0) warnings.push(...recording.warnings);
    options.onSurvey?.({ tests, counted: recording.counted });
    return {
      parts,
      tests,
      isWhole,
      counted: recording.counted,
      support: streams.flat().flatMap((note) => (note.type === 'support' ? note.files : [])),
      launches: launchesIn(streams),
      takesPorts: portTakers(streams),
      finished: last,
      ms: performance.now() - started,
      warnings,
    };
  });
}
