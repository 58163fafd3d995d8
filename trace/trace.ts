// A recorded run.
import { LineIndex } from '../support/line-index.ts';
import { groupBy } from '../support/maps.ts';
import {
  ARITY_BITS,
  ARITY_MASK,
  COUNTED,
  FIRST_SITE,
  FIRST_STEP,
  type Ending,
  type Origin,
  type Site,
  type Source,
  type Span,
  type StepId,
} from './format.ts';
import type { Note } from './notes.ts';
import { definedName } from './sites.ts';
import { ValueLog } from './value-reader.ts';
import { Words, type Stored } from './words.ts';

export type StreamBytes = Record<'values' | 'text' | 'notes', Uint8Array> & { steps: Uint8Array | Stored };

const wordsOf = ({ buffer, byteOffset, length }: Uint8Array): Int32Array =>
  new Int32Array(buffer, byteOffset, Math.floor(length / 4));

const LINE_FEED = 10;

/** Leaves out a last line that was cut short. */
export function parseNotes(bytes: Uint8Array): Note[] {
  const decoder = new TextDecoder();
  const notes: Note[] = [];
  for (let at = 0, end; (end = bytes.indexOf(LINE_FEED, at)) >= 0; at = end + 1)
    notes.push(JSON.parse(decoder.decode(bytes.subarray(at, end))) as Note);
  return notes;
}

/** What one thread recorded. It may end in the middle of a record, if the process was killed. */
export class Stream {
  readonly words: Words;
  readonly notes: Note[];
  readonly values: ValueLog;

  constructor({ steps, values, text, notes }: StreamBytes) {
    this.words = new Words(steps);
    this.values = new ValueLog(
      wordsOf(values),
      new Uint16Array(text.buffer, text.byteOffset, Math.floor(text.length / 2)),
    );
    this.notes = parseNotes(notes);
  }

  notesOf<T extends Note['type']>(type: T): (Note & { type: T })[] {
    return this.notes.filter((note): note is Note & { type: T } => note?.type === type);
  }

  siteOf(step: StepId): number {
    return this.words.at(step) >> ARITY_BITS;
  }

  controlOf(step: StepId): Origin {
    return this.words.at(step + 1);
  }

  /** The index of the first input's word. */
  firstInput(step: StepId): number {
    return step + ((this.words.at(step) & ARITY_MASK) === COUNTED ? 3 : 2);
  }

  /** The index after the last input's word, which is the next step. */
  endOf(step: StepId): number {
    const arity = this.words.at(step) & ARITY_MASK;
    return arity === COUNTED ? step + 3 + this.words.at(step + 2) : step + 2 + arity;
  }

  /** A note may mention a step that a killed process had yet to write. */
  holds(step: StepId): boolean {
    return step >= FIRST_STEP && this.endOf(step) <= this.words.length;
  }

  inputsOf(step: StepId): Origin[] {
    const inputs: Origin[] = [];
    for (let at = this.firstInput(step), end = this.endOf(step); at < end; at++) inputs.push(this.words.at(at));
    return inputs;
  }

  /** The step of the program's own that a synthetic one is mainly about; 0 if there is none. */
  ownStep(from: Origin): StepId {
    let step = Math.abs(from);
    while (step > 0 && this.siteOf(step) < FIRST_SITE)
      step = Math.abs(this.controlOf(step) || (this.inputsOf(step)[0] ?? 0));
    return step;
  }

  forEachStep(visit: (step: StepId, site: number) => void, from: StepId = 0, to = Infinity): void {
    const last = Math.min(to, this.words.length);
    for (let step = Math.max(from, FIRST_STEP); step < last;) {
      const header = this.words.at(step);
      const end = (header & ARITY_MASK) === COUNTED ? this.endOf(step) : step + 2 + (header & ARITY_MASK);
      if (end > last) return;
      visit(step, header >> ARITY_BITS);
      step = end;
    }
  }
}

export interface Moment {
  stream: Stream;
  step: StepId;
}

export class SourceFile {
  readonly source: Source;
  #lines: LineIndex | undefined;

  constructor(source: Source) {
    this.source = source;
  }

  get path(): string {
    return this.source.path;
  }

  get lines(): LineIndex {
    return (this.#lines ??= new LineIndex(this.source.text));
  }

  /** The text of a span, on one line. */
  quote([start, end]: Span, width = 60): string {
    const text = this.source.text
      .slice(start, Math.min(end, start + 4 * width))
      .replace(/\s+/g, ' ')
      .trim();
    return text.length > width || end > start + 4 * width ? `${text.slice(0, width - 1)}…` : text;
  }

  /** The name of the function that holds a site; nothing at the top level. */
  functionOf({ owner }: Site): string | undefined {
    if (owner === undefined) return undefined;
    const site = this.source.sites[owner];
    return definedName(site) || `(anonymous):${site.lines[0]}`;
  }
}

export interface Located {
  id: number;
  site: Site;
  file: SourceFile;
  /** Set if it has been moved to the source of a built file. */
  asRun?: Located;
}

export class Trace {
  readonly files: SourceFile[];
  /** In the order that they started. */
  readonly streams: Stream[];
  readonly ending: Ending;
  /** By id. Synthetic sites are missing. */
  readonly sites: (Located | undefined)[] = [];
  #byFile: Map<SourceFile | undefined, (Located | undefined)[]> | undefined;

  constructor(sources: Source[], streams: StreamBytes[], ending: Ending) {
    this.files = sources.map((source) => new SourceFile(source));
    const started = (stream: Stream): number => stream.notesOf('start')[0]?.time ?? 0;
    this.streams = streams.map((bytes) => new Stream(bytes)).sort((a, b) => started(a) - started(b));
    // What is given may also hold all that the run printed, which must not get into a report.
    this.ending = { exitCode: ending.exitCode, signal: ending.signal };
    for (const file of this.files) {
      const { firstSite, sites } = file.source;
      sites.forEach((site, i) => (this.sites[firstSite + i] = { id: firstSite + i, site, file }));
    }
  }

  /** A trace of the same streams, whose files and sites can be changed. */
  copy(): Trace {
    const copy = new Trace([], [], this.ending);
    return Object.assign(copy, { files: [...this.files], streams: this.streams, sites: this.sites.slice() });
  }

  sitesOf(file: SourceFile): Located[] {
    return ((this.#byFile ??= groupBy(this.sites, (located) => located?.file)).get(file) as Located[]) ?? [];
  }
}
