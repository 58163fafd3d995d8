// Frames as V8, Firefox, Safari and the test runners write them.
import type { StackFrame } from './stack.ts';

const POSITION = /^(.+?):(\d+)(?::(\d+))?$/;

function frameAt(position: string, name: string | undefined): StackFrame | undefined {
  const [, location, line, column] = POSITION.exec(position) ?? [];
  // The caller of `eval` has a frame of its own.
  if (location === undefined || /^eval at | line \d+ > /.test(location) || Number(line) < 1) return undefined;
  const own = name?.replace(/^async[ *]|^.*\*|\/?<$| \[as .*\]$/g, '');
  return { location, line: Number(line), column: column ? Number(column) : undefined, function: own || undefined };
}

/** `name (position)`, or the position alone. A path may have parentheses, but a name has none after a space. */
function v8Frame(text: string): StackFrame | undefined {
  const open = text.endsWith(')') ? text.indexOf(' (') : -1;
  return open < 0
    ? frameAt(text.replace(/^async /, ''), undefined)
    : frameAt(text.slice(open + 2, -1), text.slice(0, open));
}

const SCRIPT_POSITION = String.raw`[^\s()]+\.(?:[cm]?[jt]sx?|vue|svelte|html?)(?:\?\S*?)?:\d+(?::\d+)?`;
/** Chrome puts `@` between a name and its position, and Safari a dash. */
const CONSOLE_FRAME = new RegExp(String.raw`^(?:(\S.*?)\s+)?[@—]\s+(${SCRIPT_POSITION}|[\w()]+:\d+)$`);
/** Firefox puts a space and Safari parentheses. So does ordinary text, so these count only below an error. */
const PLAIN_CONSOLE_FRAME = new RegExp(
  String.raw`^(\S+|\(anonymous function\)|\w+ Code) (?:(${SCRIPT_POSITION})|\((${SCRIPT_POSITION})\))$`,
);

/** A frame as a browser's console lists it, often with no folder and no column. */
export function consoleFrame(text: string, isBelowError: boolean): StackFrame | undefined {
  const [, name, position, enclosed] =
    CONSOLE_FRAME.exec(text) ?? (isBelowError ? PLAIN_CONSOLE_FRAME.exec(text) : undefined) ?? [];
  return frameAt(position ?? enclosed ?? '', /^[(<]/.test(name) ? undefined : name);
}

export function javaScriptFrame(given: string, isInStack: boolean): StackFrame | undefined {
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
