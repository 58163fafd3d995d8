// Suspects from stack text, or from the recording of a crash.
import { howItEnded } from '../slicer/criteria/never-ran.ts';
import { resolve } from '../slicer/criteria/resolve.ts';
import type { SliceData } from '../slicer/result.ts';
import { Slicing } from '../slicer/slicing.ts';
import type { LineIndex } from '../support/line-index.ts';
import type { Problem } from '../support/problem.ts';
import { isNamedAsTest } from '../support/test-files.ts';
import type { Recording } from '../trace/recording.ts';
import { isFailing, Results } from '../trace/tests/results.ts';
import { culpritOf, type Culprit } from './culprit.ts';
import { parseStacks } from './parse.ts';
import { Places } from './places.ts';
import { suspectsIn, type FrameSuspect } from './suspects.ts';

export interface StackData {
  version: 1;
  /** The message of each stack. An error is followed by its causes, and then by those that it suppressed. */
  errors: { message: string; isCause: boolean; isSuppressed?: true }[];
  /** Best first. */
  suspects: FrameSuspect[];
  /** Only for a program that was run: the value that made it crash, if one did, and the slice of the crash. */
  culprit?: Culprit;
  slice?: SliceData;
}

export interface StackAnalysis {
  data: StackData;
  slicing?: Slicing;
  linesOf(file: string): LineIndex | undefined;
  warnings: Problem[];
}

interface Crash extends Pick<StackAnalysis, 'slicing' | 'warnings'> {
  text: string;
  culprit?: Culprit;
  /** Files that hold tests, whatever they are called. */
  isTest(file: string): boolean;
}

function crashOf(recording: Recording): Crash {
  const warnings = [...recording.warnings];
  const findings = resolve(recording, { kind: 'failure' }, 'full', warnings);
  const { trace, tests } = recording;
  const crashes = findings.filter((finding) => finding.kind === 'error').filter(({ isRaised }) => isRaised);
  const whole = new Results(trace.streams.map(({ notes }) => notes)).whole(0, '', { message: '', stack: '' });
  const failures = tests.length > 0 ? tests.filter(isFailing) : [whole];
  const text = failures.map(({ failure }) => failure!.stack).join('\n');
  const isTest = (file: string): boolean => tests.length > 0 && isNamedAsTest(file);
  if (trace.ending.signal !== null && !warnings.some(({ code }) => code === 'interrupted'))
    warnings.push({ code: 'interrupted', message: `The run covers only what happened until ${howItEnded(recording)}` });
  if (crashes.length === 0) return { text, warnings, isTest };

  const culprit = crashes.length === 1 ? culpritOf(trace, crashes[0]) : undefined;
  // What led to a `throw` is its conditions; what led to a bad value is how it was computed.
  const slicing = new Slicing(recording, crashes, culprit === undefined ? 'full' : 'data');
  return { text, culprit, slicing, warnings, isTest };
}

export function analyseStack(cwd: string, source: string | Recording): StackAnalysis {
  const places = new Places(cwd);
  const hasProgram = typeof source !== 'string';
  const { text, culprit, slicing, warnings, isTest }: Crash = hasProgram
    ? crashOf(source)
    : { text: source, warnings: [], isTest: (file) => isNamedAsTest(places.read(file) ? file : lastParts(file)) };
  const stacks = parseStacks(text);
  const suspects = suspectsIn(stacks, places, (file) => !isTest(file));

  if (stacks.length === 0 && slicing === undefined) {
    const help = hasProgram
      ? 'For a wrong value, use `slice()`; for failing tests, `locate()`.'
      : 'A frame looks like `at name (a.js:1:2)`, `name@a.js:1:2`, `File "a.py", line 1` or `at p.A.name(A.java:1)`.';
    warnings.push({
      code: 'no-stack',
      message: hasProgram ? 'No error went uncaught' : 'The text holds no stack trace',
      help,
    });
  } else if (suspects.length === 0 && slicing === undefined) {
    const help =
      "A failed assertion has no such frame. `locate({ command: ['npm', 'test'] })` ranks the lines behind one.";
    warnings.push({ code: 'no-suspect', message: 'Every frame is in the platform, a dependency or a test', help });
  }
  const errors = stacks.map(({ message, isCause, isSuppressed }) => ({
    message,
    isCause,
    ...(isSuppressed && { isSuppressed }),
  }));
  return {
    data: { version: 1, errors, suspects, culprit, slice: slicing?.data },
    slicing,
    linesOf: (file) => places.read(file)?.lines,
    warnings,
  };
}

/** Of a path on another machine, the start says nothing about the project. */
const lastParts = (file: string): string => file.split('/').slice(-3).join('/');
