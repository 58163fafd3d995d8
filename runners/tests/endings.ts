// Whether a test has ended in one run as it did in another.
import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { systemTemporaryFolder } from '../../support/paths.ts';
import { escapeRegExp } from '../../support/patterns.ts';
import { withoutIds } from '../../trace/tests/names.ts';
import type { Test } from '../../trace/tests/results.ts';
const DATA = /(?<!\w)(['"`]).*?\1|-?\d[\d.]*/g;
const OWN_FRAME = /^\s*at (?:[^(\n]*\()?(?:file:\/\/)?(?!node:)((?:(?!node_modules)[^(\n])+):(\d+):(\d+)\)?$/m;

export interface Frame {
  file: string;
  line: number;
  column: number;
}

/** Those of its failure that are in the test's own file, the innermost first. */
function framesOf({ failure, file }: Test): Frame[] {
  if (file === undefined || failure === undefined) return [];
  const positions = failure.stack.matchAll(new RegExp(`${escapeRegExp(file)}:(\\d+):(\\d+)`, 'g'));
  return [...positions].map(([, line, column]) => ({ file, line: Number(line), column: Number(column) }));
}

export const linesOf = (test: Test): number[] => framesOf(test).map(({ line }) => line);

/** Where it failed: in its own file, or for a program in any file that is no dependency. */
export function placeOf(test: Test): Frame | undefined {
  if (test.file !== undefined) return framesOf(test).at(0);
  const [, file, line, column] = OWN_FRAME.exec(test.failure?.stack ?? '') ?? [];
  return file === undefined ? undefined : { file, line: Number(line), column: Number(column) };
}

export const isSameLine = (a: Frame, b: Frame): boolean => a.file === b.file && a.line === b.line;

/** Where the user's compiler gives no source map, a frame points into instrumented text, and says nothing. */
export function isInSource({ file, line, column }: Frame): boolean {
  const text = existsSync(file) ? readFileSync(file, 'utf8').split('\n')[line - 1] : undefined;
  return text !== undefined && text.slice(column - 1).trim() !== '';
}

/** A frame, or the mark that Jest sets under the quoted code at the column of the first frame. */
const STACK_LINE = /\n\s+(?:at .*|\|\s+\^$)/gm;
let temporaryPath: RegExp | undefined;

/** Some messages hold a stack, whose frames differ between processes. Each copy has a temporary folder of its own. */
export function messageOf({ failure }: Test): string {
  if (failure === undefined) return '';
  temporaryPath ??= new RegExp(`(?:${escapeRegExp(systemTemporaryFolder())}|${escapeRegExp(tmpdir())})[^\\s'"]*`, 'g');
  return withoutIds(failure.message.replace(STACK_LINE, '').replace(temporaryPath, '…'));
}

const gistOf = (test: Test): string => messageOf(test).split('\n', 1)[0].replace(DATA, '');

/** The same verdict and the same kind of failure at the same place, though maybe about other numbers and strings. */
export function endsAlike(first: Test, again: Test | undefined): boolean {
  if (first.verdict !== again?.verdict) return false;
  const [was, is] = [placeOf(first), placeOf(again)];
  const hasMoved = was !== undefined && is !== undefined && !isSameLine(was, is) && [was, is].every(isInSource);
  return !hasMoved && gistOf(first) === gistOf(again);
}

export const endsSame = (first: Test, again: Test | undefined): boolean =>
  endsAlike(first, again) && messageOf(first) === messageOf(again!);

/** In the words of V8, or in those of Firefox. */
export const overflowsStack = (message = ''): boolean => /Maximum call stack size|too much recursion/.test(message);
