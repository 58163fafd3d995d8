// The criterion of an error that an operator or a bare name raised. No step stands for that, so this works out the one
// that would have come next: its site from the error's position, and its parents from the steps before.
import type { Problem } from '../../support/problem.ts';
import type { Origin, Site, Span, StepId } from '../../trace/format.ts';
import { framesOf } from '../../trace/frames.ts';
import { keepingAt } from '../../trace/missing.ts';
import type { FaultNote, Note } from '../../trace/notes.ts';
import { preview } from '../../trace/preview.ts';
import type { Recording } from '../../trace/recording.ts';
import { isDefinition } from '../../trace/sites.ts';
import { contains, isSameSpan } from '../../trace/spans.ts';
import type { Located, Stream } from '../../trace/trace.ts';
import type { Finding } from './criterion.ts';

/** A stack may overflow anywhere, and a property of `undefined` has a step of its own. */
const OF_THE_ENGINE = /^(Reference|Type|Range)Error\b(?!.*(call stack|properties of))/;
/** An error that the program made has the position of its constructor. */
const MAKES_ERROR = /^(new\b|\w*Error\s*\()/;

const TOP_FRAME = /\n +at (?:.*? \()?(.+?)(?::(\d+):(\d+))?\)?$/m;

type Position = NonNullable<FaultNote['at']>;

const asRun = (located: Located): Located => located.asRun ?? located;
const lengthOf = ([start, end]: Span): number => end - start;

/** Nothing if the stack starts in a built-in, or in a file that is not traced. */
function topOf({ trace }: Recording, stack: string): Position | undefined {
  const [, path = '', line, column] = TOP_FRAME.exec(stack) ?? [];
  const file = trace.files
    .filter(
      (each) =>
        `/${path}`.endsWith(`/${each.path}`) && path.includes('node_modules') === each.path.includes('node_modules'),
    )
    .sort((a, b) => b.path.length - a.path.length)
    .at(0);
  const first = file && trace.sites[file.source.firstSite];
  return first?.asRun === undefined && line !== undefined ? file && [file.source.firstSite, +line, +column] : undefined;
}

/** The site that was being evaluated. For some operators, V8 gives only the start of their statement. */
function siteAt({ trace }: Recording, [firstSite, line, column]: Position): Located | undefined {
  const first = trace.sites[firstSite];
  if (first === undefined) return undefined;
  const { source, lines } = asRun(first).file;
  const offset = lines.startOf(line) + column - 1;
  if (MAKES_ERROR.test(source.text.slice(offset, offset + 40))) return undefined;
  const least = (sites: Site[], spanOf: (site: Site) => Span): Site | undefined =>
    sites
      .filter((site) => contains(spanOf(site), [offset, offset + 1]))
      .sort((a, b) => lengthOf(spanOf(a)) - lengthOf(spanOf(b)))[0];
  const evaluated = source.sites.filter((site) => !isDefinition(site));
  const statement = least(evaluated, (site) => site.statement)?.statement;
  const own = evaluated.filter((site) => isSameSpan(statement, site.statement));
  const site = least(own, ({ span }) => span) ?? own.at(-1);
  return site && trace.sites[firstSite + source.sites.indexOf(site)];
}

/** Mocha drops Node's own frames, so that an error of Node's seems to come from the call. */
function isInFailedCall({ trace }: Recording, stream: Stream, { standIn }: FaultNote, next: Located): boolean {
  const failed = standIn > 0 ? trace.sites[stream.siteOf(stream.ownStep(standIn))] : undefined;
  if (failed === undefined) return false;
  const { site, file } = asRun(failed);
  return (
    site.kind === 'call' && file === next.file && site.owner === next.site.owner && contains(site.span, next.site.span)
  );
}

/** The steps before a fault, as the code that failed sees them. */
class Past {
  readonly #recording: Recording;
  readonly #stream: Stream;
  readonly #next: Located;
  readonly #after: StepId;
  /** By site, its latest step. In the function that failed, only the steps of the call that failed count. */
  readonly #latest = new Map<number, StepId>();
  /** For each call of that function's, the last step before it went on, which has the result. */
  readonly #results = new Map<number, StepId>();
  /** The last step of the call that failed; 0 if it has made none. */
  readonly #reached: StepId;
  /** The step that made the function run. */
  readonly #entry: Origin;

  constructor(recording: Recording, stream: Stream, next: Located, { after, entry }: FaultNote) {
    [this.#recording, this.#stream, this.#next, this.#after] = [recording, stream, next, after];
    const calls = framesOf(recording).callsIn(stream);
    let [last, lastInside] = [0, 0];
    this.#forEachStep((step, id) => {
      if (recording.trace.sites[id] !== undefined) last = step;
      if (this.#isInside(id)) lastInside = step;
    });
    const isEntering = last === after && last === entry;
    const running = [...calls.stackAt(last)].slice(this.#kindOf(last) === 'return' ? 1 : 0);
    // A `finally` block of a caller may have run since.
    this.#reached = isEntering ? 0 : (running.find((step) => this.#isInside(stream.siteOf(step))) ?? lastInside);
    const frame = this.#reached && calls.frameOf(this.#reached);
    this.#entry = next.site.owner === undefined ? 0 : frame === 0 ? entry : calls.entry[frame];
    let calling = 0;
    this.#forEachStep((step, id) => {
      if (!this.#isInside(id)) this.#latest.set(id, step);
      else if (this.#reached !== 0 && calls.frameOf(step) === frame) {
        this.#latest.set(id, step);
        calling = this.#kindOf(step) === 'call' ? id : 0;
      }
      if (calling !== 0) this.#results.set(calling, step);
    });
  }

  #forEachStep(visit: (step: StepId, site: number) => void): void {
    this.#stream.forEachStep(visit, 0, this.#stream.endOf(this.#after));
  }

  #kindOf(step: StepId): Site['kind'] | undefined {
    return this.#recording.trace.sites[this.#stream.siteOf(step)]?.site.kind;
  }

  #isInside(id: number): boolean {
    const located = this.#recording.trace.sites[id];
    return (
      located?.site.owner === this.#next.site.owner && located !== undefined && asRun(located).file === this.#next.file
    );
  }

  #lastOf(sites: number[]): StepId {
    return sites.reduce((last, id) => Math.max(last, this.#latest.get(id) ?? 0), 0);
  }

  /** 0 at the top level. */
  get call(): StepId {
    return this.#stream.ownStep(this.#entry);
  }

  get control(): Origin {
    const { site, file } = this.#next;
    return this.#lastOf(file.source.guards[site.guard].map((index) => file.source.firstSite + index)) || this.#entry;
  }

  /** Nothing if the name is not that of a variable which steps write. */
  #writeOf(name: string): StepId | undefined {
    const { scopes, variables, sites } = this.#recording.facts.scopes();
    for (let id = sites[this.#next.id]?.scope; id !== undefined; id = scopes[id].parent) {
      const { writers } = scopes[id].variables.map((each) => variables[each]).find((each) => each.name === name) ?? {};
      if (writers === undefined) continue;
      // The last write of all may be to the variable of another closure.
      const known = framesOf(this.#recording).variablesAt({ stream: this.#stream, step: this.#reached }, this.#after);
      return known.find(({ step }) => writers.includes(this.#stream.siteOf(step)))?.step ?? this.#lastOf(writers);
    }
    return undefined;
  }

  /** The step that made an operand. It is 0 if none has yet, and nothing if the trace does not tell. */
  originOf(span: Span): StepId | undefined {
    const { source } = this.#next.file;
    const index = source.sites.findIndex(
      (site) =>
        (site !== this.#next.site || site.kind === 'read') && site.kind !== 'argument' && isSameSpan(site.span, span),
    );
    const id = source.firstSite + index;
    const made = index < 0 ? undefined : (this.#results.get(id) ?? this.#latest.get(id) ?? 0);
    return made || (this.#writeOf(source.text.slice(...span)) ?? made);
  }
}

/**
 * What else an error's origin depends on, once it has been awaited, or caught and thrown again. The steps on that way
 * lead to the stand-in too, so each is replaced by its line and its other parents.
 */
function wayOf(
  { trace }: Recording,
  stream: Stream,
  { after, standIn }: FaultNote,
  origin: Origin,
  { file }: Located,
): { roots: Origin[]; lines: number[] } {
  const parentsOf = (step: StepId): Origin[] => [stream.controlOf(step), ...stream.inputsOf(step)];
  const onWay = new Set<StepId>();
  const leadsThere = (parent: Origin): boolean => parent !== 0 && (parent === standIn || onWay.has(Math.abs(parent)));
  if (stream.holds(Math.abs(origin)))
    stream.forEachStep(
      (step) => parentsOf(step).some(leadsThere) && onWay.add(step),
      after,
      stream.endOf(Math.abs(origin)),
    );
  const [roots, lines] = [[], []] as number[][];
  const reached = new Set([origin]);
  for (const each of reached) {
    if (each === standIn) continue;
    const step = Math.abs(each);
    const located = trace.sites[stream.siteOf(step)];
    // A finding can name lines of its own file only.
    if (!onWay.has(step) || (located?.file ?? file) !== file) roots.push(each);
    else {
      lines.push(...(located?.site.lines ?? []));
      for (const parent of parentsOf(step)) reached.add(parent);
    }
  }
  return { roots, lines };
}

/** `report` is the note of an uncaught error or a failure, and `origin` what that blames. Nothing if a step raised it. */
export function findFault(
  recording: Recording,
  stream: Stream,
  report: Note,
  origin: Origin,
  error: string,
): Finding | undefined {
  const earlier = stream.notes.slice(0, stream.notes.indexOf(report));
  const note = earlier.findLast(({ type }) => type === 'fault' || type === 'failure' || type === 'uncaught');
  if (note?.type !== 'fault' || !OF_THE_ENGINE.test(error)) return undefined;
  const at = note.at ?? (report.type === 'failure' ? topOf(recording, report.stack) : undefined);
  const located = at && siteAt(recording, at);
  if (at === undefined || located === undefined) return undefined;

  const next = asRun(located);
  if (!error.startsWith('Reference') && isInFailedCall(recording, stream, note, next)) return undefined;
  const past = new Past(recording, stream, next, note);
  const { site, file } = located;
  const line = file === next.file ? at[1] : site.lines[0];
  // An assignment to a constant fails for what its target is.
  const spans = [
    ...next.site.inputs.flat(),
    ...(next.site.kind === 'write' && next.site.target && /constant/.test(error) ? [next.site.target] : []),
  ];
  const origins = spans.map((span) => past.originOf(span));
  const way = wayOf(recording, stream, note, origin, located);

  const warnings: Problem[] = [];
  const place = { file: file.path, line, text: file.lines.textOf(line) };
  const unknown = spans
    .filter((span, i) => origins[i] === undefined && !spans.some((outer, j) => origins[j] && contains(outer, span)))
    .map((span) => next.file.quote(span))
    .find((text) => !error.includes(text));
  if (!keepingAt(stream, note.after).isKept && origins.includes(0)) {
    const message = 'The run had stopped keeping values by then, so the causes of an operand may be missing';
    warnings.push({ code: 'past-value-budget', message, place, help: 'Raise `{ valueBudget }`.' });
  } else if (unknown !== undefined) {
    const message = `No step tells where \`${unknown}\` came from here, so its causes may be missing`;
    warnings.push({ code: 'not-in-trace', message, place, help: 'Ask about it with `{ at }`.' });
  }
  const operands = spans.flatMap((span, i) => {
    const value = stream.values.valueOf(origins[i] ?? 0);
    if (value === undefined || spans.some((outer) => outer !== span && contains(outer, span))) return [];
    return `${next.file.quote(span)} is ${preview(stream.values, stream.values.asOf(value, note.after))}`;
  });
  return {
    kind: 'error',
    file,
    line,
    expression: file.quote(site.span),
    stream,
    occurrence: 1,
    occurrences: 1,
    // The call that failed with it is the nearest step that there is.
    steps: past.call === 0 ? [] : [past.call],
    roots: [...origins, past.control, ...way.roots].filter((root): root is Origin => Boolean(root)),
    lines: [...site.lines, ...way.lines],
    values: [],
    error,
    isRaised: true,
    fault: { site: located.id, operands, after: note.after },
    warnings,
  };
}
