// A mutant as a change to the user's source.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Span } from '../analysis/trace/format.ts';
import { Originals } from '../instrument/originals.ts';
import type { Mutant } from './trials.ts';

/** A statement that has its lines to itself takes them with it. */
function withItsLines(text: string, [start, end]: Span): Span {
  const before = /(?<=^|\n)[ \t]*$/.exec(text.slice(Math.max(start - 200, 0), start));
  const after = /^[ \t]*\r?\n/.exec(text.slice(end, end + 200));
  return before && after ? [start - before[0].length, end + after[0].length] : [start, end];
}

/** A unified diff, of the source of a built file if the changed text is found there as it ran. */
export function diffOf(cwd: string, { source, span: built, text, operator }: Mutant): string {
  const original = Originals.of(cwd, source)?.spanOf(built);
  const isSame = original?.file.text.slice(...original.span) === source.text.slice(...built);
  const { file, span } = isSame ? original! : { file: source, span: built };
  const [start, end] = operator === 'deletion' && text === '' ? withItsLines(file.text, span) : span;
  const changed = file.text.slice(0, start) + text + file.text.slice(end);
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(`a/${file.path}`, `b/${file.path}`, file.text, changed, undefined, undefined, options);
}
