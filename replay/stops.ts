// Where stepping stops in one thread: at the first step of each execution of a statement, and where a frame goes on in
// the middle of one after another frame has run.
import { getOrInsert } from '../support/maps.ts';
import { countUpTo } from '../support/sorted.ts';
import type { StepId } from '../trace/format.ts';
import { framesOf } from '../trace/frames.ts';
import type { Calls } from '../trace/frames/calls.ts';
import type { Recording } from '../trace/recording.ts';
import { isDefinition } from '../trace/sites.ts';
import type { Located, Stream } from '../trace/trace.ts';

const keyOf = ({ site, file }: Located): string => `${file.source.firstSite} ${site.owner} ${site.statement}`;

/**
 * For each site, the id of the first site of its statement. It is 0 for those that stepping passes over. The head of a
 * function is among them, so that a step into a call finds the parameters set.
 */
export function statementsOf({ trace }: Recording): Int32Array {
  const statements = new Int32Array(trace.sites.length);
  const all = trace.sites.filter((each) => each !== undefined);
  const firsts = new Map(all.filter(({ site }) => site.kind === 'parameter').map((each) => [keyOf(each), 0]));
  for (const located of all) {
    const { id, site } = located;
    if (!site.isMadeUp && site.kind !== 'watch' && !isDefinition(site))
      statements[id] = getOrInsert(firsts, keyOf(located), () => id);
  }
  return statements;
}

const allStops = (): Map<Stream, Stops> => new Map();

export class Stops {
  readonly steps: Int32Array;
  /** The last of the program's own steps. */
  readonly last: StepId;
  readonly #recording: Recording;
  readonly #stream: Stream;
  readonly #calls: Calls;
  /** For each stop: how many frames are on the stack, and the statement that it starts, if it starts one. */
  readonly #depths: Int32Array;
  readonly #starts: Int32Array;

  static of(recording: Recording, stream: Stream): Stops {
    return getOrInsert(recording.index(allStops), stream, () => new Stops(recording, stream));
  }

  private constructor(recording: Recording, stream: Stream) {
    const calls = framesOf(recording).callsIn(stream);
    [this.#recording, this.#stream, this.#calls] = [recording, stream, calls];
    const statements = recording.index(statementsOf);
    const [steps, depths, starts] = [0, 0, 0].map(() => new Int32Array(stream.words.length >> 1));
    // For each frame: its depth when it last ran, and the site at which its latest statement started.
    const [depthOf, startOf] = [0, 0].map(() => new Int32Array(calls.count + 1));
    let [count, running, stoppedIn, last] = [0, 0, 0, 0];
    stream.forEachStep((step, site) => {
      const frame = site > 0 && site < statements.length && recording.trace.sites[site] ? calls.frameOf(step) : 0;
      if (frame === 0) return;
      if (frame !== running) depthOf[frame] = depthOf[calls.frameOf(calls.callerOf(step))] + 1;
      running = frame;
      if (statements[site] === 0) return;
      last = step;
      const isStart = statements[site] !== statements[startOf[frame]] || site === startOf[frame];
      if (!isStart && frame === stoppedIn) return;
      if (isStart) startOf[frame] = site;
      stoppedIn = frame;
      [steps[count], depths[count], starts[count]] = [step, depthOf[frame], isStart ? statements[site] : 0];
      count++;
    });
    [this.steps, this.#depths, this.#starts] = [steps, depths, starts].map((all) => all.subarray(0, count));
    this.last = last;
  }

  /** Where the executions of some statements start. */
  startsOf(statements: number[]): Int32Array {
    const isWanted = new Uint8Array(this.#recording.trace.sites.length);
    for (const statement of statements) isWanted[statement] = 1;
    const found: StepId[] = [];
    for (let i = 0; i < this.steps.length; i++) if (isWanted[this.#starts[i]]) found.push(this.steps[i]);
    return Int32Array.from(found);
  }

  isStart(step: StepId): boolean {
    const index = countUpTo(this.steps, step) - 1;
    return this.steps[index] === step && this.#starts[index] !== 0;
  }

  /** Without `fits`, the very next one. */
  after(offset: number, fits: (index: number) => boolean = () => true, to = Infinity): StepId | undefined {
    for (let i = countUpTo(this.steps, offset); this.steps[i] <= to; i++) if (fits(i)) return this.steps[i];
    return undefined;
  }

  before(offset: number, fits: (index: number) => boolean = () => true, from = 0): StepId | undefined {
    for (let i = countUpTo(this.steps, offset - 1) - 1; this.steps[i] >= from; i--) if (fits(i)) return this.steps[i];
    return undefined;
  }

  #depthAt(step: StepId): number {
    let depth = 0;
    for (let at = step; at !== 0; at = this.#calls.callerOf(at)) depth++;
    return depth;
  }

  #startsIn(frame: number): (index: number) => boolean {
    return (i) => this.#starts[i] !== 0 && this.#calls.frameOf(this.steps[i]) === frame;
  }

  /** The start of the statement that a step is in. */
  startOf(step: StepId): StepId {
    const frame = this.#calls.frameOf(step);
    return this.before(step + 1, this.#startsIn(frame), this.#calls.first[frame]) ?? step;
  }

  /** The frame's next statement, also after an `await`. After its last, wherever the thread goes on outside it. */
  over(step: StepId): StepId | undefined {
    const frame = this.#calls.frameOf(step);
    const last = this.#calls.lastOf(frame);
    const own = this.after(step, this.#startsIn(frame), last);
    if (own !== undefined) return own;
    const depth = this.#depthAt(last);
    return this.after(last, (i) => this.#depths[i] <= depth);
  }

  /** Where the caller goes on. A generator gives way to its caller long before its last step. */
  out(step: StepId): StepId | undefined {
    const frame = this.#calls.frameOf(step);
    const { isGenerator } = this.#recording.facts.scopes().scopes[this.#calls.body[frame]];
    const from = isGenerator ? step : this.#calls.lastOf(frame);
    const depth = Math.max(this.#depthAt(from) - 1, 1);
    return this.after(from, (i) => this.#depths[i] <= depth && this.#calls.frameOf(this.steps[i]) !== frame);
  }

  /** The frame's statement before, and from its first to that of the caller. From a call that has just ended, into that. */
  back(step: StepId): StepId | undefined {
    const index = countUpTo(this.steps, step) - 1;
    const isReturn = this.steps[index] === step && this.#starts[index] === 0;
    if (isReturn && this.#depths[index - 1] > this.#depths[index]) return this.steps[index - 1];
    const frame = this.#calls.frameOf(step);
    const own = this.before(step, this.#startsIn(frame), this.#calls.first[frame]);
    const caller = this.#calls.callerOf(step);
    return own ?? (caller === 0 ? this.before(step) : this.startOf(caller));
  }

  /** The `return` of the call that has ended just before a stop, if there is one. */
  returnBefore(step: StepId): StepId | undefined {
    const index = countUpTo(this.steps, step) - 1;
    if (this.steps[index] !== step || !(this.#depths[index - 1] > this.#depths[index])) return undefined;
    const last = this.#calls.lastOf(this.#calls.frameOf(this.steps[index - 1]));
    const isReturn = this.#recording.trace.sites[this.#stream.siteOf(last)]?.site.kind === 'return';
    return isReturn && last < step && this.#starts[index] === 0 ? last : undefined;
  }
}
