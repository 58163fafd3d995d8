// Finds stack traces in text, whatever stands around them.
import { stripVTControlCharacters } from 'node:util';
import { javaFrame } from './java.ts';
import { javaScriptFrame } from './javascript.ts';
import { pythonStacks } from './python.ts';
import type { Line, Stack } from './stack.ts';

/** No frame is this long, and a minified line is not worth searching. */
const LONGEST_LINE = 4096;

const TIME = String.raw`(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;
/** What logs put before each line: a job's name, a time, a level, a container, a quote. */
const PREFIX = new RegExp(
  String.raw`^(?:(?:[^\t]*\t){2}(?=\ufeff?\d{4}-))?(?:[\s>#|│]|\[?${TIME}\]?|\[(?!cause\]|native code\])[\w .:-]+\](?=\s)|##\[\w+\]|[\w.-]+ +\||npm (?:ERR!|error))*`,
);
const CAUSE = /^(?:\[cause\]|Caused by|Cause):\s*/i;
const THREAD = /^Exception in thread "[^"]*" /;
const NAMES_ERROR = /^(?:Uncaught )?[\w$.]*(?:Error|Exception)\b/;
/** Lines inside a stack that name no place. */
const PLACELESS = /^$|^at \S|^\.\.\. \d+ |\[native code\]$/;

function linesOf(given: string): Line[] {
  // A log in JSON has a whole stack on one line.
  const text = stripVTControlCharacters(given)
    .replaceAll('\u00a0', ' ')
    .replace(/(?:\\r)?\\n(?:(?:\\t| +)(?=at )|(?=Caused by: ))/g, '\n  ');
  return text.split(/\r\n|[\r\n]/).map((raw) => {
    const whole = raw.slice(0, LONGEST_LINE).trimEnd();
    const own = whole.replace(PREFIX, '').trimStart();
    return { text: own, margin: whole.length - own.length };
  });
}

/** Those with a message, and below it the innermost frame. */
function topDownStacks(lines: Line[]): Stack[] {
  const stacks: Stack[] = [];
  let current: Stack | undefined;
  let heading: string[] = [];
  for (const { text: line } of lines) {
    const frame =
      javaFrame(line) ?? javaScriptFrame(line, current !== undefined || /^stack: /.test(heading.at(-1) ?? ''));
    if (frame === undefined) {
      if (PLACELESS.test(line)) continue;
      current = undefined;
      heading.push(line.replace(THREAD, ''));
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

export function parseStacks(text: string): Stack[] {
  const lines = linesOf(text);
  return [...topDownStacks(lines), ...pythonStacks(lines)];
}
