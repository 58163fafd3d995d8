// One thread of a run as a debugger would step through it: the stops, and at each the call stack and the variables.
import { FIRST_SITE, type StepId } from '../../../trace/format.ts';
import { preview } from '../../../trace/preview.ts';
import type { Located, Stream } from '../../../trace/trace.ts';
import type { Run } from './run.ts';

export interface Variable {
  name: string;
  value: string;
  /** Its last write. */
  step: StepId;
  isOwn: boolean;
}

const STOP = /^(write|parameter|predicate|call|return|yield|throw|catch|jump|watch)$/;
const MOST_FRAMES = 40;
const MOST_VARIABLES = 60;

const functionOf = ({ site, file }: Located): number =>
  site.owner === undefined ? -1 : file.source.firstSite + site.owner;

export class Timeline {
  static readonly #known = new WeakMap<Stream, Timeline>();
  readonly stream: Stream;
  readonly stops: StepId[] = [];
  readonly #run: Run;
  /** For each step, the call that has started its function; 0 if none is known. */
  readonly #calls: Int32Array;

  static of(run: Run, stream: Stream): Timeline {
    return Timeline.#known.get(stream) ?? Timeline.#known.set(stream, new Timeline(run, stream)).get(stream)!;
  }

  private constructor(run: Run, stream: Stream) {
    this.#run = run;
    this.stream = stream;
    this.#calls = new Int32Array(stream.words.length);
    const isStop = run.recording.trace.sites.map((each) => each && !each.site.isMadeUp && STOP.test(each.site.kind));
    stream.forEachStep((step, id) => {
      if (id < FIRST_SITE) return;
      this.#calls[step] = this.#callOf(step);
      if (isStop[id]) this.stops.push(step);
    });
  }

  at(step: StepId): Located {
    return this.#run.recording.trace.sites[this.stream.siteOf(step)]!;
  }

  /** A trace has no frames. But what governs a step is its call, or a step of the same frame, or a throw from a deeper one. */
  #callOf(step: StepId): StepId {
    const home = functionOf(this.at(step));
    const parent = this.stream.ownStep(this.stream.controlOf(step));
    if (home < 0 || parent === 0) return 0;
    const { id, site } = this.at(step);
    if (this.at(parent).site.kind === 'call' && site.kind !== 'catch') return parent;
    // Of several frames of one function, an error is caught by the nearest that is inside the `try`.
    const [from, to] = this.#run.shown.packed.tries[id] ?? [0, Infinity];
    const isIt = (located: Located): boolean =>
      functionOf(located) === home && from <= located.site.span[0] && located.site.span[1] <= to;
    let inner = parent;
    while (inner !== 0 && !isIt(this.at(inner))) inner = this.#calls[inner];
    return inner === 0 ? parent : this.#calls[inner];
  }

  /** Where each frame is, the innermost first. */
  stackAt(step: StepId): StepId[] {
    const stack = [step];
    while (this.#calls[stack.at(-1)!] !== 0 && stack.length < MOST_FRAMES) stack.push(this.#calls[stack.at(-1)!]);
    return stack;
  }

  /** The function that declares the variable which a site writes: -1 for the top level, and nothing if it writes none. */
  #homeOf(located: Located): number | undefined {
    const offset = this.#run.shown.packed.declarations[located.id];
    if (offset === undefined) return undefined;
    const { sites } = this.#run.recording.trace;
    let home = functionOf(located);
    // A built file's offsets are not those of its source, so there each variable stays with its writer.
    const isBuilt = this.#run.shown.packed.files.some(({ path, own }) => own && path === located.file.path);
    const declares = ([start, end]: number[]): boolean => isBuilt || (start <= offset && offset < end);
    while (home >= 0 && !declares(sites[home]!.site.span)) home = functionOf(sites[home]!);
    return home;
  }

  /** Those that the frame at `step` can see, as they are at `now`. The latest write comes first. */
  variablesAt(step: StepId, now: StepId): Variable[] {
    const { stream } = this;
    const { sites } = this.#run.recording.trace;
    const here = this.at(step);
    const around = [functionOf(here)];
    while (around.at(-1)! >= 0) around.push(functionOf(sites[around.at(-1)!]!));
    const homes = new Map(
      this.#run.sitesOf(here.file).flatMap((located) => {
        const home = this.#homeOf(located);
        return home !== undefined && around.includes(home) ? [[located.id, home] as const] : [];
      }),
    );
    const frames = new Map(
      this.stackAt(step)
        .toReversed()
        .map((each) => [functionOf(this.at(each)), this.#calls[each]]),
    );
    const last = new Map<number, StepId>();
    stream.forEachStep(
      (write, id) => {
        const home = homes.get(id);
        if (home === undefined) return;
        // Each call has variables of its own.
        const call = frames.get(home) ?? this.#calls[write];
        if (functionOf(sites[id]!) === home ? this.#calls[write] === call : write > (frames.get(home) ?? 0))
          last.set(id, write);
      },
      0,
      stream.endOf(now),
    );
    const depthOf = (id: number): number => around.indexOf(homes.get(id)!);
    const variables = new Map<string, Variable>();
    for (const [id, write] of [...last].sort(([a, one], [b, other]) => depthOf(a) - depthOf(b) || other - one)) {
      const { site, file } = sites[id]!;
      const name = /^[\p{ID_Continue}$]*/u.exec(file.quote(site.target ?? site.span))![0];
      if (variables.has(name) || variables.size === MOST_VARIABLES) continue;
      const value = stream.values.valueOf(write);
      const text = value ? preview(stream.values, stream.values.asOf(value, now), 100) : '(not recorded)';
      variables.set(name, { name, value: text, step: write, isOwn: depthOf(id) === 0 });
    }
    return [...variables.values()].sort((a, b) => Number(b.isOwn) - Number(a.isOwn) || a.name.localeCompare(b.name));
  }
}
