// The data files that users hand over, and the paths inside them.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { decodeText } from './decode.ts';
import { LineIndex } from './line-index.ts';
import { existingFile } from './paths.ts';
import { refuse, type Place } from './problem.ts';

export interface InputFile {
  /** As the user knows it. */
  name: string;
  text: string;
}

/** V8 has no longer string. */
const MOST_BYTES = 500e6;

/** A file may have been written on another system, so `\` always separates. */
export const tidyPath = (name: string): string => path.posix.normalize(name.trim().replaceAll('\\', '/'));

export const isAbsolute = (name: string): boolean => /^(\/|[a-z]:\/|file:\/)/i.test(name);

export const isScript = (name: string): boolean => /\.[cm]?[jt]sx?$/.test(name);

/** Remembers what it reads, so that no answer is written over an input. */
export class Reader {
  readonly cwd: string;
  readonly paths = new Set<string>();

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  read(name: string): InputFile {
    const file = existingFile(this.cwd, name);
    if (statSync(file).size > MOST_BYTES)
      refuse('bad-input', `${name} is larger than ${MOST_BYTES / 1e6} MB`, 'Make it for fewer tests or files.', {
        file: name,
      });
    this.paths.add(file);
    return { name, text: decodeText(readFileSync(file)).replace(/\r\n?/g, '\n') };
  }
}

export const isJson = ({ name, text }: InputFile): boolean => /\.json$/i.test(name) || /^\s*(\{|\[\s*[{\]])/.test(text);

export function placeAt({ name, text }: InputFile, offset: number): Place {
  if (!(offset >= 0)) return { file: name };
  const lines = new LineIndex(text);
  const line = lines.lineOf(offset);
  return { file: name, line, column: lines.columnOf(offset), text: lines.textOf(line) };
}

/** Those that are not blank, each with its place. */
export const linesIn = ({ name, text }: InputFile): (Place & { line: number; text: string })[] =>
  text.split('\n').flatMap((line, i) => (line.trim() === '' ? [] : { file: name, line: i + 1, text: line.trim() }));

/** Some of V8's messages give no position. It is then the end of the longest start of the text that is only cut short. */
function faultIn(text: string): number {
  const failsAt = (length: number): boolean => {
    try {
      JSON.parse(text.slice(0, length));
      return false;
    } catch (error) {
      return (error as Error).message.startsWith('Unexpected token');
    }
  };
  let [low, high] = [0, text.trimEnd().length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (failsAt(middle + 1)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const MEND_JSON = 'Mend it: JSON has no comments and no trailing commas. `locate()` renders a ranking as JSON.';

export function parseJson(input: InputFile, help = MEND_JSON): unknown {
  const { name, text } = input;
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    if (text.trim() === '') return refuse('bad-input', `${name} is empty`, help, { file: name });
    const offset = Number(/ at position (\d+)/.exec(message)?.[1] ?? faultIn(text));
    const why = message.replace(/ in JSON at .*|, (?:\.\.\.)?".*/s, '');
    return refuse('bad-input', `${name} is not JSON: ${why}`, help, placeAt(input, offset));
  }
}
