// The decisions that stood between a test and a call of one of its spies. The run tells which names the spy went by,
// and the text tells where those are called.
import { groupBy } from '../../support/maps.ts';
import type { Origin, Span, StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import { definedName } from '../../trace/sites.ts';
import { contains } from '../../trace/spans.ts';
import type { MissedCalls } from '../../trace/test-notes.ts';
import type { Located, Stream } from '../../trace/trace.ts';

/** The last name in a piece of code, or in front of its `call`, `apply` or `bind`. */
function nameAt({ file }: Located, [start, end]: Span): string | undefined {
  const text = file.source.text.slice(Math.max(start, end - 100), end);
  return /([\w$#]+)(?:\.(?:call|apply|bind))?[!?]?$/.exec(text)?.[1];
}

/** Those that a site calls, or hands on. */
function namesUsedBy(located: Located): (string | undefined)[] {
  const { site } = located;
  if (site.kind === 'call') return site.target ? [nameAt(located, site.target)] : [];
  return site.kind === 'watch' ? [] : site.inputs.flat().map((span) => nameAt(located, span));
}

function indexUses({ trace }: Recording): Map<string | undefined, { located: Located }[]> {
  const sites = trace.sites.filter((each) => each !== undefined);
  const uses = sites.flatMap((located) => [...new Set(namesUsedBy(located))].map((name) => ({ name, located })));
  const byName = groupBy(uses, ({ name }) => name);
  byName.delete(undefined);
  return byName;
}

const SUBJECTS = /([\w$]+)(?:\)|\.(?:mock|should|call\w*|\w+Call|args)\b)/g;

/** What held the spy while the test ran, and what the assertion calls it. */
function namesOf(
  { trace }: Recording,
  stream: Stream,
  { spy, name, during }: MissedCalls,
  assertion: Origin,
): string[] {
  const value = stream.values.valueOf(spy);
  const names = new Set([name]);
  const visit = (step: StepId, id: number): void => {
    const located = trace.sites[id];
    if (located === undefined || !/^(write|element|parameter|argument|read)$/.test(located.site.kind)) return;
    const held = stream.values.valueOf(step);
    if (held?.type === 'object' && value?.type === 'object' && held.id === value.id)
      names.add(nameAt(located, located.site.target ?? located.site.span));
  };
  stream.forEachStep(visit, ...during);
  const asserting = trace.sites[stream.siteOf(stream.ownStep(assertion))];
  const [first] = asserting?.file.quote(asserting.site.statement).matchAll(SUBJECTS) ?? [];
  return [...names, first?.[1]].filter((each) => each !== undefined);
}

/** The sites that use the names, with the predicates that govern them and the uses of their functions, and so on upwards. */
function sitesAbove(recording: Recording, names: string[]): Set<Located> {
  const { sites } = recording.trace;
  const uses = recording.index(indexUses);
  const usesOf = (name: string | undefined): Located[] => (uses.get(name) ?? []).map(({ located }) => located);
  const seen = new Set(names.flatMap(usesOf));
  for (const { site, file } of seen) {
    const { guards, firstSite } = file.source;
    for (const index of guards[site.guard]) seen.add(sites[firstSite + index]!);
    const owner = site.owner === undefined ? undefined : sites[firstSite + site.owner];
    if (owner === undefined || seen.has(owner)) continue;
    seen.add(owner);
    for (const caller of usesOf(/[\w$#]+$/.exec(definedName(owner.site))?.[0])) seen.add(caller);
  }
  return seen;
}

/** The callee, or the listeners that it runs, may have been picked by a wrong key. */
const picksCallee = ({ site, file }: Located): boolean =>
  site.target !== undefined && /(\]|\.emit|\.dispatchEvent)$/.test(file.source.text.slice(...site.target));

/** The calls that hand one of these functions on, as to a timer. Their other arguments say when it is to run. */
function handingOn({ trace }: Recording, above: Set<Located>): Set<Located> {
  const handed = [...above].filter(({ site }) => site.kind === 'argument' || site.kind === 'function');
  return new Set(
    handed.flatMap(({ site, file }) => {
      const around = trace.sitesOf(file).filter((each) => each.site.kind === 'call' && each.site.owner === site.owner);
      return around.find((each) => contains(each.site.span, site.span)) ?? [];
    }),
  );
}

export interface Hindrances {
  /** The predicates that govern a call of the spy. If none ran, the text does not show why a call is missing. */
  guards: StepId[];
  /** The calls that could have led to one by way of other code, with what that code took from their arguments. */
  relays: StepId[];
}

export function hindrancesOf(recording: Recording, stream: Stream, missed: MissedCalls, assertion: Origin): Hindrances {
  const above = sitesAbove(recording, namesOf(recording, stream, missed, assertion));
  const handing = handingOn(recording, above);
  const guards: StepId[] = [];
  const relays = new Set<StepId>();
  const visit = (step: StepId, id: number): void => {
    const located = recording.trace.sites[id];
    if (located === undefined) {
      if (relays.has(stream.controlOf(step))) relays.add(step);
    } else if (located.site.kind === 'predicate') {
      if (above.has(located)) guards.push(step);
    } else if (located.site.kind === 'call' && (handing.has(located) || picksCallee(located))) relays.add(step);
  };
  stream.forEachStep(visit, ...missed.during);
  return { guards, relays: [...relays] };
}
