// A program in the fragment of a link: `link:1:`, and then its JSON, deflated, in base64 for URLs.
// Links are handed out and kept, so every later release must read each version of this.
import { bytesOf } from '../../../slicer/portable/unpack.ts';
import { isFileName, type ProgramFile } from '../../html/report.ts';
import { base64Of, compress, decompress } from '../files.ts';
import type { Content } from '../live/program.ts';

/** No file's name has a colon, so this is never taken for one of the page's own programs. */
const PREFIX = 'link:';
const VERSION = 1;
const MOST_LINK_CHARACTERS = 60_000;
const MOST_LINK_BYTES = 1 << 20;
const MOST_LINK_FILES = 50;

export const CUT_SHORT =
  'This link is cut short or damaged. Copy all of it, as mail and chat often break a long link, or ask for it again.';
const TOO_LARGE = `The program is too large for a link, which holds ${MOST_LINK_FILES} files and ${MOST_LINK_BYTES >> 20} MB, in ${MOST_LINK_CHARACTERS.toLocaleString('en')} characters. Pass it on as files.`;

export const isLinked = (program: string): boolean => program.startsWith(PREFIX);

export async function pack({ files, expected }: Content): Promise<string> {
  const json = JSON.stringify({ files: files.map(({ name, text }) => ({ name, text })), expected });
  if (files.length > MOST_LINK_FILES || new Blob([json]).size > MOST_LINK_BYTES) throw new Error(TOO_LARGE);
  const base64 = base64Of(await compress(json, 'deflate'));
  const data = base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  if (data.length > MOST_LINK_CHARACTERS) throw new Error(TOO_LARGE);
  return `${PREFIX}${VERSION}:${data}`;
}

const isFile = (file?: Partial<ProgramFile>): boolean =>
  typeof file?.text === 'string' && typeof file.name === 'string' && isFileName(file.name);

function isContent(data?: Partial<Content>): data is Content {
  const { files, expected } = data ?? {};
  if (typeof expected !== 'string' || !Array.isArray(files) || files.length === 0 || !files.every(isFile)) return false;
  // A second file of one name would run without ever being shown.
  return new Set(files.map(({ name }) => name.toLowerCase())).size === files.length;
}

/** Throws an error whose message is for the reader. */
export async function unpack(program: string): Promise<Content> {
  const [, version, data] = /^link:(\d+):([\w-]+)$/.exec(program) ?? [];
  if (Number(version) > VERSION)
    throw new Error('This link was made by a newer whyslice than this page. Open it in the page that it came from.');
  if (Number(version) !== VERSION) throw new Error(CUT_SHORT);
  if (data.length > MOST_LINK_CHARACTERS) throw new Error(TOO_LARGE);
  let content: Partial<Content> | undefined;
  try {
    const bytes = bytesOf(data.replaceAll('-', '+').replaceAll('_', '/'));
    content = JSON.parse(await decompress(bytes, 'deflate', MOST_LINK_BYTES));
  } catch (cause) {
    throw new Error(cause instanceof RangeError ? TOO_LARGE : CUT_SHORT, { cause });
  }
  if (!isContent(content)) throw new Error(CUT_SHORT);
  if (content.files.length > MOST_LINK_FILES) throw new Error(TOO_LARGE);
  return { files: content.files.map(({ name, text }) => ({ name, text })), expected: content.expected };
}
