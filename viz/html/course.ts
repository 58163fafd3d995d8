// What the course adds to a live page, as plain data.
import type { Combination, Direction, ExplainedLine, SliceData, SliceKind, SliceLine } from '../../slicer/result.ts';
import type { FunctionData } from '../../slicer/static/graphs.ts';
import type { Span } from '../../trace/format.ts';
import type { GraphKind } from '../function-graphs.ts';

export interface ProgramText {
  name: string;
  text: string;
}

/** What a slice starts from, as if it had been clicked. */
export type Start = { file: string; line: number } & ({ kind: 'write' | 'value'; span: Span } | { kind: 'why-not' });

export interface SliceGoal {
  view: 'slice' | 'static' | 'story' | 'exercise';
  panel: 'graph' | 'narration' | 'program';
  /** With none, what the run has failed on. */
  starts: Start[];
  /** From 1. With 0, the last. */
  occurrence: number;
  kind: SliceKind;
  direction: Direction;
  combine: Combination;
  /** Set if the slice is that of the story's entry at this line. */
  entry?: SliceLine;
}

/** What the page shows in place of a command's output. */
export type Goal =
  | SliceGoal
  | { view: 'graphs'; file: string; line: number; graph: GraphKind }
  | { view: 'ranking'; technique: string }
  | { view: 'search' }
  | { view: 'run' };

/** One command of a lesson. */
export interface LessonStep {
  /** The program's files, with the edits that the lesson has made by then. */
  files: ProgramText[];
  goal: Goal;
}

export interface Lesson {
  title: string;
  /** It holds no script and loads nothing. A button's `data-step` is an index of `steps`, and `data-program` names another program. */
  html: string;
  steps: LessonStep[];
  /** The program of the lesson after it. */
  next?: { name: string; title: string };
}

/** Each kind of question about a program's text, with its answer. They need the parser, and no run. */
export interface Inquiries {
  /** The static slice of a line, or of one expression that starts on it. */
  static: {
    asked: { line: number; span?: Span };
    answer: { data: SliceData; explained: ExplainedLine[]; extent: [first: number, last: number] };
  };
  /** The graphs of the function around a line. */
  graphs: { asked: { line: number }; answer: { data: FunctionData } };
  /** The program cut down to the statements around `wanted`. For each of `sites`, `held` says whether it is left. */
  pruned: {
    asked: { wanted: Span[]; ran: Span[]; sites: Span[] };
    answer: { text: string; lines: number[]; held: boolean[] };
  };
}

export type Inquiry = {
  [Kind in keyof Inquiries]: { kind: Kind } & ProgramText & Inquiries[Kind]['asked'];
}[keyof Inquiries];

export type Response = Inquiries[keyof Inquiries]['answer'];
