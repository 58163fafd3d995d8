// Which channel a path, a descriptor or a FileHandle stands for, and where in it the next read or write goes.
import { constants } from 'node:fs';
import url from 'node:url';
import { Boundary, type Origin, type StepId } from '../../trace/format.ts';
import { host } from '../host.ts';
import { getPrototypeOf, indexOf, isObject, isProxy, isTypedArray, SafeMap, SafeWeakMap } from '../intrinsics.ts';
import { redacted } from '../record/redaction.ts';
import { bytesOf, textOf } from './buffers.ts';
import { prepareWrite, type Write } from './bytes.ts';

const { O_APPEND, O_TRUNC } = constants;
const { fileURLToPath } = url;
const URL_PROTOTYPE = URL.prototype;
const toNumber = Number;

export class OpenFile {
  readonly channel: string;
  readonly boundary: Boundary;
  /** The call that opened it. */
  readonly setup: Origin;
  position = 0;
  readonly #appends: boolean;

  constructor(channel: string, boundary: Boundary, setup: Origin, appends: boolean) {
    this.channel = channel;
    this.boundary = boundary;
    this.setup = setup;
    this.#appends = appends;
  }

  /** Gives the offset of so many bytes: `given`, or else the file's own position, which then moves on. */
  advance(length: number, given?: unknown): number {
    const isGiven = (typeof given === 'number' || typeof given === 'bigint') && given >= 0;
    return isGiven ? toNumber(given) : (this.position += length) - length;
  }

  commit(write: Write, length: number, position?: unknown): void {
    write(this.channel, this.#appends ? {} : { at: this.advance(length, position) });
  }
}

const descriptors = new SafeMap<unknown, OpenFile>();
const handles = new SafeWeakMap<object, OpenFile>();

/** For a descriptor or a FileHandle. */
export const openedAs = (target: unknown): OpenFile | undefined =>
  isObject(target) ? handles.get(target) : descriptors.get(target);

export function setOpened(target: unknown, file: OpenFile): void {
  if (isObject(target)) handles.set(target, file);
  else descriptors.set(target, file);
}

function pathOf(target: unknown): string | undefined {
  if (typeof target === 'string') return target;
  if (isTypedArray(target)) return textOf(bytesOf(target)!);
  if (!isObject(target) || isProxy(target) || getPrototypeOf(target) !== URL_PROTOTYPE) return undefined;
  try {
    return fileURLToPath(target as URL);
  } catch {
    return undefined; // the program's own call will throw too
  }
}

/** The same for every spelling of a path; nothing for what is no path. */
export function channelOfPath(target: unknown): string | undefined {
  const path = pathOf(target);
  return path === undefined ? undefined : `file ${redacted(host.realPath(path))}`;
}

/** Opens a path as `fs.open` would with these flags, for the call at `step`. Nothing for what is no path. */
export function openPath(target: unknown, flags: unknown, step: StepId, setup: Origin): OpenFile | undefined {
  if (target === '/dev/stdin') return descriptors.get(0);
  const channel = channelOfPath(target);
  if (channel === undefined) return undefined;
  const has = (letter: string, bit: number): boolean =>
    typeof flags === 'string' ? indexOf(flags, letter) >= 0 : typeof flags === 'number' && (flags & bit) !== 0;
  if (has('w', O_TRUNC)) prepareWrite(Boundary.File, step, bytesOf('')!, setup)(channel, { truncates: true });
  return new OpenFile(channel, Boundary.File, setup, has('a', O_APPEND));
}
