// The lines of code that a fix removes and adds. Comments, blank lines and indentation are no part of it.
import { diffArrays } from 'diff';

/** A hunk, or a whole file. */
export interface Passage {
  /** The number of its first line before the fix. */
  start: number;
  before: string[];
  after: string[];
}

export interface CodeLine {
  line: number;
  text: string;
}

export interface Change {
  removed: CodeLine[];
  added: CodeLine[];
  /** The number of the line that follows the code above it. */
  at: number;
  /** The unchanged code up to the changes on either side. */
  above: CodeLine[];
  below: CodeLine[];
}

export function codeLines(lines: string[], start = 1): CodeLine[] {
  // A hunk may begin inside a comment.
  const firstMark = /\/\*|\*\//.exec(lines.join('\n'))?.[0];
  let inComment =
    /^\s*\*(\s|\/|$)/.test(lines[0] ?? '') || (firstMark === '*/' && lines.some((each) => /^\s*\*\//.test(each)));
  return lines.flatMap((whole, i) => {
    const text = `${inComment ? '/*' : ''}${whole}`.replace(/^(\s*\/\*.*?\*\/)+/, '').trim();
    inComment = text.startsWith('/*');
    const code = text.replace(/\s+\/\/[^'"`]*$/, '');
    return inComment || code === '' || code.startsWith('//') ? [] : [{ line: start + i, text: code }];
  });
}

/** What a formatter may change within a line. */
const gistOf = ({ text }: CodeLine): string =>
  text
    .replace(/[;,]$/, '')
    .replace(/(['"`])((?:\\.|(?!\1)[^\\])*)\1|\s+/g, (_, quote, inside) => (quote ? `'${inside}'` : ''));

export function changesOf({ start, before, after }: Passage): Change[] {
  const [old, fresh] = [codeLines(before, start), codeLines(after)];
  const changes: Change[] = [];
  let [i, j] = [0, 0];
  let above: CodeLine[] = [];
  let open: Change | undefined;
  for (const { added, removed, count } of diffArrays(old.map(gistOf), fresh.map(gistOf))) {
    if (added || removed) {
      if (open === undefined)
        changes.push((open = { removed: [], added: [], at: (old[i - 1]?.line ?? start - 1) + 1, above, below: [] }));
      if (removed) open.removed = old.slice(i, i + count);
      else open.added = fresh.slice(j, j + count);
    } else {
      above = old.slice(i, i + count);
      if (open !== undefined) open.below = above;
      open = undefined;
    }
    if (!added) i += count;
    if (!removed) j += count;
  }
  return changes;
}
