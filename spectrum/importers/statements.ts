// Puts the elements of imported coverage into the user's files, where those are here.
import path from 'node:path';
import { groupBy } from '../../analysis/group-by.ts';
import { LineIndex } from '../../analysis/line-index.ts';
import type { Problem } from '../../analysis/problem.ts';
import { nameFrom } from '../../analysis/source-files.ts';
import type { Text } from '../../instrument/originals.ts';
import { rootOf } from '../../runners/paths.ts';
import { slashed } from '../../runners/protocol.ts';
import { isIn } from '../../runners/rerun/inventory.ts';
import { pathOf, type Places } from '../../stacktrace/places.ts';
import { Statements, type Statement } from '../statements.ts';
import type { Element } from './coverage.ts';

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
  const { line, endLine = line, column = Math.max(lines.textOf(line).search(/\S/), 0) + 1 } = element;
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

/** A report names files, but must not make whyslice show any from outside the project. */
function textOf(cwd: string, places: Places, written: string, lastLine: number): Text {
  const root = rootOf(cwd);
  const isInside = (file: string): boolean => isIn(root, path.resolve(cwd, file));
  const found = places.findEndOf(written, lastLine, isInside) ?? places.findEndingIn(written, lastLine);
  if (found !== undefined) return { path: found, ...places.read(found)! };
  const name = written.startsWith(`${slashed(cwd)}/`) ? nameFrom(cwd, written) : written;
  return { path: name, text: '', lines: new LineIndex('') };
}

/** `choose` picks the files to rank, out of those that are no dependency's and those that are. */
export function statementsOf(
  cwd: string,
  places: Places,
  elements: Element[],
  choose: (own: string[], foreign: string[]) => string[],
): { statements: Statements; warnings: Problem[] } {
  const texts = new Map<string, Text>();
  const [own, foreign]: string[][] = [[], []];
  for (const [file, inFile] of groupBy(elements, (element) => element.file)) {
    const written = path.posix.normalize(pathOf(file.trim()));
    const isForeign = places.isForeign(written);
    const text = textOf(
      cwd,
      places,
      written,
      inFile.reduce((last, { line }) => Math.max(last, line), 0),
    );
    texts.set(file, text);
    (isForeign ? foreign : own).push(text.path);
  }
  const chosen = new Set(choose(own, foreign));
  const statements = Statements.ofList(
    elements.map((element) =>
      chosen.has(texts.get(element.file)!.path) ? statementOf(element, texts.get(element.file)!) : undefined,
    ),
  );
  const [first, ...more] = new Set(
    [...texts.values()].flatMap((each) => (each.text === '' && chosen.has(each.path) ? each.path : [])),
  );
  const missing = {
    code: 'no-source',
    message: `The code of ${first}${more.length > 0 ? ` and ${more.length} more` : ''} is not here, or has too few lines`,
    help: 'To see it, run whyslice in the project, at the version that was tested.',
  };
  return { statements, warnings: first === undefined ? [] : [missing] };
}
