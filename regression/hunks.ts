// Cuts changes into hunks, each of which can be undone by itself.
import { diffArrays } from 'diff';
import { groupBy } from '../support/maps.ts';
import type { FileChange, Version } from './changes.ts';

export interface Hunk {
  change: FileChange;
  /** With `file`, it adds, deletes or replaces the whole file. With `layout`, it has only white space and comments. */
  kind: 'lines' | 'layout' | 'file' | 'rename';
  /** How many lines come before it, in the old text and in the new. */
  oldStart: number;
  start: number;
  /** Each has its line break. */
  removed: string[];
  added: string[];
}

/** A comparison takes time with the square of this, and a file that differs more has been written anew. */
const MOST_EDITS = 3000;
const MOST_EDITS_IN_HUNK = 100;
/** A new line is an old one edited if they share so much of their tokens. */
const LEAST_ALIKE = 0.6;
const COMMENT = /^\s*(?:\/\/|\/\*(?!.*\*\/\s*\S)|\*(?:\s|\/\s*$|$)|$)/;

export const isBinary = ({ before, after }: FileChange): boolean =>
  [before, after].some((version) => version?.text.includes('\0'));

export const isComment = (line: string): boolean => COMMENT.test(line);

const linesOf = (version: Version | undefined): string[] => version?.text.match(/.*(?:\r\n?|\n)|.+/g) ?? [];

/** Without a byte order mark, indentation and the kind of line break. */
const gistOf = (line: string): string => line.replace(/^\xef\xbb\xbf/, '').trim();

/** So many old lines have become so many new ones. */
interface Stretch {
  oldCount: number;
  count: number;
  isMatch: boolean;
}

/** Nothing if they differ too much. */
function stretchesOf(
  before: string[],
  after: string[],
  comparator?: (a: string, b: string) => boolean,
): Stretch[] | undefined {
  const runs = diffArrays(before, after, { maxEditLength: comparator ? MOST_EDITS_IN_HUNK : MOST_EDITS, comparator });
  const stretches: Stretch[] = [];
  for (const { added, removed, count } of runs ?? []) {
    const isMatch = !added && !removed;
    if (isMatch || stretches.at(-1)?.isMatch !== false) stretches.push({ oldCount: 0, count: 0, isMatch });
    if (!added) stretches.at(-1)!.oldCount += count;
    if (!removed) stretches.at(-1)!.count += count;
  }
  return runs && stretches;
}

function areAlike(a: string, b: string): boolean {
  const [ours, theirs] = [a, b].map((line) => new Set(line.slice(0, 200).match(/[\w$]+|[^\s\w$]/g)));
  return 2 * [...ours].filter((token) => theirs.has(token)).length >= LEAST_ALIKE * (ours.size + theirs.size);
}

/** Neighbouring lines are often separate changes, so each line that was edited is a hunk of its own. */
function hunksInLines(change: FileChange, before: string[], after: string[]): Hunk[] | undefined {
  const [was, is] = [before, after].map((lines) => lines.map(gistOf));
  const hunks: Hunk[] = [];
  let [oldStart, start] = [0, 0];
  function take(oldCount: number, count: number): void {
    const [removed, added] = [before.slice(oldStart, oldStart + oldCount), after.slice(start, start + count)];
    const [old, fresh] = [removed, added].map((lines) => lines.filter((line) => !isComment(line)).map(gistOf));
    const kind = old.join('\n') === fresh.join('\n') ? 'layout' : 'lines';
    if (removed.join('') !== added.join('')) hunks.push({ change, kind, oldStart, start, removed, added });
    [oldStart, start] = [oldStart + oldCount, start + count];
  }
  function takeEdited(whole: Stretch): void {
    const [old, fresh] = [was.slice(oldStart, oldStart + whole.oldCount), is.slice(start, start + whole.count)];
    for (const { oldCount, count } of stretchesOf(old, fresh, areAlike) ?? [whole])
      if (oldCount === count) for (let line = 0; line < count; line++) take(1, 1);
      else take(oldCount, count);
  }
  const stretches = stretchesOf(was, is);
  for (const stretch of stretches ?? [])
    if (stretch.isMatch) take(stretch.count, stretch.count);
    else takeEdited(stretch);
  return stretches && hunks;
}

export function hunksOf(change: FileChange): Hunk[] {
  const { before, after } = change;
  const [removed, added] = isBinary(change) ? [[], []] : [linesOf(before), linesOf(after)];
  const whole: Hunk = { change, kind: 'file', oldStart: 0, start: 0, removed, added };
  if (before === undefined || after === undefined) return [whole];
  const rename: Hunk[] = before.file === after.file ? [] : [{ ...whole, kind: 'rename', removed: [], added: [] }];
  if (before.text === after.text) return rename;
  return [...rename, ...((isBinary(change) ? undefined : hunksInLines(change, removed, added)) ?? [whole])];
}

export const byPlace = (a: Hunk, b: Hunk): number =>
  a.change.name < b.change.name ? -1 : a.change.name > b.change.name ? 1 : a.start - b.start || a.oldStart - b.oldStart;

export const areAdjacent = (a: Hunk, b: Hunk): boolean =>
  a.change === b.change &&
  [a, b].every(({ kind }) => kind === 'lines') &&
  a.start + a.added.length === b.start &&
  a.oldStart + a.removed.length === b.oldStart;

/** As a reader sees them: in order, and with neighbours as one. */
export function merged(hunks: Hunk[]): Hunk[] {
  const all: Hunk[] = [];
  for (const hunk of hunks.toSorted(byPlace)) {
    const last = all.at(-1);
    if (last === undefined || !areAdjacent(last, hunk)) all.push({ ...hunk });
    else [last.removed, last.added] = [last.removed.concat(hunk.removed), last.added.concat(hunk.added)];
  }
  return all;
}

function textWithout(hunks: Hunk[]): string | undefined {
  const [{ change }] = hunks;
  if (hunks.some(({ kind }) => kind === 'file')) return change.before?.text;
  const lines = linesOf(change.after);
  for (const { start, added, removed } of hunks.toSorted(byPlace).reverse())
    lines.splice(start, added.length, removed.join(''));
  return lines.join('');
}

/**
 * By their paths, the files that undoing some hunks changes; nothing for one that goes. A renamed file gets its old name
 * back and keeps the new one too, as the tests stay as they are and may import that.
 */
export function filesWithout(hunks: Hunk[]): Map<string, Version | undefined> {
  const files = new Map<string, Version | undefined>();
  for (const [{ before, after }, own] of groupBy(hunks, ({ change }) => change)) {
    const text = textWithout(own);
    const versions = [after ?? before!, ...(own.some(({ kind }) => kind === 'rename') ? [before!] : [])];
    for (const version of versions) files.set(version.file, text === undefined ? undefined : { ...version, text });
  }
  return files;
}

/** Where a line of the new text is once some hunks of its file are undone. */
export const lineWithout = (hunks: Hunk[], line: number): number =>
  hunks.reduce((at, { start, added, removed }) => (start < line ? at + removed.length - added.length : at), line);

/** The lines of the new text that a hunk has put code on. */
export const linesIn = ({ kind, start, added }: Hunk): number[] =>
  kind === 'layout' ? [] : added.flatMap((line, i) => (isComment(line) || !/\w/.test(line) ? [] : start + i + 1));
