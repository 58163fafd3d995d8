// Stack traces show the user's own positions and names, and none of the runtime's frames.
import { host, type Host } from '../host.ts';
import {
  append,
  apply,
  defineProperty,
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
const SafeError = Error;
const relocations = new SafeWeakMap<object, true>();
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
  relocations.set(copy, true);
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
    // One formatter may call another.
    const place = relocations.has(frame)
      ? undefined
      : host.locate(file, frame.getLineNumber() ?? 0, frame.getColumnNumber() ?? 0);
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

/** Whatever formatter the program installs is wrapped too, so that source maps and `callsites` keep working. */
export function disguiseStacks(): void {
  const wrappers = new SafeWeakMap<Prepare, Prepare>();
  const wrap = (formatter: Prepare): Prepare => {
    if (!wrappers.has(formatter)) {
      const prepareStackTrace: Prepare = (error, frames) => apply(formatter, Error, [error, restore(error, frames)]);
      wrappers.set(formatter, prepareStackTrace).set(prepareStackTrace, prepareStackTrace);
    }
    return wrappers.get(formatter)!;
  };
  const standard = wrap((Error as { prepareStackTrace?: Prepare }).prepareStackTrace ?? format);
  let current = standard;
  Object.defineProperty(Error, 'prepareStackTrace', {
    get: () => current,
    set(this: unknown, value: unknown) {
      if (this === SafeError) current = typeof value === 'function' ? wrap(value as Prepare) : standard;
      else
        defineProperty(this as object, 'prepareStackTrace', {
          value,
          writable: true,
          enumerable: true,
          configurable: true,
        });
    },
    configurable: true,
  });
}
