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

export interface LineChange {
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

export const isPunctuation = ({ text }: CodeLine): boolean => /^[\s{}()[\];,]*$/.test(text);

/** Strings, templates and regular expressions, in which white space matters. */
export const LITERAL =
  /'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\.|[^\\`])*`|(?<=[(,=:!&|?] ?|return )\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//;
const SPACING = new RegExp(`(${LITERAL.source})|\\s+`, 'g');

/** Without what a formatter may change within a line. The semicolon of `if (a);` is a bug, and stays. */
const gistOf = ({ text }: CodeLine): string =>
  text
    .replace(/^(if|for|while)\b/.test(text) ? /,$/ : /[;,]$/, '')
    .replace(SPACING, (_, literal = '') => literal.replace(/^"|"$/g, "'"));

export function changesOf({ start, before, after }: Passage): LineChange[] {
  const [old, fresh] = [codeLines(before, start), codeLines(after)];
  const changes: LineChange[] = [];
  let [i, j] = [0, 0];
  let above: CodeLine[] = [];
  let open: LineChange | undefined;
  const runs = diffArrays(old.map(gistOf), fresh.map(gistOf));
  for (const [n, { added, removed, count }] of runs.entries()) {
    // One brace is like another, so braces alone do not part two changes.
    const isChance = open !== undefined && n < runs.length - 1 && old.slice(i, i + count).every(isPunctuation);
    if (added || removed || isChance) {
      if (open === undefined)
        changes.push((open = { removed: [], added: [], at: (old[i - 1]?.line ?? start - 1) + 1, above, below: [] }));
      if (!added) open.removed = open.removed.concat(old.slice(i, i + count));
      if (!removed) open.added = open.added.concat(fresh.slice(j, j + count));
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
