// Answers as the extension shows them.
import path from 'node:path';
import { parsePatch } from 'diff';
import type { Fix, Location, Slice } from '../../index.ts';
import type { Slicing } from '../../slicer/slicing.ts';
import { fileOnDisk } from '../../support/file-kinds.ts';
import type { AnyProblem } from '../../support/problem.ts';
import { nameFrom } from '../../support/source-files.ts';
import { plural } from '../../support/wording.ts';
import { missingSentence } from '../../viz/caveats.ts';
import { openingOf, remarksOf } from '../../viz/story.ts';
import { digestOfSource, type Line, type ShownFix, type ShownSlice, type ShownSuspect } from '../messages.ts';
import { sentenceOf } from '../sentences.ts';

const MOST_SUSPECTS = 5;

/** The user has picked the test, and sees an edit for themselves. The help of the others is about flags and options. */
export const caveatsOf = (warnings: AnyProblem[]): string[] =>
  warnings
    .filter(({ code }) => code !== 'partial-recording' && code !== 'changed-since')
    .map((warning) => sentenceOf({ ...warning, help: undefined }));

/** A debugging session may have run in another folder than `cwd`. */
export const lineFrom = (cwd: string, { recording }: Slicing, { file, line }: Line): Line => ({
  file: nameFrom(cwd, path.resolve(recording.cwd, file)),
  line,
});

export function shownSlice(id: number, slice: Slice, slicing: Slicing, cwd: string): ShownSlice {
  const { criteria, story = [], told = 0, warnings } = slice;
  const at = (line: Line): Line => lineFrom(cwd, slicing, line);
  const criterion = criteria[told];
  const others = criteria.length - 1;
  const files = slicing.recording.trace.files.filter((file) => fileOnDisk(file.path) === file.path);
  return {
    id,
    heading: openingOf(criterion).map((row) => row.replace(/^✗/, '').trim()),
    criterion: { ...at(criterion), isFailure: Boolean(criterion.asserted ?? criterion.failed ?? criterion.uncaught) },
    entries: story.map((entry, i) => {
      const { kind, code, detail } = entry;
      return { ...at(entry), kind, code, detail, remarks: remarksOf(entry, story[i - 1]) };
    }),
    lines: slicing.explain().map((each) => ({ ...at(each), detail: each.reason === 'call' ? '' : each.detail })),
    caveats: [
      ...caveatsOf(warnings),
      ...[missingSentence(slice) ?? []].flat(),
      ...(others > 0 ? [`${plural(others, 'other failure')} may have another cause`] : []),
    ],
    sources: Object.fromEntries(
      files.map(({ path: file, source }) => [at({ file, line: 0 }).file, digestOfSource(source.text)]),
    ),
  };
}

function shownFix({ diff }: Fix): ShownFix {
  const [{ oldFileName, hunks }] = parsePatch(diff);
  const rows = hunks[0].lines.filter((row) => !row.startsWith('\\')).map((row) => row.replace(/\r$/, ''));
  const isChange = (row: string): boolean => !row.startsWith(' ');
  const first = rows.findIndex(isChange);
  const changed = rows.slice(first, rows.findLastIndex(isChange) + 1);
  return {
    file: oldFileName!.replace(/^a\//, ''),
    line: hunks[0].oldStart + first,
    count: changed.filter((row) => !row.startsWith('+')).length,
    lines: changed.filter((row) => !row.startsWith('-')).map((row) => row.slice(1)),
  };
}

/** The first few, and any other that has a fix. `told` is the test that the story is about. */
export function shownSuspects({ rankings, fixes }: Location, told: string | undefined): ShownSuspect[] {
  return rankings.combined.flatMap((suspect, i) => {
    const { rank, file, line, column, cited, score, reasons, values } = suspect;
    const own = fixes.filter((fix) => fix.file === file && fix.line === line && fix.column === column);
    if (i >= MOST_SUSPECTS && own.length === 0) return [];
    const evidence = [
      ...(values
        ? [`failing: ${values.failing.detail}${values.failing.test === told ? '' : ` (in "${values.failing.test}")`}`]
        : []),
      ...(values?.passing ? [`passing: ${values.passing.detail}`] : []),
      ...reasons,
    ];
    return { rank, file, line: cited?.line ?? line, chance: score, evidence, fixes: own.map(shownFix) };
  });
}
