// The library's `why`.
import { Elision } from '../analysis/host.ts';
import { keptStory } from '../runners/last.ts';
import type { Question } from '../slicer/question.ts';
import { workingDirectory } from '../support/paths.ts';
import { demand, demandCount, refuse } from '../support/problem.ts';
import { LastRecording, type LastOptions } from './last.ts';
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

/** Slices from an entry of the last story that was kept, with no run. Rejects with a WhysliceError on bad input. */
export async function why(options: WhyOptions): Promise<Slice> {
  const { entry, explorable, keep, signal } = options;
  demand(entry !== undefined, 'No entry was named', 'Give the number of an entry of the last story.');
  demandCount('entry', entry, 1);
  signal?.throwIfAborted();
  const last = new LastRecording(options);
  const story =
    keptStory(workingDirectory(options), last.id) ??
    refuse('no-recording', 'The last recording has no story', "Ask for one with `slice({ last, at: 'FILE:LINE' })`.");
  const { kind, moments, names } = story;
  if (entry > moments.length) {
    const help = moments.length === 0 ? 'It has none.' : `Pick one from 1 to ${moments.length}.`;
    refuse('no-recording', `The last story has no entry ${entry}`, help);
  }
  if (moments[entry - 1].step === 0)
    refuse('no-recording', `Entry ${entry} depends on nothing that was recorded`, 'Pick another entry.');
  const question: Question = { kind: 'plain', starts: [{ kind: 'step', ...moments[entry - 1] }], dependences: kind };
  return last.answer({ plan: explorable ? { elision: Elision.None } : {}, isWithin: true }, async (obtained) => {
    const sliced = await sliceRecording(obtained.recording, question, { explorable, signal }, story);
    if (keep) keepStoryOf(obtained, sliced, names);
    return sliceAnswer(sliced);
  });
}
