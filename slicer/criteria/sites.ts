// Finds a value among the steps that its line has made anyway, so it can be asked for after the run, with no watch.
// Operators and variables make no steps. Their origins are inputs of the next step that takes the result, so in
// `total = price * 2 + tax` the write to `total` answers for `price * 2` with one of its two inputs.
import type { Spot } from '../../trace/facts.ts';
import { ObjectKind, Synthetic, type Origin, type Site, type Span } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import { isDefinition, isOptionalParameter, isPredicate, startsIteration } from '../../trace/sites.ts';
import { contains, isSameSpan } from '../../trace/spans.ts';
import type { Located, SourceFile, Stream } from '../../trace/trace.ts';
import type { Value } from '../../trace/value-reader.ts';
import type { CriterionSite, Hit, ResolvedCriterion } from './criterion.ts';

const sizeOf = ({ site }: Located): number => site.span[1] - site.span[0];
const textOf = ({ source }: SourceFile, span: Span): string => source.text.slice(...span);

/** The check of an object pattern has a step only if it throws. */
const isPatternCheck = (site: Site): boolean => site.kind === 'value' && site.quote !== undefined;

/** Whether the value that a site's steps record is that of the span. */
export function recordsValue({ site, file }: Located, span: Span): boolean {
  if (site.kind === 'write' && site.target !== undefined && site.target[1] < span[0] && site.span[1] === span[1])
    return /^(:[^=]*|\s*)=\s*$/.test(textOf(file, [site.target[1], span[0]]));
  if (!isSameSpan(site.operand ?? site.span, span)) return false;
  if (site.kind === 'yield' || site.kind === 'write') return site.operand !== undefined;
  if (site.kind === 'value') return !textOf(file, span).startsWith('import(');
  return /^(argument|element|predicate|return|throw)$/.test(site.kind) && !isPredicate(site, 'default');
}

/** Whether a site is a part of the span's evaluation, and not what takes its result. */
const isPartOf = ({ site }: Located, span: Span): boolean =>
  contains(span, site.span) &&
  (!isSameSpan(site.span, span) || (/^(read|write|call|yield)$/.test(site.kind) && !startsIteration(site)));

/** Whether a branch inside the span can skip a site, as `a?.b` can skip its read. */
const canBeSkipped = ({ site, file: { source } }: Located, span: Span): boolean =>
  source.guards[site.guard].some(
    (index) => isPredicate(source.sites[index], '?.', '&&', '||', '??') && contains(span, source.sites[index].span),
  );

const inputsIn = ({ site }: Located, span: Span): number[] =>
  site.inputs.flatMap((spans, i) => (spans.some((each) => contains(span, each)) ? i : []));

/** Whether an input joins an origin in the span with another. A variable that is used twice has one origin. */
const isMixed = ({ site, file }: Located, span: Span): boolean =>
  site.inputs.some((spans) => {
    const inside = spans.filter((each) => contains(span, each)).map((each) => textOf(file, each));
    return inside.length > 0 && spans.some((each) => !inside.includes(textOf(file, each)));
  });

/** The line of a parameter that has no step of its own in a slice belongs to each use of it. */
function parameterLine(sites: Located[], user: Located, used: Span): number[] {
  const { file } = user;
  const name = textOf(file, used);
  const isInScope = ({ owner }: Site): boolean => owner !== undefined && contains(file.source.sites[owner].span, used);
  const declared = sites.filter(
    ({ site }) =>
      /^(write|parameter)$/.test(site.kind) && isInScope(site) && textOf(file, site.target ?? site.span) === name,
  );
  const parameter = declared.findLast(({ site }) => isOptionalParameter(site));
  if (parameter === undefined) return [];
  // Such a parameter is never written, so a write to its name is to a variable that may hide it.
  const [line] = parameter.site.lines;
  return parameter === declared.at(-1) || user.site.lines.includes(line) ? [line] : [];
}

/** Of a user's lines, those that the span has brought to it. */
function linesOf(sites: Located[], user: Located, span: Span, isWhole: boolean): number[] {
  const { site, file } = user;
  const [first, last] = span.map((offset) => file.lines.lineOf(offset));
  const used = site.inputs.flat().filter((each) => contains(span, each));
  // What follows the span may be all that the user evaluates on its last line.
  const hasLast =
    isWhole ||
    used.some(([start]) => file.lines.lineOf(start) === last) ||
    sites.some((each) => isSameSpan(each.site.span, span) && each.site.lines[0] === last);
  return [
    ...site.lines.filter((line) => line >= first && line < last + Number(hasLast)),
    ...used.flatMap((each) => parameterLine(sites, user, each)),
  ];
}

function asOperand(recording: Recording, sites: Located[], located: Located, span: Span): CriterionSite {
  const { id, site, file } = located;
  const inputs = inputsIn(located, span);
  const isWhole = recordsValue(located, span);
  const lines = linesOf(sites, located, span, isWhole);
  const isAll =
    site.kind !== 'write' && inputs.length === site.inputs.length && site.lines.every((line) => lines.includes(line));
  if (isWhole && (isAll || site.kind === 'predicate')) return { located, span, lines, value: 'step' };

  const next = sites.find(
    (each) =>
      each.id < id &&
      each.site.span[0] >= span[1] &&
      each.site.owner === site.owner &&
      isSameSpan(each.site.statement, site.statement) &&
      !isDefinition(each.site),
  );
  // The origin of `i++` is the write, whose value is the new one.
  const input = /(\+\+|--)$/.test(textOf(file, span))
    ? undefined
    : inputs.findLast((i) => site.inputs[i].some((each) => isSameSpan(each, span)));
  const wasLeft = next !== undefined && recording.countOf(next.id) > recording.countOf(id);
  return {
    located,
    span,
    lines,
    inputs,
    value: isWhole ? 'step' : input,
    read: sites.find((each) => each.site.kind === 'read' && isSameSpan(each.site.span, span))?.id,
    next: next?.id,
    // The test of a `for-in` has a step for each key.
    isApproximate: wasLeft || isMixed(located, span) || isPredicate(site, 'for-in'),
  };
}

function siteOfValue(recording: Recording, sites: Located[], span: Span): CriterionSite | undefined {
  // Sites are in the order of evaluation, so the first user is the nearest.
  const users = sites.filter(
    (each) =>
      !isPatternCheck(each.site) &&
      (recordsValue(each, span) || (inputsIn(each, span).length > 0 && !isPartOf(each, span))),
  );
  const certain = users.filter((each) => !canBeSkipped(each, span));
  const user = certain.find((each) => !isMixed(each, span)) ?? certain.at(0) ?? users.at(0);
  if (user !== undefined) return asOperand(recording, sites, user, span);

  // It is a constant, or nothing takes its result.
  const around = sites.filter(({ site }) => contains(site.span, span) && !isPatternCheck(site));
  const located = around.sort((a, b) => sizeOf(a) - sizeOf(b)).find(({ site }) => !isDefinition(site));
  if (located === undefined) return undefined;
  if (!isSameSpan(located.site.span, span)) return asOperand(recording, sites, located, span);
  return { located, span, value: 'step', isApproximate: located.site.kind === 'call' };
}

/** The sites whose steps answer for a spot. */
export function sitesAt(recording: Recording, file: SourceFile, { span, kind }: Spot): CriterionSite[] {
  const sites = recording.trace.sitesOf(file).filter(({ site }) => site.kind !== 'watch' && !site.isMadeUp);
  if (kind === 'value') return [siteOfValue(recording, sites, span) ?? []].flat();
  return sites
    .filter(({ site }) => site.kind !== 'call' && isSameSpan(kind === 'write' ? site.target : site.span, span))
    .map((located) => ({ located, span, value: 'step' }));
}

function valueOfInput(stream: Stream, origin: Origin, spans: Span[]): Value | undefined {
  const own = stream.values.valueOf(origin);
  // The origins of `a.b` may have been joined, and the latest of them is the read.
  const isJoined = own === undefined && origin > 0 && stream.siteOf(origin) === Synthetic.Join && spans.length > 1;
  return isJoined ? stream.values.valueOf(Math.max(...stream.inputsOf(origin))) : own;
}

/** Nothing if it was not recorded. */
export function valueOf(stream: Stream, { via, step, time }: Hit): Value | undefined {
  const log = stream.values;
  if (via.value === undefined) return undefined;
  if (via.value === 'step') return log.valueOf(step);
  const recorded = valueOfInput(stream, stream.inputsOf(step)[via.value], via.located.site.inputs[via.value]);
  if (recorded?.type !== 'object') return recorded;
  // An object is wanted as it was at this line. The log may first see one when its constructor has returned.
  const value = { ...recorded, time: log.timeOf(time) };
  const { kind, label } = log.typeOf(value);
  return kind === ObjectKind.Opaque && label === '' ? undefined : value;
}

export const expressionOf = ({ file, expression }: ResolvedCriterion, hits: Hit[]): string =>
  expression ?? hits.map(({ via }) => file.quote(via.span)).join(', ');
