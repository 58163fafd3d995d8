// One run of a report, unpacked when it is first looked at.
import type { Finding } from '../../../slicer/criteria/criterion.ts';
import { unpack } from '../../../slicer/portable/unpack.ts';
import type { Span } from '../../../trace/format.ts';
import type { Recording } from '../../../trace/recording.ts';
import { isIteratingLoop } from '../../../trace/sites.ts';
import type { Located, Moment, SourceFile } from '../../../trace/trace.ts';
import type { ShownRun } from '../../html/report.ts';

/** A piece of source that can be clicked: what is written there, or what it evaluates to. */
export interface Spot {
  span: Span;
  kind: 'write' | 'value';
}

function spotsOf({ site }: Located): Spot[] {
  const { kind, target, operand, span, inputs } = site;
  if (/^(function|class|jump|watch)$/.test(kind)) return [];
  const writes = /^(write|parameter|catch)$/.test(kind) && target !== undefined;
  const whole = kind === 'call' || (writes && operand === undefined) || isIteratingLoop(site) ? [] : [operand ?? span];
  const used = kind === 'parameter' ? [] : [...inputs.flat(), ...whole];
  return [
    ...used.map((each): Spot => ({ span: each, kind: 'value' })),
    ...(writes ? [{ span: target, kind: 'write' } as const] : []),
  ];
}

export class Run {
  static readonly #known = new WeakMap<ShownRun, Run>();
  readonly shown: ShownRun;
  readonly recording: Recording;
  readonly files: SourceFile[];
  readonly findings: Finding[];
  readonly #ran: Set<number>;
  readonly #files = new Map<SourceFile, { hasRun: Map<number, boolean>; spots: Map<number, Spot[]> }>();

  static of(shown: ShownRun): Run {
    return Run.#known.get(shown) ?? Run.#known.set(shown, new Run(shown)).get(shown)!;
  }

  private constructor(shown: ShownRun) {
    this.shown = shown;
    ({ recording: this.recording, files: this.files, findings: this.findings } = unpack(shown.packed));
    this.#ran = new Set(shown.packed.ran);
  }

  get isCut(): boolean {
    return this.shown.packed.steps.kept < this.shown.packed.steps.all;
  }

  fileNamed(path: string): SourceFile | undefined {
    return this.files.findLast((file) => file.path === path);
  }

  markAt(index: number): Moment | undefined {
    const mark = this.shown.packed.marks.at(index);
    return mark ? { stream: this.recording.trace.streams[mark.stream], step: mark.step } : undefined;
  }

  locate({ stream, step }: Moment): Located {
    return this.recording.trace.sites[stream.siteOf(step)]!;
  }

  sitesOf(file: SourceFile): Located[] {
    return this.recording.trace.sitesOf(file).filter(({ site }) => !site.isMadeUp);
  }

  #survey(file: SourceFile): { hasRun: Map<number, boolean>; spots: Map<number, Spot[]> } {
    if (this.#files.has(file)) return this.#files.get(file)!;
    const [hasRun, spots] = [new Map<number, boolean>(), new Map<number, Spot[]>()];
    for (const located of this.sitesOf(file)) {
      const { id, site } = located;
      const isHead = site.kind === 'function' || site.kind === 'class';
      for (const line of isHead && !this.#ran.has(id) ? [] : site.lines)
        hasRun.set(line, hasRun.get(line) || this.#ran.has(id));
      // The later lines of a long expression have values of their own.
      for (const spot of this.recording.countOf(id) > 0 ? spotsOf(located) : []) {
        const [first, last] = spot.span.map((offset) => file.lines.lineOf(offset));
        for (const line of new Set([first, ...site.lines.filter((each) => each === last && site.kind === 'read')]))
          (spots.get(line) ?? spots.set(line, []).get(line)!).push(spot);
      }
    }
    return this.#files.set(file, { hasRun, spots }).get(file)!;
  }

  /** For each line that has code, whether that ran at any time of the whole run. */
  linesOf(file: SourceFile): Map<number, boolean> {
    return this.#survey(file).hasRun;
  }

  spotsOn(file: SourceFile, line: number): Spot[] {
    return this.#survey(file).spots.get(line) ?? [];
  }
}
