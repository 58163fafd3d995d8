// The substitutions of `sed`, with which a lesson edits its program.

const SUBSTITUTION = /\s*(\d*)s([/|#])((?:\\.|(?!\2).)+)\2((?:\\.|(?!\2).)*)\2(g?)\s*(?:;|$)/gy;

/** In a basic regular expression these signs stand for themselves, and are special only after a backslash. */
const patternOf = (basic: string): string =>
  basic.replace(/\[\^?\]?[^\]]*\]|\\.|[(){}+?|]/g, (part) =>
    part.length === 1 ? `\\${part}` : part.replace(/^\\([(){}+?|])$/, '$1'),
  );

const fill = (replacement: string, groups: string[]): string =>
  replacement.replace(/&|\\(.)/g, (_, escaped = '0') =>
    /\d/.test(escaped) ? (groups[Number(escaped)] ?? '') : escaped === 'n' ? '\n' : escaped,
  );

/** Nothing if the script does more than substitute, as in `s/old/new/; 4s/old/new/g`. */
export function substitute(script: string, text: string): string | undefined {
  const commands = [...script.matchAll(SUBSTITUTION)];
  if (commands.map(([whole]) => whole).join('') !== script || script.includes('[[:')) return undefined;
  const edit = (row: string, index: number): string =>
    commands.reduce(
      (edited, [, line, , pattern, replacement, flags]) =>
        line === '' || Number(line) === index + 1
          ? edited.replace(new RegExp(patternOf(pattern), flags), (...groups: string[]) => fill(replacement, groups))
          : edited,
      row,
    );
  try {
    return text.replace(/[^]*?(?=\n?$)/, (body) => body.split('\n').map(edit).join('\n'));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
