// One thread of a run as a debugger would step through it: the stops, and at each the call stack and the variables.
import { getOrInsert } from '../../../support/maps.ts';
import type { StepId } from '../../../trace/format.ts';
import { framesOf, type Frame, type Variable } from '../../../trace/frames.ts';
import type { Recording } from '../../../trace/recording.ts';
import type { Located, Stream } from '../../../trace/trace.ts';
import type { Run } from './run.ts';

const STOP = /^(write|parameter|predicate|call|return|yield|throw|catch|jump|watch)$/;
const MOST_FRAMES = 40;
const MOST_VARIABLES = 60;

export class Timeline {
  static readonly #known = new WeakMap<Stream, Timeline>();
  readonly stream: Stream;
  readonly stops: StepId[] = [];
  readonly #recording: Recording;

  static of(run: Run, stream: Stream): Timeline {
    return getOrInsert(Timeline.#known, stream, () => new Timeline(run, stream));
  }

  private constructor({ recording, findings }: Run, stream: Stream) {
    this.#recording = recording;
    this.stream = stream;
    const isStop = recording.trace.sites.map((each) => each && !each.site.isMadeUp && STOP.test(each.site.kind));
    // A read or an operator is no stop, except where it has thrown.
    const faults = findings.flatMap((each) =>
      each.stream === stream && each.kind === 'error' ? each.steps.slice(-1) : [],
    );
    stream.forEachStep((step, id) => (isStop[id] || faults.includes(step)) && this.stops.push(step));
  }

  at(step: StepId): Located {
    return this.#recording.trace.sites[this.stream.siteOf(step)]!;
  }

  /** The first stop at or after a step, or else the last one. */
  stopFrom(step: StepId): StepId | undefined {
    return this.stops.find((each) => each >= step) ?? this.stops.at(-1);
  }

  stackAt(step: StepId): Frame[] {
    return framesOf(this.#recording).stackAt({ stream: this.stream, step }, MOST_FRAMES);
  }

  /** The nearest of those that a frame can name, as they are at `now`, in the order of their names. */
  variablesAt(frame: Frame, now: StepId): Variable[] {
    const nearest = framesOf(this.#recording).variablesAt(frame, now).slice(0, MOST_VARIABLES);
    return nearest.sort((a, b) => a.name.localeCompare(b.name));
  }
}
