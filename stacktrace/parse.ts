// Finds stack traces in text, whatever stands around them.
import { stripVTControlCharacters } from 'node:util';

export interface Frame {
  /** As written: a path or a URL. */
  location: string;
  line: number;
  column?: number;
  function?: string;
}

export interface Stack {
  /** Empty if none stands before the frames. */
  message: string;
  /** Whether it is the `cause` of the one before. */
  isCause: boolean;
  frames: Frame[];
}

/** No frame is this long, and a minified line is not worth searching. */
const LONGEST_LINE = 4096;

const TIME = String.raw`(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;
/** What logs put before each line: a job's name, a time, a level, a container, a quote. */
const PREFIX = new RegExp(
  String.raw`^(?:(?:[^\t]*\t){2}(?=\ufeff?\d{4}-))?(?:[\s>#|│]|\[?${TIME}\]?|\[(?!cause\]|native code\])[\w .:-]+\](?=\s)|##\[\w+\]|[\w.-]+ +\||npm (?:ERR!|error))*`,
);
const POSITION = /^(.+?):(\d+)(?::(\d+))?$/;
const CAUSE = /^(?:\[cause\]|Caused by|Cause):\s*/i;
const NAMES_ERROR = /^(?:Uncaught )?[\w$.]*(?:Error|Exception)\b/;
/** Lines inside a stack that name no place. */
const PLACELESS = /^$|^at \S|^\.\.\. \d+ |\[native code\]$/;

function frameAt(position: string, name: string | undefined): Frame | undefined {
  const [, location, line, column] = POSITION.exec(position) ?? [];
  // The caller of `eval` has a frame of its own.
  if (location === undefined || /^eval at | line \d+ > /.test(location) || Number(line) < 1) return undefined;
  const own = name?.replace(/^async[ *]|^.*\*|\/?<$| \[as .*\]$/g, '');
  return { location, line: Number(line), column: column ? Number(column) : undefined, function: own || undefined };
}

/** `name (position)`, or the position alone. A path may have parentheses, but a name has none after a space. */
function v8Frame(text: string): Frame | undefined {
  const open = text.endsWith(')') ? text.indexOf(' (') : -1;
  return open < 0
    ? frameAt(text.replace(/^async /, ''), undefined)
    : frameAt(text.slice(open + 2, -1), text.slice(0, open));
}

function frameOf(given: string, isInStack: boolean): Frame | undefined {
  // `util.inspect` and JSON leave marks after the last frame.
  const text = given.replace(/(?<=[\d)])(?: \{|["'].*|,)$/, '');
  const [, marked] = /^(?:at|›) (.+)$/.exec(text) ?? /\s{2}at (.+)$/.exec(text) ?? [];
  if (marked !== undefined) return v8Frame(marked);
  const [, vitestName, vitestPosition] = /^❯ (?:(\S+) )?(.+:\d+:\d+)$/.exec(text) ?? [];
  if (vitestPosition !== undefined) return frameAt(vitestPosition, vitestName);
  // Firefox and Safari
  const [, name, position] = /^((?:global|module|eval) code|(?:[\w* ]+\*)?[^\s@:*]*)@(.+:\d+)$/.exec(text) ?? [];
  if (position !== undefined && !/^\.{0,2}\/|node_modules\/$/.test(name)) return frameAt(position, name);
  // Safari leaves out an empty name, and TAP the `at`.
  const isBare = /^\w+:\/\/\S+:\d+:\d+$/.test(text) || (isInStack && /^(?:[^\s:]+ ){0,3}\(?\S+:\d+:\d+\)?$/.test(text));
  return isBare ? v8Frame(text) : undefined;
}

export function parseStacks(given: string): Stack[] {
  // A log in JSON has a whole stack on one line.
  const text = stripVTControlCharacters(given)
    .replaceAll('\u00a0', ' ')
    .replace(/(?:\\r)?\\n(?= +at )/g, '\n');
  const stacks: Stack[] = [];
  let current: Stack | undefined;
  let heading: string[] = [];
  for (const raw of text.split(/\r\n|[\r\n]/)) {
    const line = raw.slice(0, LONGEST_LINE).replace(PREFIX, '').trim();
    const frame = frameOf(line, current !== undefined || /^stack: /.test(heading.at(-1) ?? ''));
    if (frame === undefined) {
      if (PLACELESS.test(line)) continue;
      current = undefined;
      heading.push(line);
      continue;
    }
    if (current === undefined) {
      const message = heading.findLast((each) => CAUSE.test(each) || NAMES_ERROR.test(each)) ?? heading.at(-1) ?? '';
      current = { message: message.replace(CAUSE, ''), isCause: CAUSE.test(message) && stacks.length > 0, frames: [] };
      stacks.push(current);
      heading = [];
    }
    current.frames.push(frame);
  }
  return stacks;
}
