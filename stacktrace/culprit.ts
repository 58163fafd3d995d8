// "Where did this undefined come from?": the value that made a step throw, followed back to where it first appeared.
import type { FindingOf } from '../slicer/criteria/criterion.ts';
import { FIRST_SITE, FIRST_STEP, type StepId } from '../trace/format.ts';
import { preview } from '../trace/preview.ts';
import type { Located, Stream, Trace } from '../trace/trace.ts';
import type { Value } from '../trace/value-reader.ts';

export interface Culprit {
  expression: string;
  value: string;
  /** Where the value first appeared. Missing if that was not recorded. */
  origin?: { file: string; line: number; expression: string };
}

const NULLISH = /properties of (undefined|null)|as it is (undefined|null)|(undefined|null) is not iterable/;

const isSame = (a: Value | undefined, b: Value): boolean =>
  a?.type === 'primitive' && b.type === 'primitive'
    ? Object.is(a.value, b.value)
    : JSON.stringify(a) === JSON.stringify(b);

/** The inputs of a step, looking through the synthetic steps that have no value. */
function valuedInputs(stream: Stream, step: StepId): StepId[] {
  const inputs = new Set([...stream.inputsOf(step)].filter((input) => input >= FIRST_STEP));
  for (const input of inputs) {
    if (stream.siteOf(input) >= FIRST_SITE || stream.values.valueOf(input) !== undefined || inputs.size > 64) continue;
    for (const further of stream.inputsOf(input)) if (further >= FIRST_STEP) inputs.add(further);
  }
  return [...inputs];
}

function firstAppearance(trace: Trace, stream: Stream, step: StepId, value: Value): Located | undefined {
  let first = step;
  for (let earlier: StepId | undefined = step; earlier !== undefined;) {
    first = earlier;
    const inputs = valuedInputs(stream, first);
    // A function that returned nothing leaves only a mark that it ended.
    earlier = inputs.find((input) => isSame(stream.values.valueOf(input), value));
  }
  return first === step ? undefined : trace.sites[stream.siteOf(stream.ownStep(first))];
}

/** Nothing for an error that the program threw itself, as no one value is to blame. */
export function culpritOf(trace: Trace, { stream, steps: [step], error }: FindingOf<'error'>): Culprit | undefined {
  const located = trace.sites[stream.siteOf(step)];
  if (located === undefined || !error.startsWith('TypeError') || located.site.kind === 'throw') return undefined;
  const { site, file } = located;
  const nullish = NULLISH.exec(error)?.slice(1).find(Boolean);
  const isCall = site.kind === 'call' && / is not a function$| is not (a constructor|iterable)/.test(error);
  if (nullish === undefined && !isCall) return undefined;

  const [spans = []] = site.inputs;
  const span = isCall ? site.target : spans.toSorted((a, b) => b[1] - b[0] - (a[1] - a[0]))[0];
  const [input] = stream.inputsOf(step);
  const value: Value | undefined = nullish
    ? { type: 'primitive', value: nullish === 'null' ? null : undefined }
    : stream.values.valueOf(input);
  if (value === undefined) return undefined;
  const first = firstAppearance(trace, stream, step, value);
  return {
    expression: file.quote(span ?? site.span),
    value: preview(stream.values, value, 40),
    origin: first && {
      file: first.file.path,
      line: first.site.lines[0],
      expression: first.file.quote(first.site.span),
    },
  };
}
