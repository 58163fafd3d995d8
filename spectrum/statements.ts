// The statements that are ranked, as the user wrote them.
import { LineIndex } from '../support/line-index.ts';
import { getOrInsert, groupBy } from '../support/maps.ts';
import type { CountedSource } from '../trace/counters.ts';
import type { Span } from '../trace/format.ts';
import { Originals, type Text } from '../trace/source-maps/originals.ts';
import { isSameSpan } from '../trace/spans.ts';

export interface Statement {
  /** Its place among all statements. */
  index: number;
  file: Text;
  span: Span;
  line: number;
  column: number;
  endLine: number;
  /** Nothing at the top level. */
  function?: { name: string; line: number; column: number };
}

export interface StatementPredicate {
  statement: Statement;
  /** Counts its true outcomes, and the next counter its false ones. */
  counter: number;
  text: string;
}

/** A statement or a function of a file that ran. */
interface Region {
  span: Span;
  statement?: Statement;
  outer?: Region;
}

/** Whether a file that a built one came from is to be ranked. */
type SourceFilter = (original: string, built: string) => boolean;

function nest(regions: Region[]): Region[] {
  // An arrow's body may be a function, with the same span.
  regions.sort((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1]);
  regions.forEach((region, i) => {
    let outer: Region | undefined = regions[i - 1];
    while (outer !== undefined && outer.span[1] <= region.span[0]) outer = outer.outer;
    region.outer = outer;
  });
  return regions;
}

export class Statements {
  readonly all: Statement[] = [];
  readonly predicates: StatementPredicate[] = [];
  readonly byCounter: (Statement | undefined)[] = [];
  /** By the counters of both their outcomes. */
  readonly predicateByCounter = new Map<number, StatementPredicate>();
  readonly #regions = new Map<string, Region[]>();
  readonly #byPlace = new Map<string, Statement>();
  #byFile = new Map<string, Statement[]>();

  static ofRun(cwd: string, sources: CountedSource[], isSource: SourceFilter): Statements {
    const statements = new Statements();
    for (const source of sources) statements.#add(source, Originals.of(cwd, source), isSource);
    return statements.#indexed();
  }

  /** From another tool. An index into the list serves as a counter. */
  static ofList(list: (Omit<Statement, 'index'> | undefined)[]): Statements {
    const statements = new Statements();
    for (const each of list)
      statements.byCounter.push(each && statements.#intern(`${each.line}:${each.column}:${each.file.path}`, each));
    return statements.#indexed();
  }

  #indexed(): this {
    this.#byFile = groupBy(this.all, ({ file }) => file.path);
    return this;
  }

  #intern(key: string, statement: Omit<Statement, 'index'>): Statement {
    return getOrInsert(this.#byPlace, key, () => this.all[this.all.push({ index: this.all.length, ...statement }) - 1]);
  }

  #add(source: CountedSource, originals: Originals | undefined, isSource: SourceFilter): void {
    const own = { path: source.path, text: source.text, lines: new LineIndex(source.text) };
    const originalOf = (span: Span): ReturnType<Originals['spanOf']> => {
      const found = originals ? originals.spanOf(span) : { file: own, span };
      return found && (found.file === own || isSource(found.file.path, source.path)) ? found : undefined;
    };
    const startOf = ({ file, span }: { file: Text; span: Span }): { line: number; column: number } => ({
      line: file.lines.lineOf(span[0]),
      column: file.lines.columnOf(span[0]),
    });
    const functions = source.functions.map(({ name, span }) => {
      const found = originalOf(span);
      return found && { name, ...startOf(found) };
    });

    const statements = source.statements.map(({ span, counter, owner }) => {
      const found = originalOf(span);
      if (found === undefined) return undefined;
      // A compiler may make several statements of one, and a file may be built more than once.
      const endLine = found.file.lines.lineOf(found.span[1]);
      const statement = { ...found, ...startOf(found), endLine, function: functions[owner!] };
      return (this.byCounter[counter] = this.#intern(`${found.span[0]}:${found.file.path}`, statement));
    });
    for (const { span, counter, statement: index } of source.predicates) {
      const [statement, found] = [statements[index], originalOf(span)];
      const text = found?.file.text.slice(...found.span).replace(/\s+/g, ' ');
      if (statement === undefined || text === undefined) continue;
      const predicate = { statement, counter, text };
      this.predicates.push(predicate);
      this.predicateByCounter.set(counter, predicate).set(counter + 1, predicate);
    }
    const regions = source.statements.map(({ span }, i) => ({ span, statement: statements[i] }));
    this.#regions.set(source.path, nest([...regions, ...source.functions.map(({ span }) => ({ span }))]));
  }

  hasFile(path: string): boolean {
    return this.#byFile.has(path);
  }

  /** The innermost statement around a span of a file as it ran. Nothing for a function's head. */
  around(path: string, [start, end]: Span): Statement | undefined {
    const regions = this.#regions.get(path) ?? [];
    let [low, high] = [0, regions.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (regions[middle].span[0] <= start) low = middle + 1;
      else high = middle;
    }
    let region: Region | undefined = regions[low - 1];
    // A function as a value belongs to the statement that makes it.
    const isMade = ({ span, statement }: Region): boolean => !statement && isSameSpan(span, [start, end]);
    while (region !== undefined && (region.span[1] < end || isMade(region))) region = region.outer;
    return region?.statement;
  }

  /** The statement at a place in a source. A runner's own compiler may have moved the column to the right. */
  at(path: string, line: number, column = 1): Statement | undefined {
    const spanning = (this.#byFile.get(path) ?? []).filter((each) => each.line <= line && line <= each.endLine);
    const holds = ({ file, span }: Statement): boolean => file.lines.startOf(line) + column - 1 < span[1];
    const before = spanning.filter((each) => each.line === line && each.column <= column);
    return before.findLast(holds) ?? before.at(-1) ?? spanning.find((each) => each.line === line) ?? spanning.at(-1);
  }
}
