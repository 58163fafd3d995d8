// The call stack and the variables at any step of a recording.
import { getOrInsert } from '../support/maps.ts';
import type { StepId } from './format.ts';
import { Calls } from './frames/calls.ts';
import { Variables, type Variable } from './frames/variables.ts';
import type { Recording } from './recording.ts';
import { StepsBySite } from './steps-by-site.ts';
import type { Located, Moment, Stream } from './trace.ts';

export type { Variable };

/** A function that is running, and the step that it is at. */
export interface Frame extends Moment {
  located: Located;
  /** Its name; nothing at the top level. */
  function: string | undefined;
}

/** Each stream is indexed when it is first asked about. A synthetic step stands for the program's own behind it. */
export class Frames {
  readonly #recording: Recording;
  readonly #calls = new Map<Stream, Calls>();
  readonly #variables = new Map<Stream, Variables>();

  constructor(recording: Recording) {
    this.#recording = recording;
  }

  callsIn(stream: Stream): Calls {
    const recording = this.#recording;
    return getOrInsert(this.#calls, stream, () => new Calls(recording.trace, recording.facts.scopes(), stream));
  }

  /** The innermost comes first. Like the engine's, it ends at a timer's callback, and at a function that has awaited. */
  stackAt({ stream, step: from }: Moment, most = Infinity): Frame[] {
    const stack: Frame[] = [];
    for (const step of this.callsIn(stream).stackAt(stream.ownStep(from))) {
      const located = this.#recording.trace.sites[stream.siteOf(step)]!;
      if (stack.push({ stream, step, located, function: located.file.functionOf(located.site) }) >= most) break;
    }
    return stack;
  }

  /** The step that called the function which a step is in, or that handed it over to be called later. */
  callOf({ stream, step }: Moment): Moment | undefined {
    const calls = this.callsIn(stream);
    const call = calls.callOf(calls.frameOf(stream.ownStep(step)));
    return call === 0 ? undefined : { stream, step: call };
  }

  /**
   * Those that a frame can name, from the innermost scope outwards, as they are once the step `now` is done. One that
   * no step has written yet is left out, and so is one of which the trace does not tell which call it belongs to.
   * With a `name`, only that one is looked for.
   */
  variablesAt({ stream, step }: Moment, now: StepId = step, name?: string): Variable[] {
    const own = stream.ownStep(step);
    return own === 0 ? [] : this.#variablesIn(stream).at(own, now, name);
  }

  /** Whether the variable that the site `writer` writes is one and the same for the code at two steps. */
  sharesVariable({ stream, step }: Moment, other: StepId, writer: number): boolean {
    return this.#variablesIn(stream).isShared(step, other, writer);
  }

  #variablesIn(stream: Stream): Variables {
    const { trace, facts } = this.#recording;
    const build = (): Variables =>
      new Variables(trace, facts.scopes(), this.callsIn(stream), StepsBySite.of(this.#recording, stream));
    return getOrInsert(this.#variables, stream, build);
  }
}

const newFrames = (recording: Recording): Frames => new Frames(recording);

export const framesOf = (recording: Recording): Frames => recording.index(newFrames);
