// Puts the elements of imported coverage into the user's files, where those are here.
import type { Places } from '../../stacktrace/places.ts';
import { groupBy } from '../../support/maps.ts';
import type { Problem } from '../../support/problem.ts';
import type { Text } from '../../trace/source-maps/originals.ts';
import { Statements, type Statement } from '../statements.ts';
import { codeLinesOf } from './code-lines.ts';
import type { Element } from './coverage.ts';
import { findFiles, type CoveredFile } from './files.ts';

/** coverage.py names none. In Python, the indentation tells. */
function pythonFunctionAt({ lines }: Text, line: number): Element['function'] {
  let indent = lines.textOf(line).search(/\S/);
  for (let above = line - 1; above > 0 && indent > 0; above--) {
    const [, margin, name] = /^(\s*)(?:(?:async\s+)?def\s+([^\s(]+)|[^\s#)])/.exec(lines.textOf(above)) ?? [];
    if (margin === undefined || margin.length >= indent) continue;
    if (name !== undefined) return { name, line: above, column: margin.length + 1 };
    indent = margin.length;
  }
  return undefined;
}

function statementOf(element: Element, file: Text): Omit<Statement, 'index'> {
  const { lines } = file;
  const { line, endLine = line } = element;
  const column = Math.max(element.column ?? 1, lines.textOf(line).search(/\S/) + 1);
  const around = element.function ?? (file.path.endsWith('.py') ? pythonFunctionAt(file, line) : undefined);
  const end = lines.startOf(endLine) + lines.textOf(endLine).length;
  return {
    file,
    line,
    column,
    endLine,
    span: [Math.min(lines.startOf(line) + column - 1, end), end],
    function: around,
  };
}

const listed = ([first, ...more]: string[]): string => (more.length > 0 ? `${first} and ${more.length} more` : first);

function warningsOf(files: CoveredFile[], chosen: Set<string>): Problem[] {
  const pathsOf = (some: CoveredFile[]): string[] => [...new Set(some.map(({ text }) => text.path))];
  const missing = pathsOf(files.filter(({ text }) => text.text === '' && chosen.has(text.path)));
  const outside = pathsOf(files.filter(({ text, kind }) => kind === 'outside' && !chosen.has(text.path)));
  const warnings: Problem[] = [];
  if (missing.length > 0)
    warnings.push({
      code: 'no-source',
      message: `The code of ${listed(missing)} is not here, or has too few lines`,
      help: 'To see it, run whyslice in the project, at the version that was tested.',
    });
  if (outside.length > 0)
    warnings.push({
      code: 'outside-project',
      message: `The coverage of ${listed(outside)} is not ranked, as that is outside the project`,
      help: 'If it is code of yours, run whyslice in a folder that holds it too, or add it with `{ include }`.',
    });
  return warnings;
}

/** `choose` picks the files to rank, out of those that are no dependency's and those that are. */
export function statementsOf(
  cwd: string,
  places: Places,
  elements: Element[],
  choose: (own: string[], foreign: string[]) => string[],
): { statements: Statements; warnings: Problem[] } {
  const lastLines = [...groupBy(elements, ({ file }) => file)].map(
    ([file, inFile]) => [file, inFile.reduce((last, { line }) => Math.max(last, line), 0)] as const,
  );
  const files = findFiles(cwd, places, new Map(lastLines));
  const pathsOf = (isOwn: boolean): string[] =>
    [...files.values()].flatMap(({ text, kind }) => ((kind === 'own') === isOwn ? text.path : []));
  const chosen = new Set(choose(pathsOf(true), pathsOf(false)));
  const ranked = new Map(
    [...files]
      .filter(([, { text }]) => chosen.has(text.path))
      .map(([name, { text }]) => [name, { text, hasCode: codeLinesOf(text) }]),
  );
  const statements = Statements.ofList(
    elements.map((element) => {
      const { line, endLine = line } = element;
      const file = ranked.get(element.file);
      return file && (endLine > line || file.hasCode(line)) ? statementOf(element, file.text) : undefined;
    }),
  );
  return { statements, warnings: warningsOf([...files.values()], chosen) };
}
