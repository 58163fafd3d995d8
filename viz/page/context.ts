// What the views of a run share.
import type { SliceLine } from '../../slicer/result.ts';
import type { Slicing } from '../../slicer/slicing.ts';
import type { SourceFile } from '../../trace/trace.ts';
import type { Program, Report, ShownInstance } from '../html/report.ts';
import type { PageQuestion } from './data/question.ts';
import type { Run } from './data/run.ts';
import type { BackEnd } from './live/back-end.ts';
import type { Change, State } from './state.ts';

/** What the views of a live page can ask of it. */
export interface Liveness {
  /** As it stands in the editor. */
  program: Program;
  backEnd: BackEnd;
  /** Puts another text of the program into the editor, where it can be undone, and runs it. */
  onRun(changed: Program): void;
}

export interface Shown {
  live?: Liveness;
  report: Report;
  state: State;
  change: Change;
}

export interface Sliced extends Shown {
  run: Run;
  question: PageQuestion;
  slicing: Slicing;
  /** Where the cursor is. */
  file: SourceFile;
  line: number;
  /** Only in a live page. */
  onForce?(instance: ShownInstance): void;
}

export function cursorOf({
  state,
  run,
  slicing,
}: Pick<Sliced, 'state' | 'run' | 'slicing'>): Pick<Sliced, 'file' | 'line'> {
  const [asked, { lines }] = [slicing.findings.at(0)?.file, slicing.data];
  // An intersection may have no line in the file of its criteria.
  const held = lines.some(({ file }) => file === asked?.path) ? asked : run.fileNamed(lines.at(0)?.file ?? '');
  const file = run.fileNamed(state.file) ?? held ?? asked ?? run.files[0];
  const own =
    slicing.findings.find((each) => each.file === file) ??
    slicing.data.lines.findLast((each) => each.file === file.path);
  return { file, line: (state.file === file.path && state.line) || (own?.line ?? 1) };
}

/** Each file of a run, with how many of these lines it has. */
export const filesOf = (run: Run, lines: { file: string }[]): { path: string; count: number }[] =>
  run.files.map(({ path }) => ({ path, count: lines.filter(({ file }) => file === path).length }));

/** Of a run that is cut, the page knows the true lines only for the report's own question. */
export function wholeSliceOf({ report, state, question }: Sliced): SliceLine[] | undefined {
  const isFirst =
    question.picks.length + state.only + state.run === 0 &&
    state.kind === report.kind &&
    state.combine === report.combine;
  return isFirst ? report.whole : undefined;
}
