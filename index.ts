// The library. Whatever is exported here keeps working in every later release.
import { WhysliceError as OwnError, type AnyProblem as Problem } from './support/problem.ts';

export type * from './analysis/hooks/api.ts';
export type { Format, RankingFormat, RenderOptions } from './commands/answer.ts';
export { diff, type Differences, type DiffOptions } from './commands/diff.ts';
export { doctor, type Checkup } from './commands/doctor.ts';
export { evaluate, type EvaluateOptions, type Evaluation } from './commands/evaluate.ts';
export { graph, type FunctionGraphs } from './commands/graph.ts';
export { locate, type LocateOptions, type Location } from './commands/locate.ts';
export { open, record, type OpenOptions, type Recording, type RecordOptions } from './commands/recording.ts';
export { run, type RunOptions, type RunResult } from './commands/run.ts';
export type { SliceOptions } from './commands/slice-options.ts';
export { slice, type Slice } from './commands/slice.ts';
export { stack, type StackOptions, type StackReport } from './commands/stack.ts';
export { switchPredicates, type Switching } from './commands/switch.ts';
export { values, type Values, type ValuesOptions } from './commands/values.ts';
export { why, type WhyOptions } from './commands/why.ts';
export type { Critical } from './predswitch/result.ts';
export type { SwitchOptions } from './predswitch/session.ts';
export type { Ranked, Suspect } from './ranking/result.ts';
export type { ProgramOptions } from './runners/record.ts';
export type { Divergence } from './runners/tests/divergence.ts';
export type { Progress } from './runners/tests/progress.ts';
export type { SuiteOptions } from './runners/tests/suite.ts';
export type { Criterion } from './slicer/criteria/criterion.ts';
export type { GraphOptions, SliceGraph } from './slicer/explain/graph.ts';
export type { Combination, Direction, SliceKind } from './slicer/result.ts';
export type { FunctionOptions } from './slicer/static/graphs.ts';
export type { Counts } from './spectrum/formulas.ts';
export type { ProblemCode } from './support/problem.ts';
export type { GraphKind } from './viz/function-graphs.ts';
export type { RankingOptions } from './viz/ranking.ts';
export type { Problem };

// The parts of results. Where a name is clear only in its own folder, it gets a fuller one here.
export type { CallFrame, FrameVariable } from './commands/frames.ts';
export type { Accuracy, EvaluatedBug, EvaluationData, Fault, Measures, Repair } from './evaluation/result.ts';
export type {
  ForcedRun,
  Lead,
  Parting,
  Searched,
  SwitchData,
  Together as CriticalTogether,
} from './predswitch/result.ts';
export type { ChangesSince, FailedTest, Fix, LineGraph, LocateData, Reruns } from './ranking/result.ts';
export type { CulpritHunk } from './regression/culprits.ts';
export type { DoctorData, Skipped as SkippedFile } from './runners/doctor.ts';
export type { DiffData } from './slicer/difference/compare.ts';
export type { Difference } from './slicer/difference/differences.ts';
export type { GraphEdge, GraphNode } from './slicer/explain/graph.ts';
export type {
  Approximation,
  CountedLine,
  Emitted,
  Expired,
  Incomplete,
  Sentence,
  SliceCriterion,
  SliceData,
  SliceLine,
  SliceRequest,
  StoryEntry,
} from './slicer/result.ts';
export type { FunctionData, FunctionEdge, FunctionNode } from './slicer/static/graphs.ts';
export type { ValueRow, ValuesData } from './slicer/values.ts';
export type { Formula } from './spectrum/formulas.ts';
export type { StackData } from './stacktrace/analyse.ts';
export type { Culprit } from './stacktrace/culprit.ts';
export type { FrameSuspect } from './stacktrace/suspects.ts';
export type { Place } from './support/problem.ts';
export type { StaleBuild } from './trace/source-maps/stale.ts';

/** Bad input, or a limit that was reached. Any other error is a fault of whyslice. */
export interface WhysliceError extends Error {
  readonly name: 'WhysliceError';
  readonly problem: Problem;
}

// It is the class that whyslice throws, with a type that lets callers make and compare any code.
export const WhysliceError = OwnError as Omit<typeof OwnError, 'prototype'> & {
  new (problem: Problem): WhysliceError;
  prototype: WhysliceError;
};
