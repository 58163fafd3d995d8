// The file system as whyslice itself uses it inside the program, whatever the program has put in its place.
import fs from 'node:fs';
import paths from 'node:path';
import { apply, type AnyFunction } from '../../analysis/intrinsics.ts';
import { bindingOf } from './bindings.ts';

/** mock-fs works below `fs`: it hangs its own file system on Node's binding, and then every function of `fs` uses that. */
const binding: { _mockedBinding?: unknown } = bindingOf('fs');

/** Whether the program's own calls of `fs` go to a file system in memory. */
export const isMocked = (): boolean => binding._mockedBinding !== undefined;

function unmocked<T extends AnyFunction>(operation: T): T {
  return function (...args: unknown[]): unknown {
    const mock = binding._mockedBinding;
    if (mock === undefined) return apply(operation, fs, args);
    binding._mockedBinding = undefined;
    try {
      return apply(operation, fs, args);
    } finally {
      binding._mockedBinding = mock;
    }
  } as T;
}

// None of these calls another function of `fs`, which a test may have stubbed.
export const closeSync = unmocked(fs.closeSync);
export const existsSync = unmocked(fs.existsSync);
export const fstatSync = unmocked(fs.fstatSync);
export const openSync = unmocked(fs.openSync);
export const readSync = unmocked(fs.readSync);
export const renameSync = unmocked(fs.renameSync);
export const unlinkSync = unmocked(fs.unlinkSync);
export const writeSync = unmocked(fs.writeSync);

const { basename, dirname, sep } = paths;
const resolveLinks = unmocked(fs.realpathSync.native) as (path: string) => string;

export function realPath(path: string): string {
  try {
    return existsSync(path) ? resolveLinks(path) : `${resolveLinks(dirname(path))}${sep}${basename(path)}`;
  } catch {
    return path; // its folder is missing, or is in a file system in memory
  }
}

const { allocUnsafeSlow } = Buffer;
const decode = TextDecoder.prototype.decode.bind(new TextDecoder('utf-8', { ignoreBOM: true }));

export function readBytes(path: string): Uint8Array {
  const file = openSync(path, 'r');
  const { size } = fstatSync(file);
  const bytes = allocUnsafeSlow(size);
  for (let at = 0; at < size;) at += readSync(file, bytes, at, size - at, at);
  closeSync(file);
  return bytes;
}

export const readText = (path: string): string => decode(readBytes(path));

export function writeText(path: string, text: string, flag: 'w' | 'a' = 'w'): void {
  const file = openSync(path, flag);
  try {
    writeSync(file, text);
  } finally {
    closeSync(file);
  }
}
