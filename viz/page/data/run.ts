// One run of a report, unpacked when it is first looked at.
import type { Finding } from '../../../slicer/criteria/criterion.ts';
import { unpack } from '../../../slicer/portable/unpack.ts';
import { getOrInsert } from '../../../support/maps.ts';
import type { Span } from '../../../trace/format.ts';
import type { Recording } from '../../../trace/recording.ts';
import { isIteratingLoop, isPredicate } from '../../../trace/sites.ts';
import type { Located, Moment, SourceFile } from '../../../trace/trace.ts';
import type { ShownRun } from '../../html/report.ts';

/** A piece of source that can be clicked: what is written there, or what it evaluates to. */
export interface Spot {
  span: Span;
  kind: 'write' | 'value';
}

/** The parts of patterns have steps but are no expressions. Their values go by the names that they bind. */
function patternPartsOf({ site, file }: Located): Span[] {
  const { kind, span, inputs } = site;
  const text = file.quote(span);
  if (kind === 'parameter' || text.startsWith('...')) return [span, ...(kind === 'parameter' ? inputs.flat() : [])];
  const isKey = kind === 'read' && !/[.[]|\sin\s/.test(file.source.text.slice(...span));
  return isKey || (kind === 'value' && site.quote) ? [span] : [];
}

function spotsOf({ site, file }: Located): Spot[] {
  const { kind, target, operand, span, inputs } = site;
  const isEnumMember = kind === 'element' && target !== undefined && operand === undefined;
  if (/^(function|class|jump|watch|catch)$/.test(kind) || isEnumMember) return [];
  const writes = /^(write|parameter)$/.test(kind) && target !== undefined;
  const isValue = kind !== 'call' && !writes && !isIteratingLoop(site);
  const used = [...inputs.flat(), ...(isValue ? [operand ?? span] : [])].filter((each) => file.quote(each) !== 'super');
  return [
    ...used.map((each): Spot => ({ span: each, kind: 'value' })),
    ...(writes ? [{ span: target, kind: 'write' } as const] : []),
  ];
}

/** Of the sites that have run. Where a span is both read and written, as in `n += 1`, the write is meant. */
function clickableIn(sites: Located[]): [Located, Spot][] {
  const defaults = new Set(sites.flatMap(({ site }) => (isPredicate(site, 'default') ? site.span[0] : [])));
  const all = sites.flatMap((located) => spotsOf(located).map((spot): [Located, Spot] => [located, spot]));
  const written = all.flatMap(([, { kind, span }]) => (kind === 'write' ? [span] : []));
  const hidden = new Set([...written, ...sites.flatMap(patternPartsOf)].map(String));
  return all.filter(([, { kind, span }]) => kind === 'write' || !(hidden.has(String(span)) || defaults.has(span[0])));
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
    }
    const ran = this.sitesOf(file).filter(({ id }) => this.recording.countOf(id) > 0);
    for (const [{ site }, spot] of clickableIn(ran)) {
      // The later lines of a long expression have values of their own.
      const [first, last] = spot.span.map((offset) => file.lines.lineOf(offset));
      for (const line of new Set([first, ...site.lines.filter((each) => each === last && site.kind === 'read')]))
        getOrInsert(spots, line, () => []).push(spot);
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
