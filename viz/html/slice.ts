// The report of a slice.
import { pack } from '../../slicer/portable/pack.ts';
import type { Slicing } from '../../slicer/slicing.ts';
import type { AnyProblem } from '../../support/problem.ts';
import type { Moment } from '../../trace/trace.ts';
import type { Report } from './report.ts';

export function reportOfSlice(
  { recording, findings, kind, data }: Slicing,
  warnings: AnyProblem[],
  marks: (Moment | undefined)[] = [],
): Report {
  const packed = pack(recording, findings, marks);
  const [first] = findings;
  return {
    title: first ? `${first.file.path}:${first.line}` : (packed.files.at(0)?.path ?? 'Nothing ran'),
    runs: [{ packed, forces: [] }],
    kind,
    combine: data.combine ?? 'union',
    whole: packed.steps.kept < packed.steps.all ? data.lines : undefined,
    warnings,
  };
}
