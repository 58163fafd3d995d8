// Stack traces show the user's own positions and names, and none of the runtime's frames.
import url from 'node:url';
import { RUNTIME } from '../../trace/format.ts';
import { host, type Position } from '../host.ts';
import {
  append,
  apply,
  defineProperty,
  indexOf,
  isNativeError,
  lastIndexOf,
  replace,
  SafeWeakMap,
  sliceText,
  startsWith,
  toText,
  uncurry,
} from '../intrinsics.ts';

type Methods = Record<string, () => unknown>;
type Prepare = (error: Error, frames: NodeJS.CallSite[]) => unknown;

const MADE_UP_NAMES = /(?:\$\$w\w*\.?)+/g;
const FRAME_POSITION = /^(\s*at (?:async )?(?:[^(\n]*\()?)(.+):(\d+):(\d+)(?=\)?$)/gm;
const { fileURLToPath } = url;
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

/** A moved frame. It has the name and the prototype methods of a real one, as tap and source-map-support rely on those. */
class CallSite {
  readonly #frame: NodeJS.CallSite;
  readonly #place: Position;

  constructor(frame: NodeJS.CallSite, place: Position) {
    this.#frame = frame;
    this.#place = place;
    relocations.set(this, true);
  }

  getLineNumber(): number {
    return this.#place.line;
  }

  getColumnNumber(): number {
    return this.#place.column;
  }

  getFunctionName(): string | null {
    return withoutMadeUpNames(this.#frame.getFunctionName() ?? '') || null;
  }

  toString(): string {
    const text = withoutMadeUpNames(toText(this.#frame));
    const position = `:${this.#frame.getLineNumber()}:${this.#frame.getColumnNumber()}`;
    const at = lastIndexOf(text, position);
    const { line, column } = this.#place;
    return at < 0 ? text : `${sliceText(text, 0, at)}:${line}:${column}${sliceText(text, at + position.length)}`;
  }

  static {
    for (const name of METHODS) {
      (this.prototype as never as Methods)[name] = function (this: CallSite) {
        return (this.#frame as never as Methods)[name]();
      };
    }
  }
}

export type TracedFrame = { file: string } & Position;
const firstFrames = new SafeWeakMap<object, TracedFrame>();

/** The sites of a package are negative. */
export function noteFrame(error: object, file: string, place: Position): void {
  if (place.source >= 0 && !firstFrames.has(error)) firstFrames.set(error, { file, ...place });
}

/** The first frame of an error's stack that is in a traced file of the program's. */
export function firstTracedFrame(error: object): TracedFrame | undefined {
  // V8 formats a stack when it is first looked at, and some versions keep it behind a getter.
  if (isNativeError(error)) void error.stack;
  return firstFrames.get(error);
}

/** Adds to `transformed` the files whose frames can be mapped only once the formatter has applied their source maps. */
function restore(error: Error, frames: NodeJS.CallSite[], transformed: string[]): NodeJS.CallSite[] {
  const restored: NodeJS.CallSite[] = [];
  for (let i = 0; i < frames.length; i++) {
    const frame = frames[i];
    const file = frame.getFileName() ?? '';
    if (lastIndexOf(file, host.ownFiles, 0) === 0) continue;
    // One formatter may call another.
    const found = relocations.has(frame)
      ? undefined
      : host.locate(file, frame.getLineNumber() ?? 0, frame.getColumnNumber() ?? 0, () => frame.getScriptHash());
    if (found === 'transformed') append(transformed, file);
    const place = found === 'transformed' ? undefined : found;
    if (place !== undefined) noteFrame(error, file, place);
    append(restored, place === undefined ? frame : (new CallSite(frame, place) as never));
  }
  return restored;
}

/**
 * A source map names by its path what was loaded by its URL. To make a URL of each name in a stack instead would call
 * `process.cwd`, which a test may have replaced.
 */
const pathOf = (file: string): string => (startsWith(file, 'file:') ? fileURLToPath(file) : file);

function restoreText(error: Error, text: string, files: string[]): string {
  return replace(FRAME_POSITION, withoutMadeUpNames(text), (whole, before, file, line, column) => {
    let place: ReturnType<typeof host.locate>;
    for (let i = 0; i < files.length; i++)
      if (files[i] === file || pathOf(files[i]) === file) place = host.locate(file, +line, +column);
    if (typeof place !== 'object') return whole;
    noteFrame(error, file, place);
    return `${before}${file}:${place.line}:${place.column}`;
  });
}

let isFormatting = false;

function formatWith(formatter: Prepare, error: Error, frames: NodeJS.CallSite[]): unknown {
  const transformed: string[] = [];
  const restored = restore(error, frames, transformed);
  if (transformed.length === 0 || isFormatting) return apply(formatter, SafeError, [error, restored]);
  isFormatting = true;
  try {
    const stack: unknown = apply(formatter, SafeError, [error, restored]);
    return typeof stack === 'string' ? restoreText(error, stack, transformed) : stack;
  } finally {
    isFormatting = false;
  }
}

function format(error: Error, frames: NodeJS.CallSite[]): string {
  let text = errorText(error);
  for (let i = 0; i < frames.length; i++) text += `\n    at ${toText(frames[i])}`;
  return text;
}

/** The formatter that this realm would have without whyslice. */
let installed: Prepare = format;

export const formatAsInstalled: Prepare = (error, frames) => apply(installed, SafeError, [error, frames]);

/**
 * Whatever formatter the program installs is wrapped too, so that source maps and `callsites` keep working.
 * @startup
 */
export function disguiseStacks(): void {
  const wrappers = new SafeWeakMap<Prepare, Prepare>();
  const wrapped = new SafeWeakMap<Prepare, Prepare>();
  const wrap = (formatter: Prepare): Prepare => {
    if (!wrappers.has(formatter)) {
      const prepareStackTrace: Prepare = (error, frames) => formatWith(formatter, error, frames);
      wrappers.set(formatter, prepareStackTrace);
      wrapped.set(prepareStackTrace, formatter);
    }
    return wrappers.get(formatter)!;
  };
  const standard = (installed = (Error as { prepareStackTrace?: Prepare }).prepareStackTrace ?? format);
  Object.defineProperty(Error, 'prepareStackTrace', {
    get: () => wrap(installed),
    set(this: unknown, value: unknown) {
      if (this === SafeError)
        installed = typeof value === 'function' ? (wrapped.get(value as Prepare) ?? (value as Prepare)) : standard;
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
