// A mutant as a change to the user's source.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { fileOnDisk } from '../support/file-kinds.ts';
import { groupBy } from '../support/maps.ts';
import type { Span } from '../trace/format.ts';
import { Originals } from '../trace/source-maps/originals.ts';
import type { Mutant } from './trials.ts';

/** A statement that has its lines to itself takes them with it. */
function withItsLines(text: string, [start, end]: Span): Span {
  const before = /(?<=^|\n)[ \t]*$/.exec(text.slice(Math.max(start - 200, 0), start));
  const after = /^[ \t]*\r?\n/.exec(text.slice(end, end + 200));
  return before && after ? [start - before[0].length, end + after[0].length] : [start, end];
}

/** The place of a mutant in the source of a built file, if the text that it changes is found there as it ran. */
function inSource(originals: Originals | undefined, { source, span }: Mutant): ReturnType<Originals['spanOf']> {
  const found = originals?.spanOf(span);
  return found?.file.text.slice(...found.span) === source.text.slice(...span) ? found : undefined;
}

/** A compiled component is in no file, so a change to what its framework wrote is one that nobody could make. */
export function thatCanBeMade(cwd: string, mutants: Mutant[]): Mutant[] {
  return [...groupBy(mutants, ({ source }) => source)].flatMap(([source, own]) => {
    if (fileOnDisk(source.path) === source.path) return own;
    const originals = Originals.of(cwd, source);
    return own.filter((mutant) => inSource(originals, mutant) !== undefined);
  });
}

/** A unified diff, of the source of a built file if that has the mutant's place. */
export function diffOf(cwd: string, mutant: Mutant): string {
  const { source, text, operator } = mutant;
  const { file, span } = inSource(Originals.of(cwd, source), mutant) ?? { file: source, span: mutant.span };
  const [start, end] = operator === 'deletion' && text === '' ? withItsLines(file.text, span) : span;
  const changed = file.text.slice(0, start) + text + file.text.slice(end);
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(`a/${file.path}`, `b/${file.path}`, file.text, changed, undefined, undefined, options);
}
