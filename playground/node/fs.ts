// As much of `node:fs` as whyslice reads with, over files in memory.
import { Buffer } from 'buffer';

/** By their absolute paths. */
export const files = new Map<string, Uint8Array>();
const opened = new Map<number, Uint8Array>();
let descriptors = 0;

function bytesOf(path: string): Uint8Array {
  const bytes = files.get(path);
  if (bytes === undefined) throw Object.assign(new Error(`ENOENT: there is no file ${path}`), { code: 'ENOENT' });
  return bytes;
}

export function readdirSync(folder: string): string[] {
  const prefix = folder.replace(/\/?$/, '/');
  const inside = [...files.keys()].filter((path) => path.startsWith(prefix));
  return [...new Set(inside.map((path) => path.slice(prefix.length).split('/')[0]))];
}

export const existsSync = (path: string): boolean => files.has(path) || readdirSync(path).length > 0;

export function statSync(path: string): { size: number; isFile(): boolean; isDirectory(): boolean } {
  const isFolder = !files.has(path) && existsSync(path);
  return { size: isFolder ? 0 : bytesOf(path).length, isFile: () => !isFolder, isDirectory: () => isFolder };
}

export function readFileSync(path: string, encoding?: 'utf8'): string | Buffer {
  const { buffer, byteOffset, length } = bytesOf(path);
  const bytes = Buffer.from(buffer, byteOffset, length);
  return encoding === undefined ? bytes : bytes.toString(encoding);
}

const same = (path: string): string => path;
export const realpathSync = Object.assign(same, { native: same });

export function openSync(path: string): number {
  opened.set(++descriptors, bytesOf(path));
  return descriptors;
}

export const closeSync = (file: number): void => void opened.delete(file);
export const fstatSync = (file: number): { size: number } => ({ size: opened.get(file)!.length });

export function readSync(file: number, target: Uint8Array, offset: number, length: number, position: number): number {
  const bytes = opened.get(file)!.subarray(position, position + length);
  target.set(bytes, offset);
  return bytes.length;
}

export * from './absent.cjs';
export default { existsSync, readFileSync, realpathSync, statSync };
