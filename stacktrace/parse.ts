// Finds stack traces in text, whatever stands around them.
import { stripVTControlCharacters } from 'node:util';
import { javaFrame } from './java.ts';
import { consoleFrame, javaScriptFrame } from './javascript.ts';
import { pythonStacks } from './python.ts';
import type { LogLine, Stack, StackFrame } from './stack.ts';

/** No frame is this long, and a minified line is not worth searching. */
const LONGEST_LINE = 4096;

const TIME = String.raw`(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;
/** What logs put before each line: a job's name, a time, a level, a container, a quote. */
const PREFIX = new RegExp(
  String.raw`^(?:(?:[^\t]*\t){2}(?=\ufeff?\d{4}-))?(?:[\s>#|│]|\[?${TIME}\]?|\[(?!cause\]|native code\])[\w .:-]+\](?=\s)|##\[\w+\]|[\w.-]+ +\||npm (?:ERR!|error))*`,
);
const CAUSE = /^(?:\[cause\]|Caused by|Cause):\s*/i;
const SUPPRESSED = /^Suppressed: /;
/** Java names the thread before an error, and Chrome's console the place. */
const BEFORE_MESSAGE = /^Exception in thread "[^"]*" |^\S+:\d+ (?=Uncaught |\w*Error\b)/;
const NAMES_ERROR = /^(?:Uncaught (?:\(in promise\) )?|Unhandled Promise Rejection: )?[\w$.]*(?:Error|Exception)\b/;
/** Lines inside a stack that name no place. */
const PLACELESS = /^$|^at \S|^\.\.\. \d+ |\[native code\]$/;
/** What a console puts between the frames of two turns of the event loop. */
const ASYNC_GAP =
  /^(?:\(?[Aa]sync\b.*|.* \(async\)|await in \S+|Promise\.\w+|set(?:Timeout|Interval)|requestAnimationFrame)$/;

/** A log in JSON has a whole stack on one line. */
const ESCAPED_BREAK = /(?:\\r)?\\n((?:\\t| )+(?=at )|(?:\\t| )*(?=Caused by: |Suppressed: ))/g;

function linesOf(given: string): LogLine[] {
  const text = stripVTControlCharacters(given)
    .replaceAll('\u00a0', ' ')
    .replace(ESCAPED_BREAK, (_, indent: string) => `\n${indent.replaceAll('\\t', '\t')}`);
  return text.split(/\r\n|[\r\n]/).map((raw) => {
    const whole = raw.slice(0, LONGEST_LINE).trimEnd();
    const own = whole.replace(PREFIX, '').trimStart();
    return { text: own, margin: whole.length - own.length };
  });
}

/** The frames of one error, and the line with its message. */
interface Block {
  heading: LogLine;
  frames: StackFrame[];
}

const isMessage = ({ text }: LogLine): boolean =>
  [CAUSE, SUPPRESSED, NAMES_ERROR].some((pattern) => pattern.test(text));

/** Those with a message, and below it the innermost frame. */
function blocksIn(lines: LogLine[]): Block[] {
  const blocks: Block[] = [];
  let current: Block | undefined;
  let above: LogLine[] = [];
  for (const { text, margin } of lines) {
    const last = above.at(-1)?.text ?? '';
    const written = javaFrame(text) ?? javaScriptFrame(text, current !== undefined || last.startsWith('stack: '));
    const frame = written ?? consoleFrame(text, current !== undefined || NAMES_ERROR.test(last));
    if (frame === undefined) {
      if (PLACELESS.test(text) || (current !== undefined && ASYNC_GAP.test(text))) continue;
      current = undefined;
      above.push({ text: text.replace(BEFORE_MESSAGE, ''), margin });
      continue;
    }
    if (current === undefined) {
      current = { heading: above.findLast(isMessage) ?? above.at(-1) ?? { text: '', margin }, frames: [] };
      blocks.push(current);
      above = [];
    }
    // Below an error's own stack, Chrome's console lists the same frames again.
    const isRepeated =
      written === undefined &&
      current.frames.some(({ location, line }) => line === frame.line && location.endsWith(frame.location));
    if (!isRepeated) current.frames.push(frame);
  }
  return blocks;
}

/** Java prints what an error suppressed, indented, before its cause. Here a chain of causes stays together. */
function topDownStacks(lines: LogLine[]): Stack[] {
  const errors: { margin: number; chain: Stack[]; suppressed: Stack[] }[] = [];
  /** Of the outermost suppressed error that has not ended yet. */
  let suppressedMargin = Infinity;
  for (const { heading, frames } of blocksIn(lines)) {
    const { text, margin } = heading;
    const message = text.replace(CAUSE, '').replace(SUPPRESSED, '');
    const error = errors.at(-1);
    if (error !== undefined && SUPPRESSED.test(text)) {
      if (margin > error.margin) suppressedMargin = Math.min(suppressedMargin, margin);
      error.suppressed.push({ message, isCause: false, isSuppressed: true, frames });
    } else if (error !== undefined && CAUSE.test(text) && margin >= suppressedMargin) {
      error.suppressed.push({ message, isCause: true, isSuppressed: true, frames });
    } else {
      suppressedMargin = Infinity;
      if (error !== undefined && CAUSE.test(text)) error.chain.push({ message, isCause: true, frames });
      else errors.push({ margin, chain: [{ message, isCause: false, frames }], suppressed: [] });
    }
  }
  return errors.flatMap(({ chain, suppressed }) => [...chain, ...suppressed]);
}

export function parseStacks(text: string): Stack[] {
  const lines = linesOf(text);
  return [...topDownStacks(lines), ...pythonStacks(lines)];
}
