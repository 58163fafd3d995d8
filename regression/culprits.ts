// A hunk as users get it.
import { formatPatch, FILE_HEADERS_ONLY } from 'diff';
import { decodeText } from '../support/decode.ts';
import { nameFrom } from '../support/source-files.ts';
import type { Version } from './changes.ts';
import { isBinary, merged, type Hunk } from './hunks.ts';

/** A change that the failing tests need undone, with the others of its list, to pass. */
export interface CulpritHunk {
  /** Its first line in the working tree, or the line after what it has removed. */
  file: string;
  line: number;
  /** Unified, from the old text to the new. */
  diff: string;
}

const rowsOf = (sign: string, lines: string[]): string[] =>
  lines.map((line) => sign + decodeText(Buffer.from(line, 'latin1')).replace(/[\r\n]+$/, ''));

function diffOf(cwd: string, { change, kind, oldStart, start, removed, added }: Hunk): string {
  const nameOf = (side: string, version?: Version): string =>
    version ? `${side}/${nameFrom(cwd, version.file)}` : '/dev/null';
  const [oldFileName, newFileName] = [nameOf('a', change.before), nameOf('b', change.after)];
  if (kind === 'file' && isBinary(change)) return `Binary files ${oldFileName} and ${newFileName} differ\n`;
  const lines = [...rowsOf('-', removed), ...rowsOf('+', added)];
  const counts = { oldStart: oldStart + 1, oldLines: removed.length, newStart: start + 1, newLines: added.length };
  const hunks = lines.length > 0 ? [{ ...counts, lines }] : [];
  return formatPatch(
    { oldFileName, newFileName, oldHeader: undefined, newHeader: undefined, hunks },
    FILE_HEADERS_ONLY,
  );
}

export const culpritsOf = (cwd: string, hunks: Hunk[]): CulpritHunk[] =>
  merged(hunks).map((hunk) => ({ file: hunk.change.name, line: hunk.start + 1, diff: diffOf(cwd, hunk) }));
