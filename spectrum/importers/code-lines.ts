// V8 counts ranges of text, so c8, Vitest and Node report every line of a script as a statement, whatever it holds.
import { parse } from '../../instrument/parse.ts';
import { LineIndex } from '../../support/line-index.ts';
import { WhysliceError } from '../../support/problem.ts';
import { isScript } from '../../support/reader.ts';
import type { Text } from '../../trace/source-maps/originals.ts';

/** It only opens or closes a block, a list or a call. */
const NO_CODE = /^(?:[\s{}()[\];,]|\b(?:else|try|finally|do)\b)*$/;
/** Without a parser, only a comment that starts its line is sure to be one. */
const LEADING_COMMENT = /^[ \t]*(?:\/\/.*|\/\*[^]*?\*\/|<!--[^]*?-->)/gm;

const blank = (text: string): string => text.replace(/./g, ' ');

function withoutComments({ path, text }: Text): string {
  if (!isScript(path)) return text.replace(LEADING_COMMENT, blank);
  try {
    let [code, from] = ['', 0];
    for (const [start, end] of parse(path, text).comments) {
      code += text.slice(from, start) + blank(text.slice(start, end));
      from = end;
    }
    return code + text.slice(from);
  } catch (error) {
    if (error instanceof WhysliceError) return text.replace(LEADING_COMMENT, blank);
    throw error;
  }
}

/** In other languages, and without the file's text, every line that a tool reports counts as code. */
export function codeLinesOf(file: Text): (line: number) => boolean {
  if (file.text === '' || !(isScript(file.path) || /\.(?:vue|svelte)$/.test(file.path))) return () => true;
  const lines = new LineIndex(withoutComments(file));
  return (line) => !NO_CODE.test(lines.textOf(line));
}
