// The library's `why`.
import { Elision } from '../analysis/host.ts';
import type { Question } from '../slicer/question.ts';
import { workingDirectory } from '../support/paths.ts';
import { demand, demandCount, refuse } from '../support/problem.ts';
import { archiveOf, type LastOptions, type LastRecording } from './last.ts';
import { keepStoryOf, sliceAnswer, sliceRecording, type Slice } from './slice.ts';

export interface WhyOptions extends LastOptions {
  /** The number of an entry of the last story, from 1. */
  entry: number;
  /** A folder of the project. */
  cwd?: string;
  /** Whether the `html` format is wanted. */
  explorable?: boolean;
  signal?: AbortSignal;
}

/** Asks a question that only one recording can answer, as it names steps. `names` decide which source maps are followed. */
export function sliceLast(
  last: LastRecording,
  question: Question,
  options: Omit<WhyOptions, 'entry'>,
  names: string[] | undefined,
): Promise<Slice> {
  const { explorable, keep, signal } = options;
  return last.answer({ plan: explorable ? { elision: Elision.None } : {}, isWithin: true }, async (obtained) => {
    const sliced = await sliceRecording(obtained.recording, question, { explorable, signal }, { names });
    if (keep) keepStoryOf(options, obtained, sliced, names);
    return sliceAnswer(sliced);
  });
}

/** Slices from an entry of the last story that was kept, with no run. Rejects with a WhysliceError on bad input. */
export async function why(options: WhyOptions): Promise<Slice> {
  const { entry, signal } = options;
  demand(entry !== undefined, 'No entry was named', 'Give the number of an entry of the last story.');
  demandCount('entry', entry, 1);
  signal?.throwIfAborted();
  const { last, story } = archiveOf(options).lastStory(workingDirectory(options));
  last.announce(options);
  if (story === undefined)
    refuse('no-recording', 'The last recording has no story', "Ask for one with `slice({ last, at: 'FILE:LINE' })`.");
  const { kind, moments, names } = story;
  if (entry > moments.length) {
    const help = moments.length === 0 ? 'It has none.' : `Pick one from 1 to ${moments.length}.`;
    refuse('no-recording', `The last story has no entry ${entry}`, help);
  }
  if (moments[entry - 1].step === 0)
    refuse('no-recording', `Entry ${entry} depends on nothing that was recorded`, 'Pick another entry.');
  const question: Question = { kind: 'plain', starts: [{ kind: 'step', ...moments[entry - 1] }], dependences: kind };
  return sliceLast(last, question, options, names);
}
