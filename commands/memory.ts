// Keeps the last recording and the last story in memory, in place of the cache.
import type { KeptStory, Making } from '../runners/last.ts';
import type { Slicing } from '../slicer/slicing.ts';
import { refuse } from '../support/problem.ts';
import type { Recording } from '../trace/recording.ts';
import type { Stream } from '../trace/trace.ts';
import { LastRecording, type Archive } from './last.ts';

/** A story, with all that is needed to show its slice and to go on from its entries. */
export interface Told {
  last: LastRecording;
  story: KeptStory;
  slicing: Slicing;
}

/** A story keeps its own recording, so its entries can be asked about after a later question has run the tests again. */
export class Memory implements Archive {
  open: LastRecording | undefined;
  told: Told | undefined;
  /** By the trace's streams, which all the recordings of one run share. */
  readonly #runs = new WeakMap<Stream[], LastRecording>();

  forget(): void {
    this.open = undefined;
  }

  keep(recording: Recording, making: Making): void {
    this.open = new LastRecording({ recording, making });
    this.#runs.set(recording.trace.streams, this.open);
  }

  keepStory(story: KeptStory, slicing: Slicing): void {
    this.told = { last: this.#runs.get(slicing.recording.trace.streams)!, story, slicing };
  }

  last(): LastRecording {
    return this.open ?? refuse('no-recording', 'No recording is open', "Give `{ command: ['npm', 'test'] }`.");
  }

  lastStory(): Told {
    return this.told ?? refuse('no-recording', 'No story has been told yet', 'Ask for one with `slice()`.');
  }
}
