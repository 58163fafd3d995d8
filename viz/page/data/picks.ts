// From a click to a criterion.
import type { Finding, Hit } from '../../../slicer/criteria/criterion.ts';
import { findingAt, tapsAt, valueOf } from '../../../slicer/criteria/sites.ts';
import { findBlocker } from '../../../slicer/criteria/why-not.ts';
import { describeOutcome } from '../../../slicer/explain/describe.ts';
import type { Slicing } from '../../../slicer/slicing.ts';
import { refuse } from '../../../support/problem.ts';
import type { StepId } from '../../../trace/format.ts';
import { contentsOf, preview } from '../../../trace/preview.ts';
import type { Moment, SourceFile, Stream } from '../../../trace/trace.ts';
import type { Run, Spot } from './run.ts';

/** It names no step, so that it still holds in a run with outcomes forced. */
export type Pick = {
  file: string;
  /** From 1. With 0, the last. */
  occurrence: number;
} & (
  | (Spot & {
      /** For a variable as it is later on: the step up to which changes to its object count. */
      until?: StepId;
    })
  | { kind: 'why-not'; line: number }
);

export type PickedStep = Hit & Moment;

export function textOf(pick: Pick): string {
  const where = pick.kind === 'why-not' ? pick.line : pick.span.join('-');
  const until = pick.kind !== 'why-not' && pick.until ? `:${pick.until}` : '';
  return `${pick.file}@${pick.kind}:${where}:${pick.occurrence}${until}`;
}

export function parsePick(text: string): Pick | undefined {
  const [, file, kind, ...rest] = /^([^]+)@(write|value|why-not):(\d+)(?:-(\d+))?:(\d+)(?::(\d+))?$/.exec(text) ?? [];
  if (file === undefined) return undefined;
  const [start, end, occurrence, until] = rest.map((each) => Number(each ?? 0));
  if (kind === 'why-not') return { file, kind, line: start, occurrence };
  return { file, kind: kind as Spot['kind'], span: [start, end], occurrence, until };
}

/** In the order of the run. */
export function evaluationsOf(run: Run, file: SourceFile, { span, kind }: Spot): PickedStep[] {
  const taps = tapsAt(
    run.sitesOf(file).filter(({ site }) => site.kind !== 'watch'),
    span,
    kind,
  );
  const found: PickedStep[] = [];
  const bySite = new Map(taps.map((tap) => [tap.located.id, tap]));
  for (const stream of run.recording.streams)
    stream.forEachStep((step, site) => void (bySite.has(site) && found.push({ stream, step, tap: bySite.get(site)! })));
  return found;
}

export function previewOf(evaluation: PickedStep, room = 40): string {
  const value = valueOf(evaluation.stream, evaluation);
  return value === undefined ? '(not recorded)' : preview(evaluation.stream.values, value, room);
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

function later(finding: Finding, stream: Stream, until: StepId): Finding {
  const values = finding.values.map((value) => value && stream.values.asOf(value, until));
  return {
    ...finding,
    values,
    roots: [...finding.steps, ...values.flatMap((value) => (value ? contentsOf(stream.values, value) : []))],
  };
}

/** Throws a WhysliceError if this run has no such thing. */
export function findingOf(run: Run, pick: Pick, follows: boolean): Finding {
  const file = run.fileNamed(pick.file);
  if (file === undefined) refuse('never-loaded', `This run never loaded ${pick.file}`);
  if (pick.kind === 'why-not')
    return findBlocker(run.recording, file, pick.line, undefined, pick.occurrence || undefined);
  const all = evaluationsOf(run, file, pick);
  const line = file.lines.lineOf(pick.span[0]);
  if (all.length === 0) refuse('never-ran', `This run never evaluated \`${file.quote(pick.span)}\` on line ${line}`);
  const number = Math.min(pick.occurrence || all.length, all.length);
  const { stream, step, tap } = all[number - 1];
  const finding = findingAt({ file, line }, { stream, hits: [{ tap, step }], number, count: all.length }, follows);
  if (pick.until) return later(finding, stream, pick.until);
  const isPredicate = tap.located.site.kind === 'predicate' && tap.inputs === undefined;
  return isPredicate ? { ...finding, kind: 'predicate', outcome: describeOutcome(tap.located, stream, step) } : finding;
}

/** For a run that came with no question: the last thing that it printed, or else the last that it wrote. */
export function firstPickOf(run: Run): Pick | undefined {
  const [stream] = run.recording.streams;
  const { last } = run.recording.counts.get(stream) ?? {};
  const sites = run.files.flatMap((file) => run.sitesOf(file)).filter(({ id }) => last?.[id]);
  sites.sort((a, b) => last![b.id] - last![a.id]);
  const printed = sites.find(
    ({ site, file }) => site.kind === 'argument' && file.quote(site.statement).startsWith('console.'),
  );
  const { site, file } = printed ?? sites.find((each) => each.site.kind === 'write' && each.site.target) ?? {};
  if (site === undefined) return undefined;
  const spot: Spot = printed
    ? { kind: 'value', span: site.operand ?? site.span }
    : { kind: 'write', span: site.target! };
  return { file: file!.path, ...spot, occurrence: 0 };
}
