// The criteria of a saved trace, which has no watches: they are found among the steps that the line made anyway.
import { WhysliceError, type Problem } from '../analysis/problem.ts';
import type { Origin, Span } from '../analysis/trace/format.ts';
import type { Located, SourceFile, Stream } from '../analysis/trace/trace.ts';
import type { Value } from '../analysis/trace/value-reader.ts';
import { unwrap } from '../instrument/ast.ts';
import { resolveCriterion, type Target } from '../instrument/criterion.ts';
import { parse } from '../instrument/parse.ts';
import { Scopes } from '../instrument/scopes.ts';
import type { Census } from './census.ts';
import { findOccurrence, type Criterion, type Finding, type Hit, type Tap } from './criterion.ts';
import { contentsOf } from './preview.ts';

/** `exact` is set if the one input is the whole of what was asked, and so has its value. */
type SavedTap = Tap & { span: Span; exact?: boolean };

const same = (a: Span | undefined, b: Span): boolean => a?.[0] === b[0] && a[1] === b[1];
const within = (inner: Span, outer: Span): boolean => outer[0] <= inner[0] && inner[1] <= outer[1];
const sizeOf = ({ site }: Located): number => site.span[1] - site.span[0];

function tapsFor(sites: Located[], target: Target): SavedTap[] {
  const node = unwrap(target.node);
  const span: Span = [node.start, node.type === 'Identifier' ? node.start + node.name.length : node.end];
  if (target.kind === 'write') {
    return sites
      .filter(({ site }) => site.kind !== 'call' && same(site.target, span))
      .map((located) => ({ located, span }));
  }
  if (target.kind === 'before')
    return sites.filter(({ site }) => same(site.span, span)).map((located) => ({ located, span }));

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

function read(stream: Stream, { tap, step }: Hit): { roots: Origin[]; value: Value | undefined } {
  const { inputs, exact } = tap as SavedTap;
  const all = stream.inputsOf(step);
  const roots = inputs === undefined ? [step] : inputs.map((i) => all[i]);
  const recorded = inputs === undefined || exact ? stream.values.valueOf(roots[0]) : undefined;
  // An object is wanted as it was at this line, not when it was last assigned.
  const value =
    recorded?.type === 'object' ? { ...recorded, time: Math.max(recorded.time, stream.values.timeOf(step)) } : recorded;
  return { roots: [...roots, ...(value ? contentsOf(stream.values, value) : [])], value };
}

export function findSaved(
  census: Census,
  file: SourceFile,
  { line, expression }: Criterion,
  wanted: number | undefined,
  follows: boolean,
): Finding {
  const place = { file: file.path, line, text: file.lines.textOf(line) };
  const parsed = parse(file.path, file.source.text);
  const targets = resolveCriterion(parsed, () => new Scopes(parsed), line, expression);
  const sites = census.trace.sitesOf(file);
  const taps = targets.some((target) => target.kind === 'before' && target.path)
    ? []
    : targets.flatMap((target) => tapsFor(sites, target));
  if (taps.length === 0) {
    const message =
      expression === undefined
        ? 'The trace has no step for this line'
        : `The trace has no step where this line touches \`${expression}\``;
    throw new WhysliceError({
      code: 'not-in-trace',
      message,
      place,
      help: 'Pick a line that uses it, or run the program in place of `--trace`.',
    });
  }
  const countsEachStep = expression !== undefined && targets[0].kind === 'write';
  const { stream, hits, number, count, test } = findOccurrence(
    census,
    { file, line, expression, taps, countsEachStep },
    wanted,
  );

  const readings = hits.map((hit) => read(stream, hit));
  const partial = hits.filter(({ tap }) => tap.inputs !== undefined);
  const warnings: Problem[] = [];
  if (stream.notesOf('values-end').some(({ step }) => step < hits[0].step)) {
    const message =
      'The trace had stopped keeping values by then. If this value is an object, the slice does not cover its contents';
    warnings.push({
      code: 'past-value-budget',
      message,
      place,
      help: 'Run the program in place of `--trace`, or record with a larger `--value-budget`.',
    });
  }
  return {
    file,
    line,
    expression: expression ?? hits.map(({ tap }) => file.quote((tap as SavedTap).span)).join(', '),
    stream,
    test: test?.name,
    occurrence: number,
    occurrences: count,
    steps: hits.map(({ step }) => step),
    roots: [
      ...readings.flatMap(({ roots }) => roots),
      ...(follows ? partial.map(({ step }) => stream.controlOf(step)) : []),
    ],
    values: readings.map(({ value }) => value),
    warnings,
  };
}
