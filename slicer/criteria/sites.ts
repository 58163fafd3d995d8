// Finds a value among the steps that its line has made anyway. So it can be asked for after the run, with no watch.
import type { Problem } from '../../support/problem.ts';
import type { Origin, Span } from '../../trace/format.ts';
import { contentsOf } from '../../trace/preview.ts';
import type { Located, Stream } from '../../trace/trace.ts';
import type { Value } from '../../trace/value-reader.ts';
import type { CriterionSite, Finding, Hit, ResolvedCriterion } from './criterion.ts';
import type { Occurrence } from './occurrences.ts';

/** `exact` is set if the one input is the whole of what was asked, and so has its value. */
export type SpanTap = CriterionSite & { span: Span; exact?: boolean };

const same = (a: Span | undefined, b: Span): boolean => a?.[0] === b[0] && a[1] === b[1];
const within = (inner: Span, outer: Span): boolean => outer[0] <= inner[0] && inner[1] <= outer[1];
const sizeOf = ({ site }: Located): number => site.span[1] - site.span[0];

/** For what is written to a span, for its value, or for the mere running of the statement that it is. */
export function tapsAt(sites: Located[], span: Span, kind: 'write' | 'value' | 'before'): SpanTap[] {
  if (kind === 'write') {
    return sites
      .filter(({ site }) => site.kind !== 'call' && same(site.target, span))
      .map((located) => ({ located, span }));
  }
  if (kind === 'before') return sites.filter(({ site }) => same(site.span, span)).map((located) => ({ located, span }));

  const read = sites.find(({ site }) => site.kind === 'read' && same(site.span, span));
  const holder = sites.find(
    ({ site }) =>
      same(site.operand ?? site.span, span) &&
      /^(argument|element|predicate|return|throw|yield|write)$/.test(site.kind),
  );
  if (holder ?? read) return [{ located: (holder ?? read)!, span }];
  // It is an operand of a larger expression, or a constant in one.
  const inputsIn = ({ site }: Located): number[] =>
    site.inputs.flatMap((spans, i) => (spans.some((each) => within(each, span)) ? i : []));
  const around = sites.filter(
    ({ site }) => within(span, site.span) && site.kind !== 'function' && site.kind !== 'class',
  );
  const users = around.filter((located) => !same(located.site.span, span)).sort((a, b) => sizeOf(a) - sizeOf(b));
  const located = users.find((user) => inputsIn(user).length > 0) ?? users[0] ?? around[0];
  if (located === undefined) return [];
  if (users.length === 0) return [{ located, span }];
  const inputs = inputsIn(located);
  const exact = inputs.length === 1 && located.site.inputs[inputs[0]].some((each) => same(each, span));
  return [{ located, span, inputs, exact }];
}

function originsOf(stream: Stream, { tap: { inputs }, step }: Hit): Origin[] {
  const all = stream.inputsOf(step);
  return inputs === undefined ? [step] : inputs.map((i) => all[i]);
}

/** Nothing if it was not recorded. */
export function valueOf(stream: Stream, hit: Hit): Value | undefined {
  const { inputs, exact } = hit.tap as SpanTap;
  const recorded = inputs === undefined || exact ? stream.values.valueOf(originsOf(stream, hit)[0]) : undefined;
  // An object is wanted as it was at this line, not when it was last assigned.
  return recorded?.type === 'object'
    ? { ...recorded, time: Math.max(recorded.time, stream.values.timeOf(hit.step)) }
    : recorded;
}

export const expressionOf = (
  { file, expression }: Pick<ResolvedCriterion, 'file' | 'expression'>,
  hits: Hit[],
): string =>
  expression ??
  hits
    .map(({ tap }) => file.quote((tap as SpanTap).span ?? tap.located.site.target ?? tap.located.site.span))
    .join(', ');

/** With `follows`, an operand also depends on what made its expression run. */
export function findingAt(
  { file, line, expression }: Pick<ResolvedCriterion, 'file' | 'line' | 'expression'>,
  { stream, hits, number, count, test }: Omit<Occurrence, 'isSuspect' | 'isMatch'>,
  follows: boolean,
): Finding {
  const values = hits.map((hit) => valueOf(stream, hit));
  const partial = hits.filter(({ tap }) => tap.inputs !== undefined);
  const isUnrecorded = stream.notesOf('values-end').some(({ step }) => step < hits[0].step);
  const unrecorded: Problem = {
    code: 'past-value-budget',
    message:
      'The trace had stopped keeping values by then. If this value is an object, the slice does not cover its contents',
    place: { file: file.path, line, text: file.lines.textOf(line) },
    help: 'Run the program in place of `{ trace }`, or record with a larger `{ valueBudget }`.',
  };
  return {
    ...{ file, line, stream, test: test?.name, occurrence: number, occurrences: count, values },
    kind: 'value',
    expression: expressionOf({ file, expression }, hits),
    steps: hits.map(({ step }) => step),
    roots: [
      ...hits.flatMap((hit, i) => [
        ...originsOf(stream, hit),
        ...(values[i] ? contentsOf(stream.values, values[i]) : []),
      ]),
      ...(follows ? partial.map(({ step }) => stream.controlOf(step)) : []),
    ],
    warnings: isUnrecorded ? [unrecorded] : [],
  };
}
