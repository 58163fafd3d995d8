// A slice as a program: the back end cuts the text down, and runs it to see that it gives the same value.
import type { Finding } from '../../../slicer/criteria/criterion.ts';
import { checkedProgramOf, differenceOf, obstacleTo, type Pruner } from '../../../slicer/emit/program.ts';
import type { Pruned } from '../../../slicer/emit/prune.ts';
import type { Emitted } from '../../../slicer/result.ts';
import { WhysliceError } from '../../../support/problem.ts';
import type { SourceFile } from '../../../trace/trace.ts';
import type { ShownRun } from '../../html/report.ts';
import type { Sliced } from '../context.ts';
import { findingOf, type Pick } from '../data/picks.ts';
import { Run, type Spot } from '../data/run.ts';
import type { BackEnd } from '../live/back-end.ts';
import { ask } from './inquiry.ts';

/** Why the slice on show cannot be a program, if it cannot. */
export function obstacleIn({ question, slicing, state, run }: Sliced): string | undefined {
  const [pick, ...others] = question.picks;
  if (question.hasOwn || pick === undefined || !('span' in pick) || others.length > 0 || slicing.findings.length === 0)
    return 'Only the slice of one value can be a program. Click a value';
  if (state.direction !== 'backward') return 'Only the causes of a value make a program. Choose Causes';
  if (run.shown.forces.length > 0) return 'A program has no forced outcomes. Choose the run as it is';
  if (run.isCut) return 'This page holds only a part of the run';
  return obstacleTo(slicing);
}

export function prunerOf(backEnd: BackEnd, run: Run, file: SourceFile): Pruner {
  const sites = run.recording.trace.sitesOf(file).map(({ site }) => site.span);
  return async (wanted, ran) => {
    const asked = { name: file.path, text: file.source.text, wanted, ran, sites };
    const { text, lines, held } = await ask(backEnd, { kind: 'pruned', ...asked });
    const kept = new Set(sites.filter((_, i) => held[i]).map(String));
    return { text, lines, holds: (span) => kept.has(String(span)) };
  };
}

/** The spots of a line that read as `spot` does, from left to right. */
function twinsOf(run: Run, file: SourceFile, line: number, spot: Spot, quote: string): Spot[] {
  const same = run.spotsOn(file, line).filter(({ kind, span }) => kind === spot.kind && file.quote(span) === quote);
  return [...new Map(same.map((each) => [each.span[0], each])).values()].sort((a, b) => a.span[0] - b.span[0]);
}

/** The criterion in a run of the pruned program. Nothing if that does not get so far. */
function findingIn(shown: ShownRun, pruned: Pruned, { run, question, slicing }: Sliced): Finding | undefined {
  const [{ file, line }] = slicing.findings;
  const pick = question.picks[0] as Pick & Spot;
  const quote = file.quote(pick.span);
  const before = twinsOf(run, file, line, pick, quote).filter(
    ({ span }) => pruned.holds(span) && span[0] < pick.span[0],
  );
  const other = Run.of(shown);
  const moved = other.fileNamed(file.path);
  const spot = moved && twinsOf(other, moved, pruned.lines.indexOf(line) + 1, pick, quote)[before.length];
  return spot && findingOf(other, { file: file.path, occurrence: pick.occurrence, ...spot }, 'data');
}

export interface Checked extends Emitted {
  /** The last program that was tried, and what it printed. */
  tried: Pruned;
  output?: string;
}

export async function check(backEnd: BackEnd, sliced: Sliced, signal: AbortSignal): Promise<Checked> {
  const { run, slicing } = sliced;
  const [finding] = slicing.findings;
  let last!: Omit<Checked, keyof Emitted>;

  async function faultOf(tried: Pruned): Promise<string | undefined> {
    const order = { name: finding.file.path, text: tried.text, expected: '', forces: [], searches: false };
    const reply = await backEnd.run(order, signal);
    last = { tried, output: 'report' in reply ? reply.report.runs[0].output : undefined };
    if ('problem' in reply) {
      if (reply.problem.code === 'runaway') return 'it does not end';
      throw new WhysliceError(reply.problem);
    }
    const found = findingIn(reply.report.runs[0], tried, sliced);
    return found === undefined || found.values.includes(undefined)
      ? 'it does not get that far'
      : differenceOf(found, finding);
  }

  return { ...(await checkedProgramOf(slicing, prunerOf(backEnd, run, finding.file), faultOf)), ...last };
}
