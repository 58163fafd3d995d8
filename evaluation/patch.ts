// Reads a fixing diff, and lays it over the sources.
import { applyPatch, parsePatch, reversePatch, type StructuredPatch, type StructuredPatchHunk } from 'diff';
import { groupBy } from '../support/maps.ts';
import { refuse, type Problem } from '../support/problem.ts';
import { isScript, tidyPath, type InputFile } from '../support/reader.ts';
import { isNamedAsTest } from '../support/test-files.ts';
import type { Passage } from './changes.ts';
import type { Sources } from './sources.ts';

export interface FixedFile {
  /** Its name before the fix, as the rankings have it. */
  file: string;
  isNew: boolean;
  hunks: Passage[];
  /** Missing if the source is not at hand. */
  whole?: Passage;
}

const HELP = 'Give a unified diff from the buggy code to the fixed, as `git diff BUGGY FIXED` or `diff -ru` writes it.';
const NOWHERE = '/dev/null';

const isSupport = (file: string): boolean =>
  isNamedAsTest(file) || /(^|\/)node_modules\/|\.(min|d|test-d)\.\w+$/.test(file);

function patchesOf({ name, text }: InputFile): StructuredPatch[] {
  // eslint-disable-next-line no-control-regex -- `git diff --color` leaves them in a file
  const plain = text.replace(/\x1b\[[\d;]*m/g, '');
  let patches: StructuredPatch[];
  try {
    // A stray line of spaces after a hunk would be read as one line too many.
    patches = parsePatch(plain.replace(/^ [ \t]*$/gm, ''));
  } catch (error) {
    const { message } = error as Error;
    const line = Number(/at line (\d+)/.exec(message)?.[1]) || undefined;
    refuse('bad-input', `${name} is a damaged diff: ${message}`, HELP, { file: name, line });
  }
  const changed = patches.filter(({ hunks }) => hunks.length > 0);
  const isSound = ({ oldFileName, hunks }: StructuredPatch): boolean =>
    oldFileName !== undefined && hunks.every(({ oldStart }) => Number.isInteger(oldStart));
  if (changed.length === 0 || !changed.every(isSound))
    refuse('bad-input', `${name} holds no unified diff`, HELP, { file: name });
  return changed;
}

function passageOf({ oldStart, lines }: StructuredPatchHunk): Passage {
  const side = (sign: string): string[] =>
    lines.filter((line) => [sign, ' ', undefined].includes(line[0])).map((line) => line.slice(1));
  return { start: oldStart, before: side('-'), after: side('+') };
}

/** Without git's `a/`, the first folder of `diff -r old new`, or the `.orig` of a copy. */
function namesOf({ oldFileName, newFileName, isGit }: StructuredPatch): { own: string; others: string[] } {
  // Some programs put spaces before the date, where a tab belongs.
  const [old, fresh] = [oldFileName!, newFileName!].map((name) => tidyPath(name.replace(/\s+\d{4}-\d\d-\d\d .*/, '')));
  const full = old === NOWHERE ? fresh : old.replace(/(\.(orig|old|bak)|~)$/, '');
  const tails = full.split('/').map((_, i, parts) => parts.slice(i).join('/'));
  const hasPrefix = [old, fresh].includes(NOWHERE)
    ? /^[abciow]\//.test(full)
    : old.split('/')[0] !== fresh.split('/')[0] &&
      (/^[aciow]\//.test(old) || (!isGit && fresh.endsWith(`/${tails[1]}`)));
  const own = (hasPrefix && tails[1]) || full;
  return { own, others: old === NOWHERE ? [] : tails.filter((tail) => tail !== own) };
}

/** The file before and after the fix, from either of the two. */
function versionsOf(text: string, patch: StructuredPatch): [string, string] | undefined {
  const lines = text.split('\n');
  const same = (a: string | undefined, b: string): boolean => a?.trim() === b.replace(/^\ufeff/, '').trim();
  const options = { compareLine: (_: number, line: string, __: string, content: string) => same(line, content) };
  const matched = (side: 'before' | 'after', start: 'oldStart' | 'newStart'): number => {
    const checks = patch.hunks.flatMap((hunk) =>
      passageOf(hunk)[side].map((each, i) => same(lines[hunk[start] - 1 + i], each)),
    );
    return checks.every(Boolean) ? checks.length : -1;
  };
  // A diff that only adds may also apply to the file that has it already.
  const looksFixed = matched('after', 'newStart') > matched('before', 'oldStart');
  const after = !looksFixed && applyPatch(text, patch, options);
  if (after !== false) return [text, after];
  const before = applyPatch(text, reversePatch(patch), options);
  return before === false ? undefined : [before, text];
}

function fixedFile(file: string, patch: StructuredPatch, sources: Sources, warnings: Problem[]): FixedFile {
  const hunks = patch.hunks.map(passageOf);
  const isNew = patch.oldFileName === NOWHERE;
  if (isNew) return { file, isNew, hunks, whole: hunks[0] };
  const text = sources.textOf(file);
  const versions = text === undefined ? undefined : versionsOf(text, patch);
  sources.replace(file, versions?.[0]);
  if (versions !== undefined) {
    const [before, after] = versions.map((each) => each.split('\n'));
    return { file, isNew, hunks, whole: { start: 1, before, after } };
  }
  if (text !== undefined) {
    const message = `The diff does not apply to ${file}, so only its hunks are read`;
    warnings.push({ code: 'stale-source', message, help: 'As the source, give the buggy version or the fixed one.' });
  }
  return { file, isNew, hunks };
}

/** The files of the product that a diff changes. `isRanked` tells whether a ranking names a file. */
export function readFix(
  input: InputFile,
  sources: Sources,
  isRanked: (file: string) => boolean,
  warnings: Problem[],
): FixedFile[] {
  const isKnown = (file: string): boolean => isRanked(file) || sources.textOf(file) !== undefined;
  const named = patchesOf(input).map((patch) => {
    const { own, others } = namesOf(patch);
    const name = sources.nameOf(own);
    // The diff may start from a monorepo's root, and the rankings from one package.
    const file = isKnown(name) || isSupport(name) ? name : (others.find(isRanked) ?? name);
    if (file !== name) {
      const message = `${name} in the diff is taken to be the ranked file ${file}`;
      warnings.push({
        code: 'other-root',
        message,
        help: "`git diff --relative`, run in the tests' folder, leaves no doubt.",
      });
    }
    return { file, patch };
  });
  const product = named.filter(({ file }) => isRanked(file) || (isScript(file) && !isSupport(file)));
  return [...groupBy(product, ({ file }) => file)].map(([file, own]) => {
    if (own.length > 1)
      refuse('bad-input', `${input.name} changes ${file} more than once`, `Join its commits. ${HELP}`, {
        file: input.name,
      });
    return fixedFile(file, own[0].patch, sources, warnings);
  });
}
