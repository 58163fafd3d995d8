// Stack traces show the user's own positions and names, and none of the runtime's frames.
import { host, type Host } from '../host.ts';
import {
  append,
  apply,
  indexOf,
  isNativeError,
  lastIndexOf,
  SafeWeakMap,
  sliceText,
  toText,
  uncurry,
} from '../intrinsics.ts';
import { RUNTIME } from '../trace/format.ts';

type Prepare = (error: Error, frames: NodeJS.CallSite[]) => unknown;

/** The folder of the compiled runtime, as a URL. */
const OWN_FILES = new URL('../../', import.meta.url).href;
const MADE_UP_NAMES = /(?:\$\$w\w*\.?)+/g;
const replace = uncurry<RegExp, [string, string], string>(RegExp.prototype[Symbol.replace]);
const errorText = uncurry(Error.prototype.toString);

const METHODS = [
  ...['getThis', 'getTypeName', 'getFunction', 'getMethodName', 'getFileName', 'getEvalOrigin', 'getPromiseIndex'],
  ...['getScriptNameOrSourceURL', 'getScriptHash', 'getPosition', 'getEnclosingLineNumber', 'getEnclosingColumnNumber'],
  ...['isToplevel', 'isEval', 'isNative', 'isConstructor', 'isAsync', 'isPromiseAll'],
];

const withoutMadeUpNames = (text: string): string =>
  indexOf(text, RUNTIME) < 0 ? text : replace(MADE_UP_NAMES, text, '');

function relocated(frame: NodeJS.CallSite, line: number, column: number): NodeJS.CallSite {
  const copy: Record<string, unknown> = {
    getLineNumber: () => line,
    getColumnNumber: () => column,
    getFunctionName: () => withoutMadeUpNames(frame.getFunctionName() ?? '') || null,
    toString() {
      const text = withoutMadeUpNames(toText(frame));
      const position = `:${frame.getLineNumber()}:${frame.getColumnNumber()}`;
      const at = lastIndexOf(text, position);
      return at < 0 ? text : `${sliceText(text, 0, at)}:${line}:${column}${sliceText(text, at + position.length)}`;
    },
  };
  for (let i = 0; i < METHODS.length; i++)
    copy[METHODS[i]] = () => (frame as never as Record<string, () => unknown>)[METHODS[i]]();
  return copy as unknown as NodeJS.CallSite;
}

type TracedFrame = { file: string } & NonNullable<ReturnType<Host['locate']>>;
const firstFrames = new SafeWeakMap<object, TracedFrame>();

/** The first frame of an error's stack that is in an instrumented file. */
export function firstTracedFrame(error: object): TracedFrame | undefined {
  // V8 formats a stack when it is first looked at, and some versions keep it behind a getter.
  if (isNativeError(error)) void error.stack;
  return firstFrames.get(error);
}

function restore(error: Error, frames: NodeJS.CallSite[]): NodeJS.CallSite[] {
  const restored: NodeJS.CallSite[] = [];
  for (let i = 0; i < frames.length; i++) {
    const frame = frames[i];
    const file = frame.getFileName() ?? '';
    if (lastIndexOf(file, OWN_FILES, 0) === 0) continue;
    const place = host.locate(file, frame.getLineNumber() ?? 0, frame.getColumnNumber() ?? 0);
    if (place !== undefined && !firstFrames.has(error)) firstFrames.set(error, { file, ...place });
    append(restored, place === undefined ? frame : relocated(frame, place.line, place.column));
  }
  return restored;
}

function format(error: Error, frames: NodeJS.CallSite[]): string {
  let text = errorText(error);
  for (let i = 0; i < frames.length; i++) text += `\n    at ${toText(frames[i])}`;
  return text;
}

/**
 * A formatter that the program installs later replaces this one, and sees the instrumented text's columns. Its lines
 * are right in JavaScript files, because the instrumenter keeps code on its line.
 */
export function disguiseStacks(): void {
  const formatter = (Error as { prepareStackTrace?: Prepare }).prepareStackTrace ?? format;
  const prepareStackTrace: Prepare = (error, frames) => apply(formatter, Error, [error, restore(error, frames)]);
  Object.defineProperty(Error, 'prepareStackTrace', { value: prepareStackTrace, writable: true, configurable: true });
}
