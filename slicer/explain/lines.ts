// From the steps of a slice to the user's lines.
import { fileOnDisk } from '../../support/file-kinds.ts';
import { getOrInsert } from '../../support/maps.ts';
import { APPROXIMATE_INPUTS, Boundary, FIRST_SITE, type SiteKind, type StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import { isOptionalParameter, isPredicate, startsIteration } from '../../trace/sites.ts';
import type { Located, SourceFile, Stream } from '../../trace/trace.ts';
import type { Closure } from '../closure/backward.ts';
import type { Finding } from '../criteria/criterion.ts';
import type { Approximation, ExplainedLine, SliceLine } from '../result.ts';
import { describeStep } from './describe.ts';

/** A site of the slice. */
export interface Contribution {
  located: Located;
  stream: Stream;
  count: number;
  last: StepId;
  /** For a predicate that is in the slice for its other outcome: what that could have written. */
  couldWrite?: string;
}

/** Of the sites on a line, the first kind here says best what the line did. */
const TELLING: SiteKind[] = [
  'write',
  'return',
  'throw',
  'yield',
  'predicate',
  'element',
  'catch',
  'argument',
  'call',
  'parameter',
  'read',
  'value',
  'jump',
  'watch',
];

/** That a function was passed says less than the call that it was passed to. */
const rankOf = ({ located: { site } }: Contribution): number =>
  TELLING.indexOf(site.kind === 'argument' && site.name === 'function' ? 'value' : site.kind);

export const byTelling = (a: Contribution, b: Contribution): number => rankOf(a) - rankOf(b) || b.last - a.last;

export const byPlace = (a: SliceLine, b: SliceLine): number =>
  a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1;

const isCompiledComponent = ({ file }: Located): boolean => fileOnDisk(file.path) !== file.path;

/** The site to quote a call from. A component's compiler adds calls that its source has no text for. */
export const asWritten = (located: Located): Located =>
  located.asRun !== undefined && isCompiledComponent(located.asRun) ? located.asRun : located;

/** Of an Approximate step. */
export const boundaryAt = (stream: Stream, step: StepId): number =>
  Math.max(stream.endOf(step) - stream.firstInput(step) - APPROXIMATE_INPUTS, 0);

/** `guesses` are the Approximate steps of each closure, but for those whose other end is known. */
export function contributionsOf(
  { trace }: Recording,
  closures: Closure[],
): { sites: Contribution[]; approximate: Approximation[]; guesses: Map<Closure, StepId[]> } {
  const guesses = new Map<Closure, StepId[]>();
  const sites: Contribution[] = [];
  const guessed = new Set<Located | undefined>();
  const matched = new Set<Located | undefined>();
  for (const closure of closures) {
    const { stream } = closure;
    const { counts, last, approximate } = closure.tally;
    const unsettled = approximate.filter((step) => !closure.linked.links.isSettled(stream, step));
    guesses.set(
      closure,
      unsettled.sort((a, b) => a - b),
    );
    for (const step of unsettled) {
      const located = trace.sites[stream.siteOf(stream.ownStep(step))];
      guessed.add(located);
      if (boundaryAt(stream, step) === Boundary.Store) matched.add(located);
    }
    counts.forEach(
      (count, id) =>
        count > 0 &&
        id >= FIRST_SITE &&
        !trace.sites[id]!.site.isMadeUp &&
        sites.push({
          located: trace.sites[id]!,
          stream,
          count,
          last: last[id],
          couldWrite: closure.couldWrite.get(id),
        }),
    );
  }
  const named = new Map<string, Approximation>();
  for (const located of guessed) {
    if (located === undefined || (located.site.isMadeUp && isCompiledComponent(located))) continue;
    const { site, file } = asWritten(located);
    const name = (site.kind === 'call' && site.name) || file.quote(site.target ?? site.span);
    const entry = { file: located.file.path, line: located.site.lines[0], name };
    const key = JSON.stringify(entry);
    named.set(key, { ...(named.get(key) ?? entry), ...(matched.has(located) && { matchedByValue: true }) });
  }
  return { sites, approximate: [...named.values()].sort(byPlace), guesses };
}

export function countExecutedLines(recording: Recording): number {
  const count = (file: SourceFile): number =>
    new Set(recording.trace.sitesOf(file).flatMap(({ id, site }) => (recording.countOf(id) > 0 ? site.lines : [])))
      .size;
  return recording.trace.files.reduce((total, file) => total + count(file), 0);
}

/** Each line of the slice, with the sites that evaluate something on it. */
export function groupByLine(sites: Contribution[], findings: Finding[]): [SourceFile, number, Contribution[]][] {
  const groups = new Map<string, [SourceFile, number, Contribution[]]>();
  const group = (file: SourceFile, line: number): Contribution[] => {
    const key = `${line}:${file.path}`;
    return getOrInsert(groups, key, (): [SourceFile, number, Contribution[]] => [file, line, []])[2];
  };
  for (const { file, line, lines = [] } of findings) for (const each of [line, ...lines]) group(file, each);
  // A plain parameter has a step only while values are kept, so it explains its line but does not put it in the slice.
  const isOptional = ({ located }: Contribution): boolean => isOptionalParameter(located.site);
  for (const each of sites) {
    if (!isOptional(each)) for (const line of each.located.site.lines) group(each.located.file, line).push(each);
  }
  for (const each of sites.filter(isOptional))
    groups.get(`${each.located.site.lines[0]}:${each.located.file.path}`)?.[2].push(each);
  return [...groups.values()].sort(([a, line], [b, other]) =>
    byPlace({ file: a.path, line }, { file: b.path, line: other }),
  );
}

const describeSkipping = ({ located, couldWrite }: Contribution): string =>
  `${located.site.kind === 'call' ? 'cancels code that ' : ''}could have written ${couldWrite}`;

export function explainLine(
  recording: Recording,
  file: SourceFile,
  line: number,
  sites: Contribution[],
  asked: string | undefined,
): ExplainedLine {
  const reported = sites.filter(({ located }) => located.site.lines[0] === line);
  // A one-line callback shares its line with the code around it, which says more.
  const outermost = Math.min(...reported.map(({ located }) => located.site.owner ?? -1));
  const own = reported.filter(({ located }) => (located.site.owner ?? -1) === outermost);
  own.sort(byTelling);
  // `if (c) x = 1` is there for both its halves.
  const test = own.find(({ located }) => isPredicate(located.site, 'if'));
  const skipping = own.find(({ couldWrite }) => couldWrite !== undefined);
  const told = [...new Set([test ?? skipping, own.at(0)])].filter((each) => each !== undefined);
  const main = told.at(0);
  const kind = main?.located.site.kind;
  const passesOn = kind === 'argument' || (kind === 'call' && !startsIteration(main!.located.site));
  const anchor = main ?? sites.at(0);
  return {
    file: file.path,
    line,
    text: file.lines.textOf(line),
    reason:
      asked !== undefined
        ? 'asked'
        : skipping !== undefined
          ? 'skipped'
          : kind === 'predicate' || kind === 'catch' || kind === 'throw'
            ? 'control'
            : passesOn
              ? 'call'
              : 'data',
    detail:
      asked ??
      told
        .map(({ located, stream, last }) => describeStep(located, stream, last))
        .toSpliced(0, 0, skipping ? describeSkipping(skipping) : '')
        .filter(Boolean)
        .join('; '),
    relevant: main?.count ?? 1,
    executions: main ? recording.counts.get(main.stream)!.counts[main.located.id] : 1,
    function: anchor && file.functionOf(anchor.located.site),
  };
}
