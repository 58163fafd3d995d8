// The library's `values`.
import { withDoubtsFirst } from '../runners/tests/divergence.ts';
import { criterionOf, type Criterion } from '../slicer/criteria/criterion.ts';
import type { LineStart } from '../slicer/criteria/start.ts';
import type { ValuesData } from '../slicer/values.ts';
import { shellWord } from '../support/shell.ts';
import type { Recording } from '../trace/recording.ts';
import { followMaps } from '../trace/source-maps/follow.ts';
import { plainAnswer, type Answer, type PlainFormat } from './answer.ts';
import { VALUE_BUDGET } from '../runners/record.ts';
import { answerFrom, lastRecordingFor, lineStartOf, namerFor, type SourceOptions } from './source.ts';

export interface ValuesQuestion {
  /** `FILE:LINE[:EXPR]`, or its parts. */
  at: string | Criterion;
  /** One row for each value, in place of one for each run of equal ones. */
  distinct?: boolean;
}

export interface ValuesOptions extends ValuesQuestion, SourceOptions {
  /** Keeps the occurrences at which this JavaScript expression is truthy. */
  where?: string;
}

export type Values = ValuesData & Answer<PlainFormat>;

/** The command line that slices from a line of the same program. */
function sliceCommand(options: ValuesOptions, choice: string[]): string {
  const { program, command = [] } = options;
  const { file, line, expression } = criterionOf(options.at);
  const flags = (['include', 'exclude', 'inputs', 'test', 'trace'] as const).flatMap((name) =>
    [options[name] ?? []].flat().flatMap((value) => [`--${name}`, value]),
  );
  const at = [file, line, expression ?? []].flat().join(':');
  const run = program !== undefined ? [program] : command.length > 0 ? ['--', ...command] : [];
  const subject = options.last ? ['--last'] : run;
  return ['whyslice', 'slice', '--at', at, ...choice, ...flags, ...subject].map(shellWord).join(' ');
}

export async function valuesIn(asRun: Recording, start: LineStart, options: ValuesOptions): Promise<Values> {
  const [{ listValues }, { renderValues }] = await Promise.all([
    import('../slicer/values.ts'),
    import('../viz/values.ts'),
  ]);
  const recording = await followMaps(asRun, [start.file]);
  const listed = listValues(recording, start, options.distinct ?? false, (choice) => sliceCommand(options, choice));
  return plainAnswer(withDoubtsFirst(listed), renderValues);
}

/** Runs a program once, or reads a trace, and lists the values of an expression. Rejects with a WhysliceError on bad input. */
export async function values(options: ValuesOptions): Promise<Values> {
  const last = lastRecordingFor(options);
  const start = lineStartOf(options.at, namerFor(options, last), { where: options.where });
  // The watch has this question's values. The next question needs those of other steps.
  const plan = options.keep ? { valueBudget: VALUE_BUDGET } : {};
  return answerFrom(options, last, [start], plan, ({ recording }) => valuesIn(recording, start, options));
}
