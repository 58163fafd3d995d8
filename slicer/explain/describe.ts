// What a step did, in a few words.
import type { Span, StepId } from '../../trace/format.ts';
import { preview } from '../../trace/preview.ts';
import { isDeletion, isIteratingLoop, isLoopTest, isPredicate, isTag, startsIteration } from '../../trace/sites.ts';
import type { Located, SourceFile, Stream } from '../../trace/trace.ts';
import type { Value } from '../../trace/value-reader.ts';

const MOST_OPERANDS = 3;
const UPDATE = /^[\w$#.]+(?:\[[^\]]*\][\w$#.]*)*\s*(?:\+\+|--)$/;

function isTruthy(value: Value): boolean {
  if (value.type === 'primitive') return Boolean(value.value);
  return value.type === 'string' ? value.length > 0 : value.type !== 'bigint' || value.text !== '0';
}

/** What an expression gave, from its origin. The step of `i++` has the new value, while the expression gives the old one. */
export function operandValue(file: SourceFile, span: Span, stream: Stream, origin: StepId): Value | undefined {
  const isPostfix = /^(\+\+|--)$/.test(file.source.text.slice(span[1] - 2, span[1]));
  const value = stream.values.valueOf(origin);
  if (!isPostfix || value === undefined) return value;
  // A longer expression, such as `x = i++`, may have a step of its own, which has the old value already.
  const isUpdate = UPDATE.test(file.source.text.slice(...span));
  if (!isUpdate || value.type !== 'primitive' || !Number.isSafeInteger(value.value)) return undefined;
  return { type: 'primitive', value: Number(value.value) + (file.source.text[span[1] - 1] === '+' ? -1 : 1) };
}

/** The named values that a step used. With `orWhole`: all of them, even one that is the whole site. */
export function operandsOf(
  { site, file }: Located,
  stream: Stream,
  step: StepId,
  orWhole = false,
): { expression: string; value: string }[] {
  const operands = [...stream.inputsOf(step)].flatMap((origin, i): [string, string][] => {
    const [span] = site.inputs[i];
    const value = span && operandValue(file, span, stream, origin);
    const isPart = site.inputs.flat().some((other) => other !== span && other[0] === span?.[0] && other[1] > span[1]);
    const isWhole = span?.[0] === site.span[0] && span[1] === site.span[1];
    return value && (orWhole || !isWhole) && !isPart ? [[file.quote(span, 30), preview(stream.values, value, 24)]] : [];
  });
  const all = [...new Map(operands)].map(([expression, value]) => ({ expression, value }));
  return orWhole ? all : all.slice(0, MOST_OPERANDS);
}

/** As the program worked it out, before any force; nothing if its value was not recorded. */
export function outcomeOf({ site }: Located, stream: Stream, step: StepId): boolean | undefined {
  const value = stream.values.valueOf(step);
  return (
    value && (isPredicate(site, '??') ? value.type !== 'primitive' || (value.value ?? null) !== null : isTruthy(value))
  );
}

const forcedSteps = new WeakMap<Stream, Map<StepId, boolean>>();

/** The outcome that a step was forced to have, against its own. */
export function forcedOutcome(stream: Stream, step: StepId): boolean | undefined {
  if (!forcedSteps.has(stream)) {
    const changed = stream.notesOf('forced').filter(({ original, outcome }) => original !== outcome);
    forcedSteps.set(stream, new Map(changed.map((note) => [stream.ownStep(note.step ?? 0), note.outcome])));
  }
  return forcedSteps.get(stream)!.get(step);
}

/** How a predicate came out, and why; nothing if its value was not recorded. */
export function describeOutcome(located: Located, stream: Stream, step: StepId): string | undefined {
  const [own, forced] = [describeOwnOutcome(located, stream, step), forcedOutcome(stream, step)];
  return forced === undefined ? own : `forced ${forced}${own ? `, though ${own}` : ''}`;
}

function describeOwnOutcome(located: Located, stream: Stream, step: StepId): string | undefined {
  const value = stream.values.valueOf(step);
  if (value === undefined) return undefined;
  if (isIteratingLoop(located.site)) return isTruthy(value) ? 'given another item' : 'out of items';
  const isBoolean = value.type === 'primitive' && typeof value.value === 'boolean';
  const text = preview(stream.values, value, 24);
  if (isPredicate(located.site, '??', '?.', 'default')) return text;
  const operands = operandsOf(located, stream, step).map((each) => `${each.expression} = ${each.value}`);
  const outcome = isBoolean ? text : `${isTruthy(value) ? 'truthy' : 'falsy'} (${text})`;
  return operands.length > 0 ? `${outcome}, as ${operands.join(' and ')}` : outcome;
}

export function describeStep(located: Located, stream: Stream, step: StepId): string {
  const { site, file } = located;
  const value = stream.values.valueOf(step);
  const text = value && preview(stream.values, value, 40);
  const named = (name: string): string =>
    text === undefined ? name : name.replaceAll("'", '"') === text ? text : `${name} = ${text}`;
  const subject = file.quote(site.target ?? site.operand ?? site.span, 30);
  switch (site.kind) {
    case 'predicate': {
      const outcome = describeOutcome(located, stream, step) ?? '';
      const isWhole = isLoopTest(site) || isPredicate(site, 'if', 'case');
      return isWhole || outcome === '' ? outcome : `${subject} is ${outcome}`;
    }
    case 'return':
    case 'yield':
    case 'throw':
      return `${site.kind}s ${text ?? subject}`;
    case 'catch':
      return `catches ${text ?? 'an error'}`;
    case 'call':
      return startsIteration(site) ? `iterates over ${subject}` : `calls ${site.name ?? subject}`;
    case 'argument':
      return `passes ${/^(async\b|function\b|[([{])/.test(subject) && text ? text : named(subject)}`;
    case 'write':
      return isDeletion(site) ? subject : named(subject);
    default:
      return isTag(site) ? `renders ${subject.replace(/>?$/, '>')}` : named(subject);
  }
}
