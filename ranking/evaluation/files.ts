// The files that an evaluation reads, and the paths inside them.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { LineIndex } from '../../analysis/line-index.ts';
import { WhysliceError, type Place } from '../../analysis/problem.ts';
import { existingFile } from '../../runners/paths.ts';
import { decodeText } from '../../runners/text.ts';

export interface Input {
  /** As the user knows it. */
  name: string;
  text: string;
}

export function refuse(place: Place, message: string, help: string): never {
  throw new WhysliceError({ code: 'bad-input', message, place, help });
}

/** A file may have been written on another system, so `\` always separates. */
export const tidyPath = (name: string): string => path.posix.normalize(name.trim().replaceAll('\\', '/'));

export const isAbsolute = (name: string): boolean => /^(\/|[a-z]:\/|file:\/)/i.test(name);

export const isScript = (name: string): boolean => /\.[cm]?[jt]sx?$/.test(name);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Remembers what it reads, so that no answer is written over an input. */
export class Reader {
  readonly cwd: string;
  readonly paths = new Set<string>();

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  read(name: string): Input {
    const file = existingFile(this.cwd, name);
    this.paths.add(file);
    return { name, text: decodeText(readFileSync(file)).replace(/\r\n?/g, '\n') };
  }
}

export const isJson = ({ name, text }: Input): boolean => /\.json$/i.test(name) || /^\s*(\{|\[\s*[{\]])/.test(text);

export function parseJson({ name, text }: Input): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const offset = Number(/position (\d+)/.exec(message)?.[1]);
    const lines = new LineIndex(text);
    const line = lines.lineOf(offset);
    const where = Number.isNaN(offset) ? {} : { line, column: lines.columnOf(offset), text: lines.textOf(line) };
    return refuse(
      { file: name, ...where },
      text.trim() === '' ? `${name} is empty` : `${name} is not JSON: ${message.replace(/ in JSON at .*/s, '')}`,
      'Mend it: JSON has no comments and no trailing commas. `whyslice locate -o ranking.json` writes a ranking.',
    );
  }
}
