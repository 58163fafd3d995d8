// Moves through a recording as a debugger moves through a run, in both directions.
import { setImmediate } from 'node:timers/promises';
import { countUpTo } from '../support/sorted.ts';
import { framesOf } from '../trace/frames.ts';
import type { Leg } from '../trace/links.ts';
import type { Recording } from '../trace/recording.ts';
import type { Located, Stream } from '../trace/trace.ts';
import type { Breakpoint, Hit } from './breakpoints/breakpoint.ts';
import { offsetOf, Order, type Direction, type Position } from './position.ts';
import { Stops } from './stops.ts';
import type { Viewpoint } from './values.ts';

/** `back` undoes `over`, and `back-in` undoes `in`. */
export type Stride = 'in' | 'over' | 'out' | 'back' | 'back-in';

/** Why a move has ended. With `edge`, the recording or the thread has nothing further in that direction. */
export type Arrival<B extends Breakpoint> =
  { kind: 'step' | 'edge' | 'pause' } | { kind: 'hit'; hits: (Hit & { breakpoint: B })[] };

export interface StackFrame {
  located: Located;
  line: number;
  column: number;
  /** Missing if no step of the function had run yet. */
  viewpoint?: Viewpoint;
}

/** How long a search for breakpoints goes on before it looks for a request to pause. */
const SLICE_MS = 20;

export class Replay {
  readonly recording: Recording;
  /** Those with anything to stop at, in the order that they started. */
  readonly threads: Stream[];
  readonly order: Order;
  /** Nothing before the start. */
  position: Position | undefined;

  constructor(recording: Recording) {
    this.recording = recording;
    this.threads = recording.streams.filter((stream) => this.stopsIn(stream).steps.length > 0);
    this.order = new Order(recording);
  }

  stopsIn(stream: Stream): Stops {
    return Stops.of(this.recording, stream);
  }

  get time(): number {
    return this.position === undefined ? -1 : this.order.timeOf(this.position);
  }

  #startOf(stream: Stream): Position {
    return { stream, step: this.stopsIn(stream).steps[0] };
  }

  #endOf(stream: Stream): Position {
    return { stream, step: this.stopsIn(stream).last, isAfter: true };
  }

  /** The first or the last position of all. */
  edge(direction: Direction): Position {
    const all = this.threads.map((stream) => (direction === 'forward' ? this.#endOf(stream) : this.#startOf(stream)));
    all.sort((a, b) => this.order.timeOf(a) - this.order.timeOf(b));
    return all.at(direction === 'forward' ? -1 : 0)!;
  }

  /** Where the user would begin: in the test that they have picked, or else at the very start. */
  get entry(): Position {
    const { isFocused, tests } = this.recording;
    const test = isFocused ? tests.find(({ early }) => early.spans.length > 0) : undefined;
    const stream = test && this.recording.streamNamed(test.stream);
    const step = stream && this.threads.includes(stream) && this.stopsIn(stream).after(test.early.spans[0][0] - 1);
    return step ? { stream, step } : this.edge('backward');
  }

  /** Another thread is at what it does next, or at its end. */
  positionIn(stream: Stream): Position {
    if (this.position?.stream === stream) return this.position;
    const step = this.stopsIn(stream).after(this.order.offsetIn(stream, this.time) - 1);
    return step === undefined ? this.#endOf(stream) : { stream, step };
  }

  /** The innermost comes first. */
  stackIn(stream: Stream, most: number): StackFrame[] {
    const { recording } = this;
    const position = this.positionIn(stream);
    const { fault, isAfter } = position;
    const now = offsetOf(position) - 1;
    const stack = framesOf(recording)
      .stackAt(position, most)
      .map(({ step, located }, i): StackFrame => {
        const { site, file } = located;
        const isStart = i === 0 && !isAfter && this.stopsIn(stream).isStart(step);
        const offset = isStart ? site.statement[0] : Math.max(site.span[0], file.lines.startOf(site.lines[0]));
        const viewpoint = { recording, stream, step, now };
        return { located, line: file.lines.lineOf(offset), column: file.lines.columnOf(offset), viewpoint };
      });
    if (fault === undefined) return stack;
    // The step before the error may be in a call that has returned, or in the caller of a function with no step yet.
    const { file, site } = fault.located;
    const own = stack.findIndex(({ located }) => located.file === file && located.site.owner === site.owner);
    const column = file.lines.columnOf(Math.max(site.span[0], file.lines.startOf(fault.line)));
    return [{ ...fault, column, viewpoint: stack[own]?.viewpoint }, ...stack.slice(own + 1)];
  }

  /** Goes to the nearest hit in these legs. With `signal` aborted, it stops wherever it has got to. */
  async #search<B extends Breakpoint>(
    legs: Leg[],
    direction: Direction,
    breakpoints: B[],
    signal?: AbortSignal,
  ): Promise<Arrival<B> | undefined> {
    const sign = direction === 'forward' ? 1 : -1;
    let due = performance.now() + SLICE_MS;
    for (const { stream, from, to } of legs.filter((leg) => this.threads.includes(leg.stream))) {
      const cursors = breakpoints.map((breakpoint) => {
        const offsets = breakpoint.offsetsIn(stream);
        return { breakpoint, offsets, index: sign > 0 ? countUpTo(offsets, from - 1) : countUpTo(offsets, to - 1) - 1 };
      });
      for (;;) {
        const offset = sign * Math.min(...cursors.map(({ offsets, index }) => sign * offsets[index] || Infinity));
        if (offset < from || offset >= to) break;
        const hits: (Hit & { breakpoint: B })[] = [];
        for (const cursor of cursors.filter(({ offsets, index }) => offsets[index] === offset)) {
          const hit = cursor.breakpoint.hitAt(stream, offset);
          if (hit !== undefined) hits.push({ ...hit, breakpoint: cursor.breakpoint });
          cursor.index += sign;
        }
        if (hits.length > 0) {
          this.position = hits[0].position;
          return { kind: 'hit', hits };
        }
        if (performance.now() < due) continue;
        await setImmediate();
        due = performance.now() + SLICE_MS;
        if (!signal?.aborted) continue;
        this.position = { stream, step: this.stopsIn(stream).before(offset + 1) ?? this.#startOf(stream).step };
        return { kind: 'pause' };
      }
    }
    return undefined;
  }

  /** Runs all threads up to the next hit. */
  async run<B extends Breakpoint>(direction: Direction, breakpoints: B[], signal?: AbortSignal): Promise<Arrival<B>> {
    const found = await this.#search(this.order.beyond(this.time, direction), direction, breakpoints, signal);
    if (found === undefined) this.position = this.edge(direction);
    return found ?? { kind: 'edge' };
  }

  #target({ stream, step, isAfter, fault }: Position, stride: Stride): number | undefined {
    const stops = this.stopsIn(stream);
    const own = this.stackIn(stream, 100)[0].viewpoint?.step ?? step;
    if (stride === 'back-in') return stops.before(offsetOf({ stream, step, isAfter }));
    if (stride === 'back') return isAfter ? stops.startOf(own) : stops.back(step);
    return stride === 'in' || fault ? stops.after(step) : stops[stride](step);
  }

  /** Steps in one thread. A breakpoint on the way ends the step early. */
  async step<B extends Breakpoint>(
    stream: Stream,
    stride: Stride,
    breakpoints: B[],
    signal?: AbortSignal,
  ): Promise<Arrival<B>> {
    const start = (this.position = this.positionIn(stream));
    const isForward = !stride.startsWith('back');
    const step = this.#target(start, stride);
    const end = step !== undefined ? { stream, step } : isForward ? this.#endOf(stream) : this.#startOf(stream);
    const [near, far] = [offsetOf(start), offsetOf(end)];
    const leg = isForward ? { stream, from: near + 1, to: far + 1 } : { stream, from: far, to: near };
    const found = await this.#search([leg], isForward ? 'forward' : 'backward', breakpoints, signal);
    // A breakpoint on the line that the step goes to anyway has not cut it short.
    const isEarly = offsetOf(this.position) !== far || (found?.kind === 'hit' && found.hits[0].failure !== undefined);
    if (found !== undefined && isEarly) return found;
    this.position = end;
    return { kind: step === undefined ? 'edge' : 'step' };
  }
}
