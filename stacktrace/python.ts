// Python's tracebacks, and pytest's reports. Both have the innermost frame last, and a cause before its effect.
import type { LogLine, Stack, StackFrame } from './stack.ts';

const FRAME = /^File "(.+)", line ([1-9]\d*)(?:, in (.+))?$/;
const PYTEST_FRAME = /^(.+\.py):([1-9]\d*):(?: in (\S+)| [\w.]+)?$/;
const PYTEST_MESSAGE = /^E {2,}(\S.*)$/;
/** The rule between the frames of one report has spaces in it, and is no end. */
const PYTEST_HEADING = /^(?:_{2,} .+ _{2,}|[=-]{3,}(?: .+ [=-]{3,})?)$/;
const START = /Traceback \(most recent call last\):$/;
const CHAIN = /^(?:The above exception was the direct cause|During handling of the above exception)/;
const NAMES_ERROR = /^[\w.]*(?:Error|Exception|Exit|Interrupt|Warning)(?::|$)/;

export function pythonStacks(lines: LogLine[]): Stack[] {
  const stacks: Stack[] = [];
  let frames: StackFrame[] = [];
  let message: string | undefined;
  /** Of the last frame of a traceback. Its code stands further in, and the message further out. */
  let margin: number | undefined;
  let chainStart = 0;
  let isChained = false;

  function end(): void {
    if (frames.length > 0) {
      if (isChained && stacks.length > 0) stacks[chainStart].isCause = true;
      else chainStart = stacks.length;
      stacks.splice(chainStart, 0, { message: message ?? '', isCause: false, frames: frames.reverse() });
      isChained = false;
    }
    [frames, message, margin] = [[], undefined, undefined];
  }

  for (const line of lines) {
    const { text } = line;
    const plain = FRAME.exec(text);
    const [, location, number, name] = plain ?? PYTEST_FRAME.exec(text) ?? [];
    if (location !== undefined) {
      frames.push({ location, line: Number(number), function: name === '<module>' ? undefined : name });
      margin = plain ? line.margin : undefined;
    } else if (START.test(text) || PYTEST_HEADING.test(text)) end();
    else if (CHAIN.test(text)) {
      end();
      isChained = true;
    } else if (margin === undefined) message ??= PYTEST_MESSAGE.exec(text)?.[1];
    else if (text !== '' && (line.margin < margin || NAMES_ERROR.test(text))) {
      message = text;
      end();
    }
  }
  end();
  return stacks;
}
