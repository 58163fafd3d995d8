// From one occurrence of a value to the steps that its slice starts from.
import type { Problem } from '../../support/problem.ts';
import { EntryKind, FIRST_STEP, ObjectKind, Synthetic, type Origin, type StepId } from '../../trace/format.ts';
import { keepingAt } from '../../trace/missing.ts';
import { contentsOf } from '../../trace/preview.ts';
import { isSameSpan } from '../../trace/spans.ts';
import type { Stream } from '../../trace/trace.ts';
import type { Value, ValueLog } from '../../trace/value-reader.ts';
import type { Finding, Hit, ResolvedCriterion } from './criterion.ts';
import type { CountedOccurrence } from './occurrences.ts';
import { expressionOf, valueOf } from './sites.ts';

const EXACT = 'For an exact answer, run the program with `{ at }`.';

/** What an operator has read of an object, to convert it, is joined to the step just after that is made. */
function conversionsOf(stream: Stream, step: StepId): Origin[] {
  const next = stream.endOf(step);
  if (!stream.holds(next) || stream.siteOf(next) !== Synthetic.Join || !stream.values.valueOf(next)) return [];
  const [first, ...converted] = stream.inputsOf(next);
  return first === step ? converted : [];
}

const TYPED_ARRAY = /^(\w+\d\w*Array|Buffer)$/;

/**
 * The log has only the top of what untraced code has built, and does not look behind a proxy. It has a typed array as
 * that was when it was last a step's value, without what was written since through other views of its bytes.
 */
function isLoggedInPart(log: ValueLog, root: Value, isOfStep: boolean): boolean {
  const objects = new Map(root.type === 'object' ? [[root.id, root]] : []);
  for (const object of objects.values()) {
    const { label, entries } = log.stateOf(object);
    if (label === 'Proxy' || (TYPED_ARRAY.test(label) && !(isOfStep && object === root))) return true;
    for (const { value, origin, kind } of entries) {
      if (value.type !== 'object' || objects.has(value.id)) continue;
      const isUntraced = origin < FIRST_STEP && kind !== EntryKind.Hidden;
      if (isUntraced && log.typeOf(value).kind !== ObjectKind.Opaque) return true;
      objects.set(value.id, value);
    }
  }
  return false;
}

/** Whether a value may be an object whose contents the log cannot give. What is called has none that matter. */
function lacksContents(stream: Stream, { via }: Hit, value: Value | undefined): boolean {
  if (value !== undefined) return isLoggedInPart(stream.values, value, via.value === 'step');
  return typeof via.value === 'number' && !isSameSpan(via.located.site.target, via.span);
}

const isWatch = ({ via }: Hit): boolean => via.located.site.kind === 'watch';

function rootsOf(stream: Stream, hit: Hit, value: Value | undefined, followsControl: boolean): Origin[] {
  const { via, step, time } = hit;
  // A watch has the contents among its inputs.
  if (isWatch(hit)) return [step];
  const contents = value ? contentsOf(stream.values, value) : [];
  const conversions = typeof via.value === 'number' ? [] : conversionsOf(stream, step);
  if (via.inputs === undefined) return [step, ...contents, ...conversions];
  const all = stream.inputsOf(step);
  const inputs = via.inputs.map((i) => all[i]);
  // A read has its object, its key and its control parent behind it, and a forward slice must not start from those.
  const read = inputs.findLast((origin) => origin > 0 && stream.siteOf(stream.ownStep(origin)) === via.read);
  if (read !== undefined) return [read, ...contents];
  return [...inputs, ...contents, ...conversions, ...(followsControl ? [stream.controlOf(time)] : [])];
}

/** With `followsControl`, an operand also depends on what made its expression run. */
export function findingFor(
  criterion: ResolvedCriterion,
  occurrence: CountedOccurrence,
  followsControl: boolean,
): Finding {
  const { file, line, where } = criterion;
  const { stream, hits, number, count, test } = occurrence;
  const expression = expressionOf(criterion, hits);
  const steps = hits.map(({ step }) => step);
  const values = hits.map((hit) => valueOf(stream, hit));
  const late = stream.notesOf('late-contents').filter(({ watch }) => steps.includes(watch));

  const warnings: Problem[] = [];
  const warn = (code: Problem['code'], message: string, help: string): unknown =>
    warnings.push({ code, message, place: { file: file.path, line, text: file.lines.textOf(line) }, help });
  if (late.length > 0)
    warn(
      'late-contents',
      'This line saw too many large objects to walk each one, so the slice covers the contents that the object had at exit',
      `For an exact answer, add \`{ occurrence: ${number} }\`${where === undefined ? '' : ' in place of `{ where }`'}.`,
    );
  const isUnwatched = !isWatch(hits[0]);
  const { isKept, isPastBudget } = keepingAt(stream, steps[0]);
  if (
    isUnwatched &&
    isPastBudget &&
    (!isKept || values.some((value) => value === undefined || value.type === 'object'))
  )
    warn(
      'past-value-budget',
      isKept
        ? 'The trace kept only some values by then. If this value is an object, the slice may not cover all its contents'
        : 'The trace had stopped keeping values by then. If this value is an object, the slice does not cover its contents',
      'Run the program in place of `{ trace }`, or record with a larger `{ valueBudget }`.',
    );
  else if (isUnwatched && hits.some((hit, i) => lacksContents(stream, hit, values[i])))
    warn(
      'not-in-trace',
      `The trace may not have all that \`${expression}\` held here, so its value and its slice may lack some of that`,
      EXACT,
    );
  if (hits.some(({ via }) => via.isApproximate))
    warn(
      'not-in-trace',
      `No step stands for \`${expression}\` alone, so its slice and the count of its occurrences are approximate`,
      EXACT,
    );
  return {
    kind: 'value',
    file,
    line,
    expression,
    stream,
    test: test?.name,
    occurrence: number,
    occurrences: count,
    values,
    steps,
    roots: [
      ...hits.flatMap((hit, i) => rootsOf(stream, hit, values[i], followsControl)),
      ...late.map(({ contents }) => contents),
    ],
    lines: hits.flatMap(({ via }) => via.lines ?? []),
    warnings,
  };
}
