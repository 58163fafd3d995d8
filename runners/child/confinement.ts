// Keeps a re-run from writing outside its copy of the project and the temporary folder, and notes what it leaves behind.
import childProcess, { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import path from 'node:path';
import url from 'node:url';
import { types } from 'node:util';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import {
  assign,
  defineProperty,
  getOwnPropertyDescriptor,
  isArray,
  keys,
  mapped,
  matches,
  ownKeys,
  sliceText,
  some,
  startsWith,
  type AnyFunction,
} from '../../analysis/intrinsics.ts';
import { destination, isInPackage, startingFrom } from '../../support/places.ts';
import type { Confinement } from '../protocol.ts';
import { toCopy } from '../relocation.ts';
import { loadedBefore, settings } from './client.ts';
import { isMocked } from './real-files.ts';
import { active } from './runtimes.ts';

/** Which arguments name what a function changes. A `link` is changed itself, and not what it leads to. */
type Changed = Record<number, 'target' | 'link'>;

const WRITERS: [names: string, changed: Changed][] = [
  ['open readFile writeFile appendFile truncate chmod chown utimes mkdir', { 0: 'target' }],
  ['unlink rm rmdir lchmod lchown lutimes mkdtemp mkdtempDisposable', { 0: 'link' }],
  ['copyFile cp', { 1: 'target' }],
  ['symlink', { 1: 'link' }],
  ['rename', { 0: 'link', 1: 'link' }],
  // A file can be written through any of its hard links.
  ['link', { 0: 'target', 1: 'link' }],
];
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND } = fs.constants;
const DEVICE = /^\/dev\/(null|zero|tty|stdout|stderr|fd\/[12])$/;

const { existsSync } = fs;
const { fileURLToPath } = url;
const { isUint8Array } = types;
const { nextTick } = process;
const SafeError = Error;
const reject = Promise.reject.bind(Promise);
const decode = TextDecoder.prototype.decode.bind(new TextDecoder('utf-8', { ignoreBOM: true }));
const { dirname, sep } = path;
const cwd = process.cwd.bind(process);
let hasWritten = false;

/** Both are real paths. `path.relative` would call `path.resolve`, which a test may have stubbed. */
const isIn = (folder: string, file: string): boolean => file === folder || startsWith(file, folder + sep);

function nameOf(given: unknown): string | undefined {
  if (isUint8Array(given)) return decode(given);
  if (typeof given === 'string') return given;
  // Node takes any object with these properties for a URL.
  const { protocol, href } = (given ?? {}) as { protocol?: string; href: string };
  return protocol === 'file:' ? fileURLToPath(href) : undefined;
}

const opensToWrite = (flags: unknown): boolean =>
  typeof flags === 'number'
    ? (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC | O_APPEND)) !== 0
    : typeof flags === 'string' && matches(/[wa+]/, flags);

function noteWrite(): void {
  loadedBefore.clear();
  if (!hasWritten) active().note({ type: 'effect', effect: 'files' });
  hasWritten = true;
}

/** For the next run of a warm worker. */
export function forgetWrites(): void {
  hasWritten = false;
}

function refusalOf(
  { root, copy, home, temporary }: Confinement,
  call: string,
  changed: Changed,
  args: unknown[],
): Error | undefined {
  if (isMocked()) return undefined;
  if (call === 'open' && !opensToWrite(args[1])) return undefined;
  // With the flag `w+`, reading a file empties it.
  if (call === 'readFile' && !opensToWrite((args[1] as { flag?: unknown } | undefined)?.flag)) return undefined;
  for (let indexes = keys(changed), i = 0; i < indexes.length; i++) {
    const what = changed[+indexes[i]];
    const name = nameOf(args[+indexes[i]]);
    if (name === undefined || (what === 'target' && matches(DEVICE, name))) continue;
    const file = destination(startingFrom(cwd(), name), what === 'target' || sliceText(name, -1) === sep);
    if (isIn(settings.directory, file) || (call === 'mkdir' && existsSync(file))) continue;
    // The project may itself be in the temporary folder.
    const isOwn = isIn(dirname(home), file);
    // The copies share the files of packages.
    const isPackage = isIn(home, file) && isInPackage(sliceText(file, (isIn(copy, file) ? copy : home).length));
    const isShared = isPackage && what === 'target' && existsSync(file);
    if (isOwn) noteWrite();
    const isSpared = some([root, settings.spared ?? root], (folder) => isIn(folder, file) || isIn(file, folder));
    if (isOwn ? !isShared : isIn(temporary, file) && !isSpared && !isIn(file, copy)) continue;
    active().note({ type: 'refused', path: file });
    const message = `EACCES: whyslice keeps a re-run from changing files outside its copy of the project, ${call} '${name}'`;
    return assign(new SafeError(message), { code: 'EACCES', errno: -13, syscall: call, path: name });
  }
  return undefined;
}

function guard(
  owner: object,
  name: string,
  refusal: (args: unknown[]) => Error | undefined,
  refuse: AnyFunction,
): void {
  const methods = owner as Record<string, AnyFunction | undefined>;
  const original = methods[name];
  if (original === undefined) return;
  wrapMethod(methods as Record<string, AnyFunction>, name, (_, proceed, args) => {
    const error = refusal(args);
    return error === undefined ? proceed() : refuse(error, args);
  });
  for (const key of ownKeys(original))
    if (typeof key === 'symbol') defineProperty(methods[name]!, key, getOwnPropertyDescriptor(original, key)!);
}

function guardFiles(confinement: Confinement): void {
  const thrown = (error: Error): never => {
    throw error;
  };
  const calledBack = (error: Error, args: unknown[]): void => {
    const last = args[args.length - 1];
    return typeof last === 'function' ? nextTick(last, error) : thrown(error);
  };
  for (const [names, changed] of WRITERS) {
    for (const name of names.split(' ')) {
      const refusal = (args: unknown[]): Error | undefined => refusalOf(confinement, name, changed, args);
      guard(fs, `${name}Sync`, refusal, thrown);
      guard(fs, name, refusal, calledBack);
      guard(fs.promises, name, refusal, (error: Error) => reject(error));
    }
  }
}

type Spawner = ChildProcess & {
  spawn(options: { detached?: boolean; file: string; args: string[]; cwd?: string }): unknown;
};

/**
 * Such a program is out of the reach of a signal to the run's own process group.
 * @startup
 */
export function watchDetached(): void {
  wrapMethod(ChildProcess.prototype as Spawner, 'spawn', (child, proceed, { 0: options }) => {
    const result = proceed();
    if (options.detached && child.pid) active().note({ type: 'effect', effect: 'process-group', pid: child.pid });
    return result;
  });
}

/** No guard reaches into another program, so a path into the project that it is given is led into the copy. */
function divertPrograms(confinement: Confinement): void {
  const moved = toCopy(confinement);
  const divert = (given: unknown): unknown => {
    if (typeof given === 'string') return moved(given);
    if (isArray(given)) return mapped(given, divert);
    const folder = nameOf((given as { cwd?: unknown } | undefined)?.cwd);
    return folder === undefined ? given : { ...(given as object), cwd: moved(folder) };
  };
  wrapMethod(ChildProcess.prototype as Spawner, 'spawn', (_, proceed, { 0: options }) => {
    noteWrite();
    assign(options, divert(options), { file: divert(options.file), args: divert(options.args) });
    return proceed();
  });
  for (const name of ['spawnSync', 'execSync', 'execFileSync'] as const) {
    wrapMethod(childProcess, name, (_, proceed, args: unknown[]) => {
      noteWrite();
      for (let i = 0; i < args.length; i++) args[i] = divert(args[i]);
      return proceed();
    });
  }
}

/** @startup */
export function watchPorts(): void {
  wrapMethod(net.Server.prototype, 'listen', (_, proceed, { 0: where }: unknown[]) => {
    const { port = where, path: socket } = (typeof where === 'object' ? (where ?? {}) : {}) as net.ListenOptions;
    const isFixed =
      socket !== undefined || (typeof port === 'string' ? port !== '0' : typeof port === 'number' && port > 0);
    if (isFixed) active().note({ type: 'effect', effect: 'port' });
    return proceed();
  });
}

/** @startup */
export function confine(confinement: Confinement): void {
  guardFiles(confinement);
  divertPrograms(confinement);
  syncBuiltinESMExports();
}
