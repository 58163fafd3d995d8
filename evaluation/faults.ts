// Which lines are at fault: those that the user names, or those that the fix touches.
import { LineIndex } from '../support/line-index.ts';
import { groupBy } from '../support/maps.ts';
import { demand } from '../support/problem.ts';
import { plural } from '../support/wording.ts';
import { changesOf, isPunctuation, type LineChange } from './changes.ts';
import type { FixedFile } from './patch.ts';
import type { Fault, FileLine } from './result.ts';
import { parsed, type Sources } from './sources.ts';
import { StatementLines } from './statements.ts';

const DEFINITION =
  /^(import\s|(export\s+)?(default\s+)?(async\s+)?(function\b|class\s|interface\s|type\s+\w+)|(const|let|var)\s.*=\s*require\()/;

function statementsIn(file: string, sources: Sources): StatementLines | undefined {
  const text = sources.textOf(file);
  const source = text === undefined ? undefined : parsed(file, text);
  return source && new StatementLines(source);
}

function faultsAt(file: string, lines: number[], statements: StatementLines | undefined): Fault[] {
  return [...new Set(lines)]
    .sort((a, b) => a - b)
    .map((line) => {
      const statement = statements?.of(line) ?? line;
      return statement === line ? { file, line } : { file, line, statement };
    });
}

export function namedFaults(named: FileLine[], sources: Sources): Fault[] {
  return [...groupBy(named, ({ file }) => sources.nameOf(file))].flatMap(([file, own]) => {
    const text = sources.textOf(file);
    const count = text === undefined ? Infinity : new LineIndex(text).count;
    const lines = own.map(({ line }) => line);
    const beyond = lines.find((line) => line > count);
    const help = 'Count lines in the buggy version, and give its folder as the source.';
    demand(beyond === undefined, `${file} has ${plural(count, 'line')}, so line ${beyond} cannot be faulty`, help);
    return faultsAt(file, lines, statementsIn(file, sources));
  });
}

function blame({ removed, added, at, above, below }: LineChange, statements: StatementLines | undefined): number[] {
  const code = removed.filter((line) => !isPunctuation(line));
  if (code.length > 0) return code.map(({ line }) => line);
  if (added.length === 0) return [];
  if (statements !== undefined) return statements.beside(at);
  if (above.length + below.length === 0) return [at - 1, at].filter((line) => line >= 1);
  const near = [above.findLast((line) => !isPunctuation(line)), below.find((line) => !isPunctuation(line))];
  return near.some(Boolean) ? near.flatMap((each) => each?.line ?? []) : [below[0]?.line ?? at - 1];
}

/** A new helper or import could stand anywhere, and a brace only follows from another change. */
function isIncidental({ removed, added }: LineChange, file: string): boolean {
  if (!removed.every(isPunctuation)) return false;
  const code = added.filter((line) => !isPunctuation(line));
  if (code.length === 0) return true;
  const source = parsed(file, added.map(({ text }) => text).join('\n'));
  const isDefinition = ({ start }: { start: number }): boolean => DEFINITION.test(source!.text.slice(start));
  return source?.program.body.every(isDefinition) ?? false;
}

export function fixedFaults(files: FixedFile[], sources: Sources): Fault[] {
  const changed = files
    .filter(({ isNew }) => !isNew)
    .map(({ file, hunks, whole }) => ({
      file,
      changes: (whole ? [whole] : hunks).flatMap(changesOf),
      statements: statementsIn(file, sources),
    }));
  const faultsOf = (linesOf: (change: LineChange, file: string, statements?: StatementLines) => number[]): Fault[] =>
    changed.flatMap(({ file, changes, statements }) => {
      const lines = changes.flatMap((change) => linesOf(change, file, statements));
      return faultsAt(file, lines, statements);
    });
  const faults = faultsOf((change, file, statements) => (isIncidental(change, file) ? [] : blame(change, statements)));
  if (faults.length > 0) return faults;
  // A new method has no statement beside it, so the nearest lines stand in.
  return faultsOf((change, _, statements) => {
    const lines = blame(change, statements);
    return lines.length > 0 ? lines : blame(change, undefined);
  });
}
