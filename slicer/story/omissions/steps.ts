// What the steps of a stream say of their code and values. Text is read as it ran, since a source map blurs spans.
import { copiesBehind } from '../../../trace/copies.ts';
import { FIRST_STEP, Synthetic, type Origin, type Span, type StepId } from '../../../trace/format.ts';
import { preview } from '../../../trace/preview.ts';
import type { Recording } from '../../../trace/recording.ts';
import { contains } from '../../../trace/spans.ts';
import type { Located, Stream } from '../../../trace/trace.ts';
import type { Value } from '../../../trace/value-reader.ts';

const WIDTH = 32;

export const asRun = (located: Located): Located => located.asRun ?? located;

export const textOf = ({ file }: Located, span: Span | undefined): string =>
  span === undefined ? '' : file.source.text.slice(...span);

export const isUndefined = (value: Value | undefined): boolean =>
  value?.type === 'primitive' && value.value === undefined;

/** The site of a method starts at its modifiers. An async generator gives no promise. */
const ASYNC = /^(?:(?:static|public|private|protected|override)\s+)*async\b(?!\s*(?:function\s*)?\*)/;

export const isAsync = (definition: Located): boolean => ASYNC.test(textOf(definition, definition.site.span));

export class Steps {
  readonly recording: Recording;
  readonly stream: Stream;

  constructor(recording: Recording, stream: Stream) {
    this.recording = recording;
    this.stream = stream;
  }

  /** The site of a step, as it ran. A synthetic step has none. */
  at(origin: Origin): Located | undefined {
    const step = Math.abs(origin);
    const located = step < FIRST_STEP ? undefined : this.recording.trace.sites[this.stream.siteOf(step)];
    return located && asRun(located);
  }

  /** The same site in the source that the user wrote. */
  shown({ id }: Located): Located {
    return this.recording.trace.sites[id]!;
  }

  /** All the sites of the file that a site ran in. */
  sitesBeside({ file: { source } }: Located): Located[] {
    return source.sites.map((_, i) => asRun(this.recording.trace.sites[source.firstSite + i]!));
  }

  /** The function that holds a site. */
  ownerOf({ site, file }: Located): Located | undefined {
    return site.owner === undefined
      ? undefined
      : asRun(this.recording.trace.sites[file.source.firstSite + site.owner]!);
  }

  /** What a call calls, or a write writes. */
  targetOf(step: StepId): string {
    const located = this.at(step);
    return located === undefined ? '' : textOf(located, located.site.target);
  }

  valueOf(origin: Origin): Value | undefined {
    return this.stream.values.valueOf(Math.abs(origin));
  }

  /** The object of `a.b.c` has a Join of `a` and `a.b` as its origin. This gives the step of `a.b`. */
  unbundled(origin: Origin): StepId {
    const step = Math.abs(origin);
    const last = step >= FIRST_STEP && this.stream.siteOf(step) === Synthetic.Join && this.stream.inputsOf(step).at(-1);
    return last ? this.unbundled(last) : step;
  }

  /** The origin of the object whose method a call calls. */
  receiverOf(call: StepId): StepId {
    return this.unbundled(this.stream.inputsOf(call)[1] ?? 0);
  }

  copiesBehind(origin: Origin): StepId[] {
    return copiesBehind(this.stream, this.recording.trace.sites, origin);
  }

  /** The step of a call's first argument; 0 if it has none. */
  argumentOf(call: StepId): StepId {
    const { site, file } = this.at(call)!;
    const [callee = 0] = this.stream.inputsOf(call);
    let [first, start] = [0, Infinity];
    if (Math.abs(callee) < FIRST_STEP || site.target === undefined) return 0;
    const visit = (step: StepId): void => {
      const other = this.at(step);
      if (other?.file !== file || other.site.kind !== 'argument') return;
      const { span } = other.site;
      if (contains([site.target![1], site.span[1]], span) && span[0] <= start) [first, start] = [step, span[0]];
    };
    this.stream.forEachStep(visit, Math.abs(callee), call);
    return first;
  }

  /** The last step that ran directly under a control step, before `end`; 0 if there is none. */
  lastUnder(control: StepId, end: StepId): StepId {
    let last = 0;
    const visit = (step: StepId): void => {
      if (this.stream.controlOf(step) === control && this.at(step) !== undefined) last = step;
    };
    this.stream.forEachStep(visit, control, end);
    return last;
  }

  preview(value: Value): string {
    return preview(this.stream.values, value, WIDTH);
  }

  /** Code for a sentence. */
  quote(located: Located, span = located.site.span): string {
    return `\`${located.file.quote(span, WIDTH)}\``;
  }

  /** Where a step is, for a sentence that is told at another site. */
  placeOf(step: StepId, toldAt: Located): string {
    const { site, file } = this.shown(this.at(this.stream.ownStep(step))!);
    return `${file === this.shown(toldAt).file ? 'line ' : `${file.path}:`}${site.lines[0]}`;
  }
}
