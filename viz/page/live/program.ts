// A program as the editor sees it: a list of files, and what it should print.
import { isNamedAsTest } from '../../../support/test-files.ts';
import type { Program, ProgramFile } from '../../html/report.ts';
import { fingerprintOf } from '../stored.ts';

export interface Content {
  /** The first is the one that runs. */
  files: ProgramFile[];
  expected: string;
}

export const contentOf = ({ name, text, others = [], expected }: Program): Content => ({
  files: [{ name, text }, ...others],
  expected,
});

export function withContent(program: Program, { files: [{ name, text }, ...others], expected }: Content): Program {
  return { ...program, name, text, others, expected };
}

/** The editor ends every line with LF, which is no change to the program. */
const textOf = (files: ProgramFile[]): string =>
  JSON.stringify(files.map(({ name, text }) => [name, text.replaceAll('\r\n', '\n')]));

export const isSame = (one: Content, other: Content): boolean =>
  one.expected === other.expected && textOf(one.files) === textOf(other.files);

/** The places in a URL hold for the programs that have its version. */
export const versionOf = ({ files }: Content): string =>
  fingerprintOf(JSON.stringify(files.map(({ name, text }) => [name, text])));

export const hasTests = ({ files }: Content): boolean => files.some(({ name }) => isNamedAsTest(name));

/** What is wrong with a name for one more file beside these, if anything. */
export function faultOfName(name: string, beside: ProgramFile[]): string | undefined {
  if (!/^\w[\w.-]{0,99}$/.test(name))
    return 'A name has up to 100 letters from A to Z, digits, dots, hyphens and underscores, and no folder.';
  if (!/\.([cm]?[jt]s|json)$/.test(name)) return 'End the name in .js, .ts, .mjs, .cjs, .mts, .cts or .json.';
  // Some file systems ignore case.
  const taken = beside.find((each) => each.name.toLowerCase() === name.toLowerCase());
  return taken && `There is a file called ${taken.name} already.`;
}
