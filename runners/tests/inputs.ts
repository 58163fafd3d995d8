// A folder of inputs with expected outputs, as in a course assignment.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { decodeText } from '../../support/decode.ts';
import { slashed } from '../../support/places.ts';
import { refuse, type Problem } from '../../support/problem.ts';
import { nameFrom } from '../../support/source-files.ts';

export interface Case {
  /** The input's path, from the working directory. */
  name: string;
  input: Buffer;
  expected: string;
}

/** The words as parts of a path: `1.in`, `input1.txt`, `inputs/a.txt`, `a/input.txt`. */
const word = (words: string): RegExp => new RegExp(`(?<![a-z])(?:${words})(?![a-z])`, 'gi');
const INPUT = word('in|inputs?|stdin');
const OUTPUT = word('expected[-_.]?out(?:puts?)?|out|outputs?|stdout|expected|exp|ans|answers?');
const EITHER = new RegExp(`${OUTPUT.source}|${INPUT.source}`, 'gi');

/** The last such word tells which of the two a file is. What is left without any names its case. */
function classify(file: string): { isInput: boolean; stem: string } | undefined {
  const last = file.match(EITHER)?.at(-1);
  return last === undefined
    ? undefined
    : {
        isInput: last.match(INPUT) !== null && last.match(OUTPUT) === null,
        stem: file.replace(EITHER, '*').replace(/\.txt$/i, ''),
      };
}

export function casesIn(cwd: string, name: string): { cases: Case[]; warnings: Problem[] } {
  const folder = path.resolve(cwd, name);
  const help = 'Name the files of a case alike, as in `1.in` and `1.out`, or `input1.txt` and `output1.txt`.';
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    refuse('missing-file', `There is no folder ${name}`, help);
  const files = (readdirSync(folder, { recursive: true }) as string[])
    .map(slashed)
    .filter((file) => !/(^|\/)(\.|__MACOSX)/.test(file) && statSync(path.join(folder, file)).isFile())
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .flatMap((file) => {
      const kind = classify(file);
      return kind ? { ...kind, file: path.join(folder, file) } : [];
    });
  const outputs = new Map(files.filter(({ isInput }) => !isInput).map(({ stem, file }) => [stem, file]));

  const cases: Case[] = [];
  const warnings: Problem[] = [];
  for (const { file, stem } of files.filter(({ isInput }) => isInput)) {
    const [given, output] = [nameFrom(cwd, file), outputs.get(stem)];
    if (output === undefined)
      warnings.push({ code: 'unpaired-input', message: `${given} has no expected output, and is left out`, help });
    else cases.push({ name: given, input: readFileSync(file), expected: decodeText(readFileSync(output)) });
  }
  if (cases.length === 0) refuse('no-inputs', `${name} holds no input with an expected output`, help);
  return { cases, warnings };
}

const linesOf = (text: string): string[] =>
  text
    .replace(/^\ufeff/, '')
    .trimEnd()
    .split(/\r\n|\r|\n/)
    .map((line) => line.trimEnd());

/** Says where two outputs first differ, apart from line endings and trailing white space. */
export function differenceOf(actual: string, expected: string): string | undefined {
  const [got, wanted] = [linesOf(actual), linesOf(expected)];
  const at = [...got, undefined].findIndex((line, i) => line !== wanted[i]);
  const show = (line: string | undefined): string =>
    line === undefined ? 'missing' : JSON.stringify(line.slice(0, 80));
  if (at < 0) return undefined;
  return wanted[at] === undefined
    ? `Line ${at + 1} of the output, ${show(got[at])}, is one too many`
    : `Line ${at + 1} of the output is ${show(got[at])}, not ${show(wanted[at])}`;
}
