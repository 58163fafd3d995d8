// Finds the code that a reason names, in the source as the user wrote it.
import type { Statement } from '../spectrum/statements.ts';
import { getOrInsert } from '../support/maps.ts';
import type { CountedSource } from '../trace/counters.ts';
import { Originals } from '../trace/source-maps/originals.ts';
import { contains } from '../trace/spans.ts';
import type { Citation } from './evidence.ts';
import type { Cited } from './result.ts';

export function citedIn(
  cwd: string,
  counted: CountedSource[],
): (citation: Citation, within: Statement) => Cited | undefined {
  const sources = new Map(counted.map((source) => [source.path, source]));
  const conditions = new Map(
    counted.flatMap(({ path, predicates }) =>
      predicates.map(({ counter, span }) => [counter, { path, span }] as const),
    ),
  );
  const maps = new Map<CountedSource, { originals?: Originals }>();
  return (citation, within) => {
    const { file, span: whole } = within;
    if ('line' in citation) {
      const { line, column } = citation;
      return line > within.line && line <= within.endLine
        ? { line, column, endLine: line, endColumn: column }
        : undefined;
    }
    const asRun = 'counter' in citation ? conditions.get(citation.counter) : citation;
    const source = asRun && sources.get(asRun.path);
    if (asRun === undefined || source === undefined) return undefined;
    const { originals } = getOrInsert(maps, source, () => ({ originals: Originals.of(cwd, source) }));
    const span = originals ? originals.spanOf(asRun.span)?.span : asRun.span;
    // A coarse source map may put it outside its statement.
    if (span === undefined || !contains(whole, span)) return undefined;
    const [[line, column], [endLine, endColumn]] = span.map((at) => [file.lines.lineOf(at), file.lines.columnOf(at)]);
    return { line, column, endLine, endColumn, outcome: citation.outcome };
  };
}
