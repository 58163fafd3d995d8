// From a click to a criterion.
import type { Finding, Hit } from '../../../slicer/criteria/criterion.ts';
import { forEachOccurrence } from '../../../slicer/criteria/occurrences.ts';
import { resolve, resolveSpot } from '../../../slicer/criteria/resolve.ts';
import { valueOf } from '../../../slicer/criteria/sites.ts';
import type { Start } from '../../../slicer/criteria/start.ts';
import type { SliceKind } from '../../../slicer/result.ts';
import type { Slicing } from '../../../slicer/slicing.ts';
import { refuse } from '../../../support/problem.ts';
import type { StepId } from '../../../trace/format.ts';
import { preview } from '../../../trace/preview.ts';
import { isSameSpan } from '../../../trace/spans.ts';
import type { Located, Moment, SourceFile } from '../../../trace/trace.ts';
import type { Run, Spot } from './run.ts';

/** It names no step, so that it still holds in a run with outcomes forced. */
export type Pick = {
  file: string;
  /** From 1, through all processes. With 0, the last. */
  occurrence: number;
} & (
  | (Spot & {
      /** For a variable as it is later on: the step up to which changes to its object count. */
      until?: StepId;
    })
  | { kind: 'why-not'; line: number }
  /** An entry of the story, which only the original run has. */
  | { kind: 'mark'; mark: number }
);

/** `number` counts within its stream. */
export type PickedStep = Hit & Moment & { number: number };

export function textOf(pick: Pick): string {
  const where = pick.kind === 'why-not' ? pick.line : pick.kind === 'mark' ? pick.mark : pick.span.join('-');
  const until = 'span' in pick && pick.until ? `:${pick.until}` : '';
  return `${pick.file}@${pick.kind}:${where}:${pick.occurrence}${until}`;
}

export function parsePick(text: string): Pick | undefined {
  const [, file, kind, ...rest] =
    /^([^]+)@(write|value|why-not|mark):(\d+)(?:-(\d+))?:(\d+)(?::(\d+))?$/.exec(text) ?? [];
  if (file === undefined) return undefined;
  const [start, end, occurrence, until] = rest.map((each) => Number(each ?? 0));
  if (kind === 'why-not') return { file, kind, line: start, occurrence };
  if (kind === 'mark') return { file, kind, mark: start, occurrence };
  return { file, kind: kind as Spot['kind'], span: [start, end], occurrence, until };
}

/** In the order of the run. */
export function evaluationsOf({ recording }: Run, file: SourceFile, spot: Spot): PickedStep[] {
  const criterion = resolveSpot(recording, file, spot);
  const found: PickedStep[] = [];
  if (criterion.sites.some(({ located }) => recording.countOf(located.id) > 0))
    forEachOccurrence(recording, criterion, ({ stream, hits, number }) => found.push({ ...hits[0], stream, number }));
  return found;
}

/** For an operator whose result no step has recorded, the values of its operands. */
export function previewOf(evaluation: PickedStep, room = 40): string {
  const { stream, via } = evaluation;
  const { site, file } = via.located;
  const textOf = (value: typeof via.value): string | undefined => {
    const recorded = valueOf(stream, { ...evaluation, via: { ...via, value } });
    return recorded && preview(stream.values, recorded, room);
  };
  const operands = (via.value === undefined ? (via.inputs ?? []) : []).flatMap((i) => {
    const text = textOf(i);
    const span = site.inputs[i].at(-1)!;
    return text === undefined || isSameSpan(span, via.span) ? [] : `${file.quote(span)} = ${text}`;
  });
  return textOf(via.value) ?? (operands.length > 0 ? `(from ${operands.join(' and ')})` : '(not recorded)');
}

/**
 * Which evaluation a click means: the last that is in the slice on show, so that clicks follow one value back. With
 * the slider moved, the last up to there.
 */
export function meantOf(all: PickedStep[], slicing: Slicing | undefined, now: Moment | undefined): number {
  const isHeld = ({ stream, step }: Moment): boolean =>
    slicing!.closures.some((closure) => closure.stream === stream && closure.needs.at(step) !== 0) ||
    slicing!.findings.some((finding) => finding.stream === stream && finding.steps.includes(step));
  const index = now
    ? all.findLastIndex(({ stream, step }) => stream === now.stream && step <= now.step)
    : slicing
      ? all.findLastIndex(isHeld)
      : -1;
  return index < 0 ? (now ? 0 : all.length - 1) : index;
}

export function pickOf(file: SourceFile, spot: Spot, all: PickedStep[], index: number): Pick {
  return { file: file.path, ...spot, occurrence: index === all.length - 1 ? 0 : index + 1 };
}

function startOf(run: Run, pick: Pick): Start {
  if (pick.kind === 'mark') {
    const mark = run.markAt(pick.mark);
    if (mark === undefined || run.locate(mark) === undefined)
      refuse('never-ran', 'This run has no step for that entry of the story');
    return { kind: 'step', stream: run.recording.trace.streams.indexOf(mark.stream), step: mark.step };
  }
  const { file, occurrence } = pick;
  if (pick.kind === 'why-not') return { kind: 'why-not', file, line: pick.line, occurrence: occurrence || undefined };
  const loaded = run.fileNamed(file);
  const all = loaded ? evaluationsOf(run, loaded, pick) : [];
  const chosen = all[occurrence - 1] ?? all.at(-1);
  const process = chosen && run.recording.streams.indexOf(chosen.stream) + 1;
  return { kind: 'spot', file, spot: pick, until: pick.until, occurrence: chosen?.number, process };
}

/** Throws a WhysliceError if this run has no such thing. */
export const findingOf = (run: Run, pick: Pick, kind: SliceKind): Finding =>
  resolve(run.recording, startOf(run, pick), kind)[0];

/** For a run that came with no question: the last thing that it printed, or else asserted, or else wrote. */
export function firstPickOf(run: Run): Pick | undefined {
  const [stream] = run.recording.streams;
  const { last } = run.recording.counts.get(stream) ?? {};
  const sites = run.files.flatMap((file) => run.sitesOf(file)).filter(({ id }) => last?.[id]);
  sites.sort((a, b) => last![b.id] - last![a.id]);
  const given = sites.filter(({ site }) => site.kind === 'argument');
  const isFirstOfAssertion = ({ site, file }: Located): boolean =>
    /\bassert(\.\w+)*\(\s*$/.test(file.source.text.slice(site.statement[0], site.span[0]));
  const printed =
    given.find(({ site, file }) => file.quote(site.statement).startsWith('console.')) ?? given.find(isFirstOfAssertion);
  const written = sites.filter(
    ({ site, file }) => site.kind === 'write' && site.target && !/\brequire\(/.test(file.quote(site.statement)),
  );
  const { site, file } = printed ?? written.at(0) ?? {};
  if (site === undefined) return undefined;
  const spot: Spot = printed
    ? { kind: 'value', span: site.operand ?? site.span }
    : { kind: 'write', span: site.target! };
  return { file: file!.path, ...spot, occurrence: 0 };
}
